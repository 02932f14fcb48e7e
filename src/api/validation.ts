import type { FastifySchemaCompiler } from 'fastify'
import type { TObject, TSchema } from 'typebox'
import { Compile, type Validator } from 'typebox/schema'
import { type ErrorCode, errorFromIssues, type Issue } from '../errors.ts'
import { coerceToSchema } from '../template/checks/coerce.ts'
import { isObject } from '../template/path.ts'
import { readQueryString } from './query-string.ts'

const MAX_ISSUES = 20

const validators = new WeakMap<TSchema, Validator>()

/** PostgreSQL cannot hold that character, nor even look for it. A page's content may have any. */
function refuseNul(input: object, code: ErrorCode): void {
  for (const [path, value] of Object.entries(input)) {
    if (typeof value === 'string' && value.includes('\0') && path !== 'html' && path !== 'text')
      throw errorFromIssues(code, [{ path, message: 'cannot hold a NUL character' }])
  }
}

/** Gives the input as the schema wants it, or throws with each fault's place. */
export function validate<Input>(schema: TSchema, input: Input, code: ErrorCode = 'bad_request'): Input {
  if (isObject(input)) refuseNul(input, code)
  // Compiled at first use, so that the server starts quickly.
  if (!validators.has(schema)) validators.set(schema, Compile(schema))
  if (validators.get(schema)?.Check(input)) return input
  const issues: Issue[] = []
  const conformed = coerceToSchema(schema, input, '', issues)
  if (issues.length > 0) throw errorFromIssues(code, issues.slice(0, MAX_ISSUES))
  return conformed as Input
}

export function validatorCompiler(code: ErrorCode): FastifySchemaCompiler<TSchema> {
  return ({ schema, httpPart }) =>
    (input) => {
      try {
        // A POST without a body asks with no options.
        const given = httpPart === 'querystring' ? readQueryString(schema as TObject, input) : (input ?? {})
        return { value: validate(schema, given, code) }
      } catch (error) {
        return { error: error as Error }
      }
    }
}
