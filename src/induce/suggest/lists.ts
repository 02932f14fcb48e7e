import { median, sampleEvenly } from '../arrays.ts'
import { nameFromMarkup } from '../labels/markup-names.ts'
import { pluralize } from '../labels/names.ts'
import { splitHeader } from '../records/header-row.ts'
import type { Region } from '../records/mdr.ts'
import { writeLayout } from '../records/regions/layout.ts'
import { MOST } from '../weights.ts'
import { findHeadingColumns } from './columns/headings.ts'
import { findRecordColumns } from './columns/record-columns.ts'
import { type Finding, findScopes, type SitePages } from './finding.ts'

/** More records than this show no new fields. */
const MAX_ALIGNED_RECORDS = 40
const MIN_ALIGNED_RECORDS = 8
const MAX_ALIGNED_NODES = 1200

export function regionScore({ score }: Pick<Region, 'score'>): number {
  return Math.sqrt(score)
}

/** A region's records, found by MDR, with the columns that DEPTA aligns. */
export function createListFinding(region: Region, site: SitePages): Finding {
  return {
    kind: 'list',
    score: regionScore(region),
    plan() {
      const { body, headers } = splitHeader(region)
      const layout = writeLayout(body, site.documents)
      const scopes = findScopes(layout, site.pages).flat()
      // No selector could tell these records from other things.
      if (scopes.length < body.records.length * MOST) return { layout, columns: [] }
      const size = median(body.records.map(({ shape }) => shape.size))
      const columns = findRecordColumns(
        sampleEvenly(
          scopes,
          Math.max(MIN_ALIGNED_RECORDS, Math.min(MAX_ALIGNED_RECORDS, Math.ceil(MAX_ALIGNED_NODES / size))),
        ),
        headers,
      )
      const head = scopes[0]?.anchor
      const name = head && nameFromMarkup(head)
      return {
        layout,
        scopes,
        columns: [...columns, ...findHeadingColumns(body.records, site)],
        noun: name && pluralize(name),
      }
    },
  }
}
