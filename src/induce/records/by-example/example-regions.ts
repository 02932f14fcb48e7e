// MDR guided by examples: of the ways to segment a page, those that put each example in a record of its own.
import type { AnyNode, Element, ParentNode } from 'domhandler'
import { maxBy, sumBy } from 'es-toolkit'
import { groupBy } from '../../arrays.ts'
import { elementsAbove } from '../../dom/ancestors.ts'
import { lineage, type SimplifiedTree, simplifyTree, type TreeNode } from '../../dom/simplified-tree.ts'
import { exactness, findOccurrences, type Occurrence } from '../../values/occurrences.ts'
import { EXAMPLE_REGION } from '../../weights.ts'
import { onlyGroups, type Region, segmentChildren } from '../mdr.ts'
import { scoreRecords } from '../regions/score.ts'
import {
  createSegment,
  isInline,
  recordFinder,
  type Segment,
  type Segmentation,
  segmentAt,
} from '../regions/segments.ts'
import { type PlacedExample, type SimilarRecord, selectSimilar } from './similar-records.ts'
import type { ExampleRecord } from './types.ts'

const MAX_REGIONS = 3

export interface ExampleRegion extends Region {
  /** The records that hold the examples. */
  examples: Segment[]
  /** Segments that a selector may take or leave. */
  doubtful: Segment[]
}

/** For each of an example's values, where it occurs. */
export function findValues({ region, values }: ExampleRecord): Occurrence[][] {
  return [...values.values()].map((value) => findOccurrences(region, value.items?.[0] ?? value))
}

const tagPair = ({ name, parent }: Element): string => `${(parent as Element).name} ${name}`
const getKind = ({ shape }: TreeNode): string => `${shape.tag} ${shape.signature.split(' ', 1)[0]}`
const totalExactness = (hits: SimilarRecord[]): number => sumBy(hits, (hit) => hit.exactness)

function toHit({ byElement, roots }: SimplifiedTree, occurrence: Occurrence): SimilarRecord {
  const above: AnyNode[] = [occurrence.node, ...elementsAbove(occurrence.node)]
  const holder =
    above.map((each) => byElement.get(each as Element)).find(Boolean) ??
    roots.find(({ element }) => element && above.includes(element)) ??
    (roots[0] as TreeNode)
  const run = holder.children.find(({ domNodes }) => domNodes.some((each) => above.includes(each)))
  return { node: run ?? holder, exactness: exactness(occurrence) }
}

/** MDR's segmentations of the parents above the hits, and then at each kind of ancestor, wherever it stands. */
function* segmentAround(
  hits: SimilarRecord[],
  { roots, byElement, shapes }: SimplifiedTree,
): Generator<Segmentation> {
  const ancestors = [...new Set(hits.flatMap(({ node }) => lineage(node)))].filter(({ element }) => element)
  const families = groupBy([...roots, ...byElement.values()], ({ path }) => path)
  for (const path of new Set(ancestors.map(({ path }) => path)))
    yield* segmentChildren(families.get(path) ?? [], shapes)
  const kinds = groupBy(byElement.values(), getKind)
  for (const kind of new Set(ancestors.map(getKind))) {
    const all = kinds.get(kind) ?? []
    const holders = new Set(all.flatMap((node) => lineage(node).slice(0, -1)))
    const heads = all.filter((node) => !holders.has(node))
    yield* segmentAt(heads, shapes)
    // Where a tag such as `<p>` parts the records, each head is alone in its parent.
    if (new Set(heads.map(({ parent }) => parent)).size < heads.length) continue
    const segments = heads.map((head) => {
      const rest = (head.parent as TreeNode).children.slice(head.index)
      const end = rest.findIndex((sibling) => holders.has(sibling))
      return createSegment(head, end < 0 ? rest : rest.slice(0, end), shapes)
    })
    yield { segments }
  }
}

