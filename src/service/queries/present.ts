import { escapeUTF8 } from 'entities'
import type { GeoPoint } from '../../extract/types.ts'
import { listSearchedFields } from '../../query/fields.ts'
import { EARTH_RADIUS_M, listClauses, type SearchQuery } from '../../query/search.ts'
import { createHighlighter } from '../../query/text/highlight.ts'
import type { FacetCounts } from '../../store/query/facets.ts'
import { type ResultRow, toRecord } from '../../store/query/rows.ts'
import type { Hit, SearchAnswer } from './shapes.ts'

function distanceInMetres(a: GeoPoint, b: GeoPoint): number {
  const radians = (degrees: number): number => (degrees * Math.PI) / 180
  const haversine = (degrees: number): number => Math.sin(radians(degrees) / 2) ** 2
  const angle =
    haversine(b.lat - a.lat) + Math.cos(radians(a.lat)) * Math.cos(radians(b.lat)) * haversine(b.lng - a.lng)
  return Math.round(2 * EARTH_RADIUS_M * Math.asin(Math.min(1, Math.sqrt(angle))))
}

function buildHighlights(
  hit: Hit,
  names: string[],
  mark: (text: string) => string | undefined,
): Hit['_highlights'] {
  const highlights: Hit['_highlights'] = {}
  for (const name of names) {
    const texts = [hit[name] ?? []].flat().map((item) => String(item ?? ''))
    const marked = texts.map(mark)
    if (!marked.some(Boolean)) continue
    const html = texts.map((text, index) => marked[index] ?? escapeUTF8(text))
    highlights[name] = Array.isArray(hit[name]) ? html : (html[0] as string)
  }
  return highlights
}

export function buildHits(
  rows: ResultRow[],
  { collection, terms, near }: SearchQuery,
  highlight: boolean,
  parentPoints?: Map<number, GeoPoint>,
): Hit[] {
  const hits: Hit[] = rows.map((row) => toRecord(row, collection))
  if (highlight) {
    const mark = createHighlighter(listClauses({ collection, terms }).flat(2))
    const names = listSearchedFields(collection).map(({ name }) => name)
    for (const hit of hits) hit._highlights = buildHighlights(hit, names, mark)
  }
  if (near) {
    for (const [position, hit] of hits.entries()) {
      const point =
        parentPoints?.get((rows[position] as ResultRow).num) ?? (hit[near.field.name] as GeoPoint | null)
      hit._distanceM = point ? distanceInMetres(near, point) : null
    }
  }
  return hits
}

export function formatFacets(facets: FacetCounts[]): Pick<SearchAnswer, 'facets' | 'ranges'> {
  // Made by `fromEntries`, since a crawled value may be `__proto__`.
  const commonestFirst = ({ counts }: FacetCounts): Record<string, number> =>
    Object.fromEntries(counts.toSorted(([a, aCount], [b, bCount]) => bCount - aCount || (a < b ? -1 : 1)))
  return {
    facets: Object.fromEntries(facets.map((facet) => [facet.field.name, commonestFirst(facet)])),
    ranges: Object.fromEntries(facets.flatMap(({ field, range }) => (range ? [[field.name, range]] : []))),
  }
}
