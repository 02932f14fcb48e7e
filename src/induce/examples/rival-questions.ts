import { pick } from 'es-toolkit'
import { listRules } from '../../template/fields.ts'
import type { Rule } from '../../template/format/field.ts'
import type { Template } from '../../template/format/template.ts'
import { writeField } from '../schema/field.ts'
import { writePointer } from '../trial/answer.ts'
import type { Question } from '../trial/shapes.ts'
import type { LearnedField } from './learn-fields.ts'
import { describeRule } from './report/words.ts'
import { findRivals } from './rivals.ts'

/** A learned field, and where it is in the template. */
export interface PlacedField {
  /** Its name in the report. */
  field: string
  group: number
  learned: LearnedField
}

/** What a field keeps, whichever element it reads. */
const SETTINGS = ['type', 'format', 'locale', 'currency', 'label'] as const

/** Asks which of the places that have a field's example values is meant, if there are several. */
export function askAboutRivals({ field, group, learned }: PlacedField, template: Template): Question[] {
  const written = template.extract[group]?.fields?.[learned.name]
  const rivals = findRivals(learned)
  if (!written || rivals.length === 0) return []
  const [first = {}] = listRules(written)
  const path = writePointer('extract', group, 'fields', learned.name)
  const toOption = (rule: Rule, at: number): Question['options'][number] => ({
    id: String(at + 1),
    label: describeRule(rule),
    patch: at === 0 ? [] : [{ op: 'replace', path, value: writeField([rule], {}, pick(first, SETTINGS)) }],
  })
  return [
    {
      field,
      text: `The example values of ${field} stand in several places. Which do you mean?`,
      options: [first, ...rivals.map(({ rule }) => rule)].map(toOption),
    },
  ]
}
