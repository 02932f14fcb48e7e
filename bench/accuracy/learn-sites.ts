import { isUtf8 } from 'node:buffer'
import { decodeHTML } from 'entities'
import { decodePage } from '../../src/document/decode.ts'
import { cleanText } from '../../src/document/text.ts'
import type { Page } from '../../src/extract/types.ts'
import { groupBy } from '../../src/induce/arrays.ts'
import type { Example } from '../../src/induce/examples/types.ts'
import { listRules } from '../../src/template/fields.ts'
import type { Template } from '../../src/template/format/template.ts'
import { bytesOf, truthOf } from '../../test/support/corpus.ts'
import type { PageLabels } from './suggest-pages.ts'

export interface LabelledPage {
  page: Page
  /** For each record and field, the values that are right. */
  records: Record<string, string[]>[]
}

export interface LabelledSite {
  name: string
  pages: LabelledPage[]
}

/** Chosen before any tuning, one of each pair of like sites; their failures were never looked at. */
export const HELD_OUT_SITES = new Set([
  'auto-msn',
  'camera-amazon',
  'job-monster',
  'restaurant-opentable',
  's5',
  's13',
  's22',
])

/** The labels' noise: entities, spaces, and a `:` or `|` at either end. */
export function normalizeLabel(value: unknown): string {
  return cleanText(decodeHTML(String(value))).replace(/^[\s:|]+|[\s:|]+$/g, '')
}

const asShown = (label: string): string => cleanText(decodeHTML(label.replace(/<[^>]*>/g, '')))

function parseLabels({ fields, records }): LabelledPage['records'] {
  if (fields)
    return [
      Object.fromEntries(
        Object.entries<string[]>(fields).map(([name, values]) => [name, values.map(asShown)]),
      ),
    ]
  return records.map(({ values }) =>
    Object.fromEntries(
      values.map((value, column) => [`column${column + 1}`, [asShown(value)].filter(Boolean)]),
    ),
  )
}

export function loadSites(set: string): LabelledSite[] {
  return [
    ...groupBy<PageLabels & Parameters<typeof parseLabels>[0], string>(
      truthOf(set).pages,
      ({ site }) => site,
    ),
  ].map(([name, pages]) => ({
    name,
    pages: pages.map((truth) => {
      const { file, url } = truth
      const bytes = bytesOf(set, file)
      const { text } = decodePage(bytes, 'text/html', isUtf8(bytes) ? 'utf-8' : 'windows-1252')
      return {
        page: { url: url ?? `https://example.com/${file}`, text, kind: 'html' },
        records: parseLabels(truth),
      }
    }),
  }))
}

/** An example as a user gives it: one value for a field, or null. */
export function toExample(record: Record<string, string[]>): Record<string, string | null> {
  return Object.fromEntries(Object.entries(record).map(([name, values]) => [name, values[0] ?? null]))
}

export function withoutTypes(template: Template): Template {
  const extract = template.extract.map(({ fields = {}, ...group }) => ({
    ...group,
    fields: Object.fromEntries(
      Object.entries(fields).map(([name, field]) => [
        name,
        listRules(field).map(({ type: _, format: __, ...rule }) => rule),
      ]),
    ),
  }))
  return { ...template, extract }
}

/** The first pages, each with its record; or, for a list, the first two records of one page. */
export function examplesFor({ pages }: LabelledSite, count: number): Example[] {
  const list = pages.find(({ records }) => records.length > 1)
  return (list ? [list] : pages.slice(0, count)).map(({ page, records }) => ({
    page,
    records: records.slice(0, 2).map(toExample),
  }))
}
