import type { Document } from 'domhandler'
import { once } from 'es-toolkit'
import { pageError } from '../document/limits.ts'
import type { Template } from '../template/format/template.ts'
import { listGroups } from '../template/groups.ts'
import { compileFrameValues } from './feed/frame-values.ts'
import { listCurrencies } from './fields/currencies.ts'
import { getLocaleEvidence, readConsistently } from './fields/locale-evidence.ts'
import { UNKNOWN_OWNER } from './identity.ts'
import { IssueCollector } from './issue-collector.ts'
import { compileLandmarks } from './landmarks.ts'
import { extractLinks } from './links/collect.ts'
import { compileNextPage } from './links/next-page.ts'
import { OpenPage } from './open-page.ts'
import { compilePageValues } from './page-values.ts'
import { ExtractionBuilder } from './records/extraction-builder.ts'
import { compileGroup, type GroupMatch } from './records/group.ts'
import { describeFile } from './records/table.ts'
import type { DetailExtraction, Extraction, Extractor, Page, ReadOptions } from './types.ts'

export interface TreeExtractor extends Extractor {
  /** `document` is the page's tree, where the caller has parsed it already. */
  read(page: Page, options?: ReadOptions & { document?: Document }): Extraction
}

/** The depth of a tree is limited, but a deep one may still exhaust the stack, and so may a regex. */
function catchStackOverflow<Result>(work: () => Result): Result {
  try {
    return work()
  } catch (error) {
    throw error instanceof RangeError
      ? pageError(`The page is too large or too deeply nested: ${error.message}`)
      : error
  }
}

/** Throws `template_invalid` with the place of every faulty selector, regex, path and model. */
export function compileTemplate(template: Template): TreeExtractor {
  const issues = new IssueCollector()
  const listed = listGroups(template)
  const groups = listed.map((group, index) => {
    const { detailOf } = group
    const at = issues.at('extract').at(detailOf?.group ?? index)
    return compileGroup(
      template,
      group,
      index,
      detailOf ? at.at('detail').at('extract').at(detailOf.index) : at,
    )
  })
  const pageGroups = groups.slice(0, template.extract.length)
  const findNextPage = compileNextPage(template, issues.at('discover'))
  for (const [index, { fields = {} }] of (template.fetch?.before ?? []).entries())
    compilePageValues(fields, template, issues.at('fetch').at('before').at(index).at('fields'))
  issues.throwIfAny()
  const detailLandmarks = template.extract.map(
    ({ detail }) => detail && compileLandmarks(detail.fields ?? {}),
  )

  const getFrameReader = once(() => compileFrameValues(template))

  function read(open: OpenPage, { records = true, links = false, identified }: ReadOptions): Extraction {
    const builder = new ExtractionBuilder(open)
    builder.origin.identified = identified
    const { result } = builder
    // Links come first: they scan the whole page, which spares the groups from scanning it piece by piece.
    if (links) result.links = extractLinks(open)
    const matches: GroupMatch[][] = []
    for (const group of records ? pageGroups : []) {
      matches.push(group.read(builder, group.parent === undefined ? undefined : matches[group.parent]))
    }
    if (records && result.records.length === 0 && result.emptyGroups.length === 0 && open.isFile)
      result.problems.push({ message: describeFile(open) })
    Object.assign(result, findNextPage?.(open))
    const currencies = listCurrencies(open)
    if (currencies) result.currencies = currencies
    if (open.page.otherParts) {
      const { trusted, contradicted } = getLocaleEvidence(open)
      result.part = {
        occurrences: [...builder.origin.occurrences],
        trusted: [...trusted],
        contradicted: [...contradicted],
        frameValues: getFrameReader()(open),
      }
    }
    return result
  }

  function readDetail(open: OpenPage, index: number, { identified }: ReadOptions = {}): DetailExtraction {
    const reader = groups[index]?.detail
    const { values = {}, answered } = reader?.read({ open }) ?? {}
    const collection = template.extract[index]?.collection
    for (const { name, required } of reader?.fields ?? []) {
      if (required && values[name] === null) {
        open.problems.push({ message: `The required field ${name} is missing`, collection, field: name })
      }
    }
    const landmarks = detailLandmarks[index]?.(open, values)
    const builder = new ExtractionBuilder(open)
    builder.origin.identified = identified
    const owner: GroupMatch[] = [{ scope: { open }, record: { group: index, id: UNKNOWN_OWNER, values } }]
    const matches: GroupMatch[][] = []
    for (const [at, group] of groups.entries())
      if (listed[at]?.detailOf?.group === index)
        matches[at] = group.read(builder, matches[group.parent as number] ?? owner)
    const { links: _, ...children } = builder.result
    return { ...children, values, answered, currencies: listCurrencies(open), landmarks }
  }

  return {
    read(page, options = {}) {
      const work = (open: OpenPage): Extraction => readConsistently(open, (each) => read(each, options))
      return catchStackOverflow(() =>
        options.document ? work(new OpenPage(page, options.document)) : OpenPage.read(page, work),
      )
    },
    readDetail: (page, group, options) =>
      catchStackOverflow(() =>
        OpenPage.read(page, (open) => readConsistently(open, (each) => readDetail(each, group, options))),
      ),
  }
}
