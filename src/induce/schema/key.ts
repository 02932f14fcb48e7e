import { memoize, omit, uniq } from 'es-toolkit'
import type { Extraction, Values } from '../../extract/types.ts'
import { describeFields, isRepeated } from '../../template/fields.ts'
import type { Group } from '../../template/format/group.ts'
import type { Template } from '../../template/format/template.ts'
import { fieldTypes } from '../../types/index.ts'
import { groupBy } from '../arrays.ts'
import { splitWords } from '../labels/names.ts'
import { writePointer } from '../trial/answer.ts'
import type { Question } from '../trial/shapes.ts'
import { KEY_SCORE } from '../weights.ts'
import { CHANGING_WORD, CODE_WORD, ID_WORD, KEY_NAME, SUBJECT_WORD, TITLE_WORD } from '../words.ts'
import { listValues } from './template.ts'

const MIN_RECORDS = 3
/** From this many records on, being distinct is evidence enough. */
const MANY_RECORDS = 30
const MAX_KEY_LENGTH = 160
const MAX_TRIED_FIELDS = 5
/** A date that this many records share is the day of a reading, and not something about each record. */
const MIN_RECORDS_PER_DAY = 3
const DAY = /^\d{4}-\d\d-\d\d(?:T|$)/
/** Such as `LH412` or `VC-4100`. */
const CODE = /^(?=.*[A-Z])(?=.*\d\d)[A-Z\d]+(?:[-/. ][A-Z\d]+){0,3}$/

/**
 * How much of the data was seen: `all` of it, a `sample` of its pages, the given `pages` with no sign of others,
 * or only the `start` of something longer.
 */
export type Coverage = 'all' | 'sample' | 'pages' | 'start'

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
  if (all(DAY)) return KEY_SCORE.subject
  if (all(CODE)) return KEY_SCORE.otherId
  if (all(/^[A-Z]{3}$/)) return KEY_SCORE.currencyCode
  return hasWord(TITLE_WORD) ? KEY_SCORE.title : hasWord(SUBJECT_WORD) ? KEY_SCORE.subject : KEY_SCORE.text
}

/**
 * One field, or else two, that every record fills and that tell all the records apart. A wrong key rejects records,
 * while none only costs their history. So among few records, a mere text is a key only if all else is numbers.
 * The `given` fields will be in the key anyway.
 */
export function inferKey(records: Values[], given: string[] = []): string[] | undefined {
  const score = memoize((name: string) => scoreKeyField(name, records))
  const fit = Object.keys(records[0] ?? {})
    .filter((name) => !given.includes(name) && score(name))
    .sort((a, b) => score(b) - score(a))
    .slice(0, MAX_TRIED_FIELDS)
  const pairs = fit.flatMap((first, index) => fit.slice(index + 1).map((second) => [first, second]))
  const isDistinct = (names: string[]): boolean =>
    new Set(records.map((record) => JSON.stringify([...names, ...given].map((name) => record[name]))))
      .size === records.length
  const isOnlyText = records.every(
    (record) => Object.values(record).filter((value) => typeof value !== 'number').length === 1,
  )
  // A date tells readings of one thing apart, but two different things share one only by chance.
  const isDay = (name: string): boolean => DAY.test(String(records[0]?.[name]))
  const singles = fit.filter((name) => isOnlyText || !isDay(name)).map((name) => [name])
  const key = [...singles, ...pairs].find(isDistinct)
  const isSafe =
    records.length >= MANY_RECORDS || isOnlyText || key?.some((name) => score(name) > KEY_SCORE.text)
  return isSafe ? key : undefined
}

/**
 * A few parents seldom show what tells the children of all the others apart. They do where each child is only a label
 * with figures, and the same labels come once on page after page, as in a price list.
 */
