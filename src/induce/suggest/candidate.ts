import { compileTemplate } from '../../extract/compile.ts'
import type { OpenPage } from '../../extract/open-page.ts'
import type { Scope } from '../../extract/records/scope.ts'
import type { Extraction, Values } from '../../extract/types.ts'
import { isRepeated } from '../../template/fields.ts'
import type { Group } from '../../template/format/group.ts'
import type { Template } from '../../template/format/template.ts'
import { sampleEvenly } from '../arrays.ts'
import { inferKey } from '../schema/key.ts'
import { draftTemplate } from '../schema/template.ts'
import { buildFields } from './fields.ts'
import { type Finding, findScopes } from './finding.ts'
import type { Candidate } from './shapes.ts'

/** What all candidates for some pages share. */
export interface SuggestContext {
  pages: OpenPage[]
  locale: string
  next: string | undefined
  collectionFor(noun: string | undefined, onePerPage: boolean): string
}

const TYPED_RECORDS = 400

function readAll(template: Template, pages: OpenPage[]): Extraction[] {
  const extractor = compileTemplate(template)
  return pages.map(({ page, document }) => extractor.read(page, { document }))
}

/** A key must tell apart the records of each page, and must not mix up those of two pages. */
function findKey(records: Values[][]): string[] | undefined {
  const [first = [], ...others] = records
  const seen = new Set(others.length > 0 ? first.map((record) => JSON.stringify(record)) : [])
  const all = [...first, ...others.flat().filter((record) => !seen.has(JSON.stringify(record)))]
  return inferKey(all)
}

/** Writes a finding's template, and reads the records with it. Gives nothing if the first page has none. */
export function buildCandidate(
  { kind, score, plan }: Finding,
  context: SuggestContext,
): Candidate | undefined {
  const { pages } = context
  const {
    layout,
    columns,
    scopes = findScopes(layout, pages).flat(),
    noun,
    isMachineData,
    onePerPage = !isRepeated({ collection: '', ...layout }),
  } = plan()
  const collection = context.collectionFor(noun, onePerPage)
  function draft(sample: Scope[]): { template: Template; readings: Extraction[] } | undefined {
    const { fields, locale } = buildFields(columns, sample, isMachineData ? 'en' : context.locale)
    if (Object.keys(fields).length === 0) return undefined
    const group = { collection, ...layout, fields }
    const template = draftTemplate({ pages: pages.map(({ page }) => page), group, locale, onePerPage })
    return { template, readings: readAll(template, pages) }
  }

  // Types come from a sample, unless some other record's value proves them wrong.
  const sample = sampleEvenly(scopes, TYPED_RECORDS)
  const trial = draft(sample)
  const isUnsure = !trial || trial.readings.some(({ problems }) => problems.some(({ field }) => field))
  const all = isUnsure ? findScopes(layout, pages).flat() : sample
  const drafted = all.length === sample.length ? trial : draft(all)
  if (!drafted?.readings[0]?.records.length) return undefined

  const { template, readings: extractions } = drafted
  const records = extractions.map((extraction) => extraction.records.map(({ values }) => values))
  const { fields, ...group } = template.extract[0] as Group
  // A record that is its page is identified by the page's address.
  const key = isRepeated(group) ? findKey(records) : undefined
  template.extract = [{ ...group, ...(key && { key }), fields }]
  if (context.next && !onePerPage) template.discover.next = context.next
  return { kind, score: Math.round(score * 1000) / 1000, template, records: records[0] ?? [] }
}
