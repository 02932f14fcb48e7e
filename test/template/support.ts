import { checkTemplate } from '../../src/template/check.ts'
import { FormOptions, LinksOptions, SequenceOptions } from '../../src/template/format/discover.ts'
import { readTemplate, withLines } from '../../src/template/read.ts'

const schemas = new Map(Object.entries({ links: LinksOptions, sequence: SequenceOptions, form: FormOptions }))

export function check(value) {
  return checkTemplate(
    value,
    (type) =>
      (schemas.has(type) && {
        schema: schemas.get(type),
        parameters: ({ params = {} }) => Object.keys(params),
      }) ||
      undefined,
  )
}

export function load(source, format?) {
  const read = readTemplate(source, format)
  return withLines(read, () => check(read.value))
}

/** The message of the refusal. */
export function refusal(attempt) {
  try {
    attempt()
    return 'accepted'
  } catch (error) {
    if (error.code !== 'template_invalid') throw error
    return error.message
  }
}
