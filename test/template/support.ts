import { builtInModels } from '../../src/discover/models.ts'
import { checkTemplate } from '../../src/template/check.ts'
import { readTemplate, withLineNumbers } from '../../src/template/read.ts'

export function check(value) {
  return checkTemplate(value, (type) => builtInModels.get(type))
}

export function load(source, format?) {
  const read = readTemplate(source, format)
  return withLineNumbers(read, () => check(read.value))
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