export function inferChildKey(pages: Extraction[]): string[] | undefined {
  const lists = pages.map(listValues).filter(({ length }) => length > 1)
  const rows = lists.flat()
  const [name, ...others] = Object.keys(rows[0] ?? {}).filter(
    (field) =>
      rows.some((row) => typeof row[field] === 'string') && new Set(rows.map((row) => row[field])).size > 1,
  )
  if (!name || others.length > 0 || lists.length < MIN_RECORDS || !scoreKeyField(name, rows)) return undefined
  const countLabels = (list: Values[]): number => new Set(list.map((row) => row[name])).size
  const isKey =
    lists.every((list) => countLabels(list) === list.length) && countLabels(rows) * 2 <= rows.length
  return isKey ? [name] : undefined
}

/** Each row with the number of pages that show it. A row that two pages show is one, but equal rows of one page are not. */
function countRows(
  group: Group,
  extractions: Extraction[],
  ignored: string[],
): { row: Values; pages: number }[] {
  const untracked = describeFields(group).flatMap(({ name, track }) => (track ? [] : name))
  const counts = new Map<string, { row: Values; pages: number }>()
  for (const extraction of extractions) {
    const rows = listValues(extraction).map((values) => omit(values, [...untracked, ...ignored]))
    for (const [text, equal] of groupBy(rows, (row) => JSON.stringify(row)))
      for (const [nth, row] of equal.entries())
        counts.set(text + nth, { row, pages: 1 + (counts.get(text + nth)?.pages ?? 0) })
  }
  return [...counts.values()]
}

/** Pages that were not seen may have the same things on other days. */
function listDayFields(group: Group, rows: Values[], isIdentifier: boolean): string[] {
  return describeFields(group).flatMap(({ name, type, list }) => {
    const values = rows.map((row) => row[name])
    const isShared = new Set(values).size * MIN_RECORDS_PER_DAY <= rows.length
    const isFilled = fieldTypes[type].hasDate && !list && values.every((value) => value != null)
    return isFilled && (isShared || !isIdentifier) ? name : []
  })
}

function askForKey(key: string[]): Question {
  const fields = key.join(' and ')
  return {
    field: '_key',
    text: `Is a record told apart from all others by its ${fields}? That holds on the pages that were seen. Until you say, there is no key: no row is lost, but a changed record counts as a new one.`,
    options: [
      {
        id: 'yes',
        label: `The key is ${fields}`,
        patch: [{ op: 'add', path: writePointer('extract', 0, 'key'), value: key }],
      },
      { id: 'no', label: 'There is no key', patch: [] },
    ],
  }
}

/**
 * The key of a template's first group, from what it gave with none. Where unseen pages might repeat it, it is only
 * asked about. `params` are the fields that read a search: `key` tells searches apart, and `all` have the others too.
 */
export function chooseKey(
  { extract }: Template,
  extractions: Extraction[],
  coverage: Coverage,
  params: { key: string[]; all: string[] },
): { key?: string[]; question?: Question } {
  const group = extract[0] as Group
  const ignored = params.all.filter((name) => !params.key.includes(name))
  const counts = countRows(group, extractions, ignored)
  const rows = counts.map(({ row }) => row)
  const own = inferKey(rows, params.key)
  if (!own) return {}
  // A page's only record is identified by its URL, which nothing but an id improves on.
  if (!isRepeated(group))
    return own.length === 1 && splitWords(own.join()).some((word) => ID_WORD.test(word)) ? { key: own } : {}
  const best = Math.max(...own.map((name) => scoreKeyField(name, rows)))
  const isIdentifier = best >= KEY_SCORE.otherId
  const days = coverage === 'all' ? [] : listDayFields(group, rows, isIdentifier)
  const key = uniq([...own, ...params.key, ...days])
  const isSafe = {
    all: true,
    pages: true,
    sample: isIdentifier,
    start: best >= KEY_SCORE.mainUrl && key.length === 1 && listDayFields(group, rows, false).length === 0,
  }[coverage]
  // A row on every page is pinned there. One on a few may be two things that look alike, unless an id says otherwise.
  const mayHaveTwins =
    !isIdentifier &&
    ignored.length === 0 &&
    counts.some(({ pages }) => pages > 1 && pages < extractions.length)
  return isSafe && !mayHaveTwins ? { key } : { question: askForKey(key) }
}
