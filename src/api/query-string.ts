import qs from 'qs'
import type { TObject } from 'typebox'
import { errorFromIssues, errorMessage } from '../errors.ts'
import { readJson } from './json.ts'
import { limits } from './limits.ts'

type Parameters = Record<string, unknown>

// By default qs drops what passes its limits, and a dropped condition would widen the answer.
const BRACKETS: qs.IParseOptions = {
  depth: limits.jsonNesting,
  strictDepth: true,
  arrayLimit: 2000,
  throwOnLimitExceeded: true,
  plainObjects: true,
  allowPrototypes: true,
}

function expandBrackets(flat: Parameters): Parameters {
  const names = Object.keys(flat)
  if (!names.some((name) => name.includes('['))) return flat
  const path = names.find((name) => name.includes('__proto__'))
  if (path) throw errorFromIssues('bad_request', [{ path, message: 'may not name "__proto__"' }])
  try {
    return qs.parse(flat as Record<string, string>, BRACKETS)
  } catch (error) {
    throw errorFromIssues('bad_request', [{ path: '', message: errorMessage(error) }])
  }
}

/** Text that is not of the type is left as it is, for validation to refuse. */
function coerce(text: string, type: unknown, name: string): unknown {
  if (text === '' && type !== 'string') return undefined
  if (type === 'integer' || type === 'number') return /^-?\d+(\.\d+)?$/.test(text) ? Number(text) : text
  if (type === 'boolean') return /^(true|false)$/i.test(text) ? text.toLowerCase() === 'true' : text
  return type === 'object' ? readJson(text, name) : text
}

/** Gives a query string's values their types. An object is written as JSON, or as `where[stars][gte]=4`. */
export function readQueryString(schema: TObject, flat: Parameters): Parameters {
  const parameters = Object.entries(expandBrackets(flat)).map(([name, value]) => {
    const type = (schema.properties[name] as { type?: unknown } | undefined)?.type
    return [name, typeof value === 'string' ? coerce(value, type, name) : value]
  })
  return Object.fromEntries(parameters.filter(([, value]) => value !== undefined))
}
