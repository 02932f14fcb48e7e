import { median, spread } from './collections.ts'
import { splitHeader } from './columns/header-row.ts'
import { headingColumns } from './columns/headings.ts'
import { nameInMarkup } from './columns/naming.ts'
import { columnsOfRecords } from './columns/record-columns.ts'
import { pluralOf } from './draft/collection.ts'
import { type Finding, type Site, scopesOf } from './finding.ts'
import type { Region } from './mdr.ts'
import { layoutOf } from './regions/layout.ts'

/** More records than this show no new fields. */
const ALIGNED_RECORDS = 40
const ALIGNED_NODES = 1200

export function scoreOf({ worth }: Pick<Region, 'worth'>): number {
  return Math.sqrt(worth)
}

/** A region's records, found by MDR, with the columns that DEPTA aligns. */
export function listOf(region: Region, site: Site): Finding {
  return {
    kind: 'list',
    score: scoreOf(region),
    plan() {
      const { body, headers } = splitHeader(region)
      const layout = layoutOf(body, site)
      const scopes = scopesOf(layout, site.pages).flat()
      // No selector could tell these records from other things.
      if (scopes.length < body.records.length * 0.7) return { layout, columns: [] }
      const size = median(body.records.map(({ shape }) => shape.size))
      const columns = columnsOfRecords(
        spread(scopes, Math.max(8, Math.min(ALIGNED_RECORDS, Math.ceil(ALIGNED_NODES / size)))),
        headers,
      )
      const head = scopes[0]?.anchor
      const name = head && nameInMarkup(head)
      return {
        layout,
        scopes,
        columns: [...columns, ...headingColumns(body.records, site)],
        noun: name && pluralOf(name),
      }
    },
  }
}