/** For each example, the segment that holds most of its values. No segment serves two. */
function placeExamples(segments: Segment[], hits: SimilarRecord[][][]): PlacedExample[] {
  const findOwner = recordFinder(segments)
  const placed = new Map<Segment, SimilarRecord[]>()
  for (const fields of hits) {
    const held = new Map<Segment, SimilarRecord[]>()
    for (const field of fields) {
      for (const [segment, own] of groupBy(field, ({ node }) => findOwner(node))) {
        if (segment && !placed.has(segment))
          held.set(segment, [
            ...(held.get(segment) ?? []),
            maxBy(own, (hit) => hit.exactness) as SimilarRecord,
          ])
      }
    }
    const best = maxBy([...held], ([, own]) => totalExactness(own))
    if (best) placed.set(...best)
  }
  return [...placed].map(([segment, hits]) => ({ segment, hits }))
}

function toRegion({ segments, stack }: Segmentation, placed: PlacedExample[]): ExampleRegion {
  const { records, doubtful } = selectSimilar(segments, placed)
  const score =
    (scoreRecords(records, () => 1) + EXAMPLE_REGION.baseScore) *
    totalExactness(placed.flatMap(({ hits }) => hits)) ** EXAMPLE_REGION.exactnessPower *
    records.length ** EXAMPLE_REGION.countPower *
    (records.some(({ nodes }) => nodes.length > 1) ? EXAMPLE_REGION.siblingRun : 1)
  return { records, segments, doubtful, stack, score, examples: placed.map(({ segment }) => segment) }
}

/** Whether a region misses records: another has more, and has the examples in the same siblings or in fewer. */
function isIncomplete({ records, examples }: ExampleRegion, other: ExampleRegion): boolean {
  return (
    other.records.length > records.length &&
    other.examples.every(({ nodes }, at) => nodes.every((node) => examples[at]?.nodes.includes(node)))
  )
}

/**
 * Whether a region's records are only pieces of another's. Examples in the same cell, or the same piece of a line, of
 * sibling items show those items to be the records, whatever else in them looks alike.
 */
function splitsItems({ examples }: ExampleRegion, { examples: items }: ExampleRegion): boolean {
  const places = examples.map(({ head }, at) => {
    const above = lineage(head)
    const item = items[at]
    const depth =
      item?.nodes.length === 1 && item.head.parent === items[0]?.head.parent ? above.indexOf(item.head) : -1
    const isPiece = depth >= 0 && (isInline(head) || head.shape.tag === 'td')
    return isPiece
      ? above
          .slice(depth + 1)
          .map(({ index }) => index)
          .join()
      : ''
  })
  return places.every((place) => place !== '' && place === places[0])
}

/**
 * The best region whose records hold the most of the examples' values, then the best for each lower count, since a
 * value may stand outside its record, as a heading does.
 */
export function findExampleRegions(examples: ExampleRecord[], roots: ParentNode[]): ExampleRegion[] {
  const values = examples.map(findValues)
  const kept = new Set(values.flat(2).flatMap(({ holder }) => elementsAbove(holder).map(tagPair)))
  const tree = simplifyTree(roots, (element) => kept.has(tagPair(element)))
  const hits = values.map((fields) => fields.map((field) => field.map((each) => toHit(tree, each))))
  const candidates = [...segmentAround(hits.flat(2), tree)]
    .map((segmentation) => ({ segmentation, placed: placeExamples(segmentation.segments, hits) }))
    .filter(({ placed }) => placed.length > 1)
  const tiers = [...groupBy(candidates, ({ placed }) => sumBy(placed, (each) => each.hits.length))]
    .sort(([a], [b]) => b - a)
    .slice(0, MAX_REGIONS)
    .map(([, tier]) => tier.map(({ segmentation, placed }) => toRegion(segmentation, placed)))
  const lists = tiers.flat().filter(({ records }) => records.length > 2)
  return tiers.flatMap((tier) => {
    const whole = tier.filter(
      (region) =>
        !lists.some((other) => other.records.length < region.records.length && splitsItems(region, other)),
    )
    const complete = whole.filter(
      (region) => !whole.some((other) => isIncomplete(region, other) || onlyGroups(region, other)),
    )
    return maxBy(complete, ({ score }) => score) ?? []
  })
}
