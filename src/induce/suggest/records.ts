import { groupBy, mapValues } from 'es-toolkit'
import type { OpenPage } from '../../extract/open-page.ts'
import type { Extraction } from '../../extract/types.ts'
import type { Template } from '../../template/format/template.ts'
import { extractAll, listValues } from '../schema/template.ts'
import type { Candidate } from './shapes.ts'

/** What a candidate shows of the first page. */
export function readFirstPage(
  template: Template,
  pages: OpenPage[],
): Pick<Candidate, 'records' | 'children'> {
  const [first] = extractAll(template, pages.slice(0, 1)) as [Extraction]
  const inner = first.records.filter(({ group }) => group > 0)
  const byCollection = groupBy(inner, ({ group }) => template.extract[group]?.collection ?? '')
  const children = mapValues(byCollection, (own) => own.map(({ values }) => values))
  return { records: listValues(first), ...(inner.length > 0 && { children }) }
}
