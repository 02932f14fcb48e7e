import { memoize } from 'es-toolkit'
import type { Extraction, Values } from '../../extract/types.ts'
import { isRepeated } from '../../template/fields.ts'
import type { Group } from '../../template/format/group.ts'
import type { Template } from '../../template/format/template.ts'
import { splitWords } from '../labels/names.ts'
import { KEY_SCORE } from '../weights.ts'
import { CHANGING_WORD, CODE_WORD, ID_WORD, KEY_NAME, SUBJECT_WORD, TITLE_WORD } from '../words.ts'

const MIN_RECORDS = 3
/** From this many records on, being distinct is evidence enough. */
const MANY_RECORDS = 30
const MAX_KEY_LENGTH = 160
const MAX_TRIED_FIELDS = 5

/** How fit a field is to identify a record; 0 if not at all. */
function scoreKeyField(name: string, records: Values[]): number {
  const values = records.map((record) => record[name])
  const words = splitWords(name)
  const hasWord = (list: RegExp): boolean => words.some((word) => list.test(word))
  const all = (form: RegExp): boolean => values.every((value) => form.test(String(value)))
  const any = (test: (text: string) => boolean): boolean => values.map(String).some(test)
  if (values.some((value) => typeof value !== 'string' && !Number.isInteger(value))) return 0
  if (values.length < MIN_RECORDS && !KEY_NAME.test(name)) return 0
  if (hasWord(CHANGING_WORD) || any((text) => text.startsWith('#'))) return 0
  if (hasWord(ID_WORD) || hasWord(CODE_WORD)) return words.length === 1 ? KEY_SCORE.id : KEY_SCORE.otherId
  if (name === 'url' && all(/^https?:\/\//)) return KEY_SCORE.mainUrl
  // Bare numbers are amounts or positions in the list, and long texts get edited.
  if (all(/^[^\p{L}\d]*\d[\d.,\s]*[^\p{L}\d]*$/u) || any(({ length }) => length > MAX_KEY_LENGTH)) return 0
  if (all(/^[A-Z]{3}$/)) return KEY_SCORE.currencyCode
  return hasWord(TITLE_WORD) ? KEY_SCORE.title : hasWord(SUBJECT_WORD) ? KEY_SCORE.subject : KEY_SCORE.text
}

/**
 * One field, or else two, that every record fills and that tell all the records apart. A wrong key rejects records,
 * while none only costs their history. So among few records, a mere text is a key only if all else is numbers.
 */
export function inferKey(records: Values[]): string[] | undefined {
  const score = memoize((name: string) => scoreKeyField(name, records))
  const fit = Object.keys(records[0] ?? {})
    .filter(score)
    .sort((a, b) => score(b) - score(a))
    .slice(0, MAX_TRIED_FIELDS)
  const pairs = fit.flatMap((first, index) => fit.slice(index + 1).map((second) => [first, second]))
  const isDistinct = (names: string[]): boolean =>
    new Set(records.map((record) => JSON.stringify(names.map((name) => record[name])))).size ===
    records.length
  const key = [...fit.map((name) => [name]), ...pairs].find(isDistinct)
  const isOnlyText = records.every(
    (record) => Object.values(record).filter((value) => typeof value !== 'number').length === 1,
  )
  const isSafe =
    records.length >= MANY_RECORDS || isOnlyText || key?.some((name) => score(name) > KEY_SCORE.text)
  return isSafe ? key : undefined
}

/** A template of one group with a key for it, if the records that it gave show one. */
export function addKey(template: Template, extractions: Extraction[]): Template {
  const { fields, ...group } = template.extract[0] as Group
  // A record that two pages show is one record, but equal rows of one page are not.
  const seen = new Set<string>()
  const records = extractions.flatMap((extraction) => {
    const rows = extraction.records
      .map(({ values }) => values)
      .filter((row) => !seen.has(JSON.stringify(row)))
    for (const row of rows) seen.add(JSON.stringify(row))
    return rows
  })
  const key = inferKey(records)
  // A page's only record is identified by its URL, which nothing but an id improves on.
  const isId = key?.length === 1 && splitWords(key.join()).some((word) => ID_WORD.test(word))
  return key && (isRepeated(group) || isId) ? { ...template, extract: [{ ...group, key, fields }] } : template
}
