import { decodePage } from '../../src/document/decode.ts'
import type { Page } from '../../src/extract/types.ts'
import type { Candidate } from '../../src/induce/suggest/shapes.ts'
import { describeFields, listRules } from '../../src/template/fields.ts'
import { compileValueParser } from '../../src/types/index.ts'
import { bytesOf } from '../../test/support/corpus.ts'

/** A page of the corpus's truth files, with the labels of its set. */
export interface PageLabels {
  file: string
  site: string
  url?: string
}

/** How one page was read: a score from 0 to 1, and how much it counts. */
export interface PageScore {
  score: number
  weight: number
}

export function loadPage(set: string, { file, url }: PageLabels): Page {
  return { url: url ?? `https://corpus.example/${file}`, ...decodePage(bytesOf(set, file), 'text/html') }
}

export function wordsOf(text: string): string[] {
  return text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? []
}

export function textsIn(record: Record<string, unknown>): string[] {
  return Object.values(record)
    .flat()
    .filter((value) => value !== null)
    .map(String)
}

export function normalizeText(text: string): string {
  return text
    .normalize('NFKC')
    .replace(/[\s\u200b-\u200f\u00ad\ufeff]+/g, '')
    .toLowerCase()
}

/** One value of a record. */
export interface FoundValue {
  field: string
  text: string
  /** Whether a label is the value's text, or reads as the value in its field's type. */
  means(label: string): boolean
}

export function foundValues({ template, records }: Candidate, url: string): FoundValue[][] {
  const [group] = template.extract
  const readers = describeFields(group).map(({ name, type }) => {
    const [{ format }] = listRules(group.fields[name])
    const read = compileValueParser({ type, format, locale: template.locale })
    const known = new Map<string, string>()
    const meaningOf = (label: string): string => {
      if (!known.has(label))
        known.set(label, type === 'string' ? normalizeText(label) : JSON.stringify(read(label, url)))
      return known.get(label)
    }
    return { field: name, type, meaningOf }
  })
  return records.map((record) =>
    readers.flatMap(({ field, type, meaningOf }) =>
      [record[field]].flat().map((value): FoundValue => {
        const text = normalizeText(String(value ?? ''))
        const meaning = type === 'string' ? text : JSON.stringify(value)
        return { field, text, means: (label) => meaningOf(label) === meaning }
      }),
    ),
  )
}
