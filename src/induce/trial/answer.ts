import { JSONPatch, type JSONValue } from 'json-p3'
import { GleaneryError } from '../../errors.ts'
import type { Template } from '../../template/format/template.ts'
import type { Question, TemplateChange } from './shapes.ts'

export function writePointer(...path: (string | number)[]): string {
  return path.map((key) => `/${String(key).replaceAll('~', '~0').replaceAll('/', '~1')}`).join('')
}

export function applyPatch(template: Template, patch: TemplateChange[]): Template {
  const [copy, changes] = JSON.parse(JSON.stringify([template, patch]))
  return new JSONPatch(changes).apply(copy as JSONValue) as unknown as Template
}

/** The template with a question answered: by an option's `id` or, where it has `valuesAt`, by any texts. */
export function applyAnswer(template: Template, question: Question, answer: string[]): Template {
  const { field, options, valuesAt } = question
  const option = options.find(({ id }) => answer.length === 1 && id === answer[0])
  if (option) return applyPatch(template, option.patch)
  if (valuesAt && answer.length > 0)
    return applyPatch(template, [{ op: 'add', path: valuesAt, value: answer }])
  throw new GleaneryError(
    'bad_request',
    `The answer for ${field} must be one of: ${options.map(({ id }) => id).join(', ')}`,
  )
}
