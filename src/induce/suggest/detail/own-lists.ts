// The lists on a page about one thing that belong to that thing, such as a hotel's rooms.
import { fractionWhere, sampleEvenly } from '../../arrays.ts'
import { lineage, listRuns } from '../../dom/simplified-tree.ts'
import { hasCurrency } from '../../dom/split-prices.ts'
import { startsWithLabel } from '../../records/regions/inner-lists.ts'
import { isAccompanying } from '../../records/regions/sections.ts'
import { recordFinder } from '../../records/regions/segments.ts'
import { DETAIL_SCORE, MOST } from '../../weights.ts'
import type { ListFinding, SitePages } from '../finding.ts'

const MAX_LISTS = 2
const SAMPLE_SIZE = 20

function isOwnList({ records, hasHeader }: ListFinding, { noise }: SitePages): boolean {
  const sample = sampleEvenly(records, SAMPLE_SIZE)
  const [first] = sample
  if (!first || !noise.isInBody(first.head) || isAccompanying(first.head)) return false
  const share = fractionWhere(sample, ({ head, nodes }) => {
    const runs = nodes.flatMap(listRuns)
    const texts = runs.map(({ text }) => text)
    // A record whose title is a link has a page of its own.
    const leadsAway = runs
      .slice(0, 1)
      .flatMap(lineage)
      .some(({ shape }) => shape.tag === 'a')
    const hasValues = hasHeader || texts.length > 2 || (texts.length === 2 && texts.some(hasCurrency))
    const varies = noise.importanceOf(head.parent ?? head) > DETAIL_SCORE.minListImportance
    return hasValues && varies && !leadsAway && !startsWithLabel(texts)
  })
  return share >= MOST
}

/** Of the lists and tables that were found, those that may be children of the page's one record. */
export function selectOwnLists(lists: ListFinding[], site: SitePages): ListFinding[] {
  const own = lists.filter((list) => isOwnList(list, site)).sort((a, b) => b.score - a.score)
  const overlap = (a: ListFinding, b: ListFinding): boolean => {
    const findOwner = recordFinder(a.records)
    return b.records.some(({ head }) => findOwner(head))
  }
  return own
    .slice(0, MAX_LISTS)
    .filter((list, at) => !own.slice(0, at).some((better) => overlap(better, list) || overlap(list, better)))
}
