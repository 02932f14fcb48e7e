import { compileTemplate } from '../../extract/compile.ts'
import type { OpenPage } from '../../extract/open-page.ts'
import type { Values } from '../../extract/types.ts'
import { isRepeated } from '../../template/fields.ts'
import type { Group } from '../../template/format/group.ts'
import type { Template } from '../../template/format/template.ts'
import { type Finding, scopesOf } from '../finding.ts'
import type { Candidate } from '../shapes.ts'
import { fieldsFor } from './fields.ts'
import { inferKey } from './key.ts'
import { draftTemplate } from './template.ts'

/** What all candidates for some pages share. */
export interface Setting {
  pages: OpenPage[]
  locale: string
  next: string | undefined
  collectionFor(noun: string | undefined): string
}

function readAll(template: Template, pages: OpenPage[]): Values[][] {
  const extractor = compileTemplate(template)
  return pages.map(({ page, document }) =>
    extractor.read(page, { document }).records.map(({ values }) => values),
  )
}

/** A key must tell apart the records of each page, and must not mix up those of two pages. */
function keyFor(records: Values[][]): string[] | undefined {
  const [first = [], ...others] = records
  const seen = new Set(others.length > 0 ? first.map((record) => JSON.stringify(record)) : [])
  const all = [...first, ...others.flat().filter((record) => !seen.has(JSON.stringify(record)))]
  return inferKey(all)
}

/** Writes a finding's template, and reads the records with it. Gives nothing if the first page has none. */
export function candidateOf({ kind, score, plan }: Finding, setting: Setting): Candidate | undefined {
  const { pages } = setting
  const {
    layout,
    columns,
    noun,
    forMachines,
    onePerPage = !isRepeated({ collection: '', ...layout }),
  } = plan()
  const { fields, locale } = fieldsFor(
    columns,
    scopesOf(layout, pages).flat(),
    forMachines ? 'en' : setting.locale,
  )
  if (Object.keys(fields).length === 0) return undefined

  const collection = setting.collectionFor(noun)
  const templateOf = (group: Group): Template =>
    draftTemplate({ pages: pages.map(({ page }) => page), group, locale, next: setting.next, onePerPage })
  const records = readAll(templateOf({ collection, ...layout, fields }), pages)
  const [first = []] = records
  if (first.length === 0) return undefined
  // A record that is its page is identified by the page's address.
  const key = isRepeated({ collection, ...layout }) ? keyFor(records) : undefined
  const template = templateOf({ collection, ...layout, ...(key && { key }), fields })
  return { kind, score: Math.round(score * 1000) / 1000, template, records: first }
}
