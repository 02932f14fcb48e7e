import type { TSchema } from 'typebox'
import Value from 'typebox/value'
import { GleaneryError } from '../../errors.ts'
import { finderSchemas, MAX_MODEL_BYTES, TextModel } from './schema.ts'

export function refuseModel(cause: string): never {
  throw new GleaneryError('template_invalid', `not a usable text model: ${cause}`)
}

function checkSchema(schema: TSchema, value: unknown, path: string): void {
  if (Value.Check(schema, value)) return
  const [error] = Value.Errors(schema, value)
  refuseModel(`${`${path}${error?.instancePath}`.slice(1) || 'it'} ${error?.message}`)
}

export function checkTextModel(value: unknown): TextModel {
  const bytes = Buffer.byteLength(JSON.stringify(value) ?? '')
  if (bytes > MAX_MODEL_BYTES) refuseModel(`it has ${bytes} bytes, and the limit is ${MAX_MODEL_BYTES}`)
  checkSchema(TextModel, value, '')
  const model = value as TextModel
  model.voters.forEach(({ finder }, index) => {
    checkSchema(finderSchemas[finder.method], finder, `/voters/${index}/finder`)
    if (finder.method !== 'hmm') return
    const missing = finder.states.flatMap(({ next }) => next).find(([to]) => to >= finder.states.length)
    if (missing) refuseModel(`voters/${index}/finder leads to state ${missing[0]}, which it does not have`)
  })
  return model
}
