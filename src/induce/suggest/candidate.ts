import { round } from 'es-toolkit'
import type { OpenPage } from '../../extract/open-page.ts'
import type { Scope } from '../../extract/records/scope.ts'
import type { Extraction } from '../../extract/types.ts'
import { isRepeated } from '../../template/fields.ts'
import type { Template } from '../../template/format/template.ts'
import { sampleEvenly } from '../arrays.ts'
import { draftTemplate, extractAll } from '../schema/template.ts'
import { addChildren } from './children.ts'
import { buildFields } from './fields.ts'
import { type Finding, findScopes } from './finding.ts'
import type { Candidate } from './shapes.ts'

/** What all candidates for some pages share. */
export interface SuggestContext {
  pages: OpenPage[]
  locale: string

  collectionFor(noun: string | undefined, onePerPage: boolean): string
}

const TYPED_RECORDS = 400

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
    onePerPage: isSingle,
    children = [],
  } = plan()
  const onePerPage = isSingle ?? !isRepeated({ collection: '', ...layout })
  const collection = context.collectionFor(noun, onePerPage)
  function draft(sample: Scope[]): { template: Template; extractions: Extraction[] } | undefined {
    const { fields, locale } = buildFields(columns, sample, isMachineData ? 'en' : context.locale)
    if (Object.keys(fields).length === 0) return undefined
    const template = draftTemplate({ collection, ...layout, fields }, pages, locale, onePerPage)
    return { template, extractions: extractAll(template, pages) }
  }

  // Types come from a sample, unless some other record's value proves them wrong.
  const sample = sampleEvenly(scopes, TYPED_RECORDS)
  const trial = draft(sample)
  const isUnsure = !trial || trial.extractions.some(({ problems }) => problems.some(({ field }) => field))
  const all = isUnsure ? findScopes(layout, pages).flat() : sample
  const { template, extractions = [] } = (all.length === sample.length ? trial : draft(all)) ?? {}
  const records = extractions[0]?.records.map(({ values }) => values)
  if (!template || !records?.length) return undefined

  return addChildren({ kind, score: round(score, 3), template, records }, children, context)
}
