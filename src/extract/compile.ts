import type { Document } from 'domhandler'
import type { Template } from '../template/format/template.ts'
import { Place } from './faults.ts'
import { linksOf } from './links/collect.ts'
import { compilePointer } from './links/pointer.ts'
import { OpenPage } from './open-page.ts'
import { compileGroup, type Harvest, type Match } from './records/group.ts'
import type { DetailExtraction, Extraction, Extractor, Page, ReadOptions } from './types.ts'

export interface TreeExtractor extends Extractor {
  /** `document` is the page's tree, where the caller has parsed it already. */
  read(page: Page, options?: ReadOptions & { document?: Document }): Extraction
}

/** Throws `template_invalid` with the place of every faulty selector, expression, path and model. */
export function compileTemplate(template: Template): TreeExtractor {
  const place = new Place()
  const groups = template.extract.map((group, index) =>
    compileGroup(template, group, index, place.at('extract').at(index)),
  )
  const nextOf = place.at('discover').compile(template.discover, 'next', compilePointer)
  place.throwIfFaulty()

  function readRecords(open: OpenPage, result: Extraction): void {
    const { url, requestKey = url, params } = open.page
    const harvest: Harvest = {
      open,
      result,
      origin: { requestKey, params, occurrences: new Map() },
      byId: new Map(),
    }
    const matches: Match[][] = []
    for (const group of groups)
      matches.push(group.read(harvest, group.parent === undefined ? undefined : matches[group.parent]))
  }

  return {
    read(page, { records = true, links = false, document } = {}): Extraction {
      const open = new OpenPage(page, document)
      const result: Extraction = {
        records: [],
        problems: open.problems,
        rejected: 0,
        emptyGroups: [],
        links: [],
      }
      if (records) readRecords(open, result)
      if (links) result.links = linksOf(open)
      const next = nextOf?.({ open }, {})
      if (next) result.next = next
      return result
    },

    readDetail(page, group): DetailExtraction {
      const open = new OpenPage(page)
      const values = groups[group]?.detail?.read({ open }).values ?? {}
      return { values, problems: open.problems }
    },
  }
}
