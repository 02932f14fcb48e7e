// Mining data records (Liu, Grossman and Zhai, 2003): a data region is a series of similar generalised
// nodes, each made of one or more siblings.

import { sumBy, uniq, uniqBy } from 'es-toolkit'
import { fractionWhere, groupBy, median } from '../arrays.ts'
import type { ShapeTable } from '../dom/shape.ts'
import type { SimplifiedTree, TreeNode } from '../dom/simplified-tree.ts'
import type { NoiseModel } from '../suggest/content/site-style-tree.ts'
import { MENU, MOST, REGION } from '../weights.ts'
import { segmentChains } from './regions/chains.ts'
import { findInnerList, type InnerList } from './regions/inner-lists.ts'
import { scoreRecords, scoreUpperBound } from './regions/score.ts'
import { isAccompanying, joinSections } from './regions/sections.ts'
import {
  createSegment,
  recordFinder,
  type Segment,
  type Segmentation,
  segmentAt,
} from './regions/segments.ts'
import { type DataRecord, selectRecords } from './regions/select-records.ts'
import { segmentStack } from './regions/stacks.ts'

export interface Region {
  /** The records of all the pages, in order. */
  records: DataRecord[]
  /** The records, and the siblings that were segmented like them but are unlike them. */
  segments: Segment[]
  /** The records lie in the columns of this many rows. */
  stack: number | undefined
  /** As a share of the pages' text, from 0 to 1. */
  score: number
  /** The list of which each record holds its own part, as a hotel's card holds its rooms. */
  inner?: InnerList
}

const MAX_HEAD_KINDS = 6
const MAX_REGIONS = 12

/** The tags down to the first descendant that passes. */
function tagPathTo(node: TreeNode, holds: (node: TreeNode) => boolean): string {
  let tags = node.shape.tag
  for (let child = node.children.find(holds); child?.element; child = child.children.find(holds)) {
    tags += ` ${child.shape.tag}`
  }
  return tags
}

// What the first siblings of records may have in common, and their other siblings lack.
const HEAD_KINDS: ((node: TreeNode) => string)[] = [
  ({ shape }) => shape.tag,
  ({ shape }) => `${shape.tag} ${shape.signature.split(' ', 1)[0]}`,
  ({ shape }) => `${shape.tag} ${shape.children.length}`,
  ({ shape, parent, index }) =>
    `${shape.tag} ${parent?.children.slice(Math.max(0, index - 2), index).findLast(({ element }) => element)?.shape.tag}`,
  (node) => tagPathTo(node, ({ links }) => links > 0),
  (node) => tagPathTo(node, ({ chars }) => chars > 0),
]

/** Ways to segment the children of some like parents. */
export function* segmentChildren(parents: TreeNode[], shapes: ShapeTable): Generator<Segmentation> {
  const children = parents.flatMap((parent) => parent.children.filter(({ element }) => element))
  const tried: TreeNode[][] = []
  for (const getKind of HEAD_KINDS) {
    const kinds = [...groupBy(children, getKind).values()]
      .filter((heads) => heads.some((head, at) => head.parent === heads[at + 1]?.parent))
      .sort((a, b) => b.length - a.length)
    for (const heads of kinds.slice(0, MAX_HEAD_KINDS)) {
      const isSame = (other: TreeNode[]): boolean =>
        other.length === heads.length && other.every((head, at) => head === heads[at])
      if (tried.some(isSame)) continue
      tried.push(heads)
      yield* segmentAt(heads, shapes)
    }
  }
  const stacks = parents.flatMap((parent) => segmentStack(parent, shapes) ?? [])
  for (const [stack, segmentations] of groupBy(stacks, (segmentation) => segmentation.stack))
    yield { segments: segmentations.flatMap(({ segments }) => segments), stack }
}

/** Whether a region is only the rows or sections in which the other's records are grouped. */
export function onlyGroups(outer: Region, inner: Region): boolean {
  if (
    outer.inner ||
    inner.records.length < outer.records.length * REGION.minInnerRatio ||
    inner.score < outer.score * REGION.minInnerScore
  )
    return false
  const meanSimilarity = ({ records }: Region): number =>
    sumBy(records, ({ similarity }) => similarity) / records.length
  if (meanSimilarity(inner) < meanSimilarity(outer) - REGION.maxInnerSimilarityDrop) return false
  const findOwner = recordFinder(outer.records)
  return fractionWhere(inner.records, ({ head }) => findOwner(head)) > MOST
}

/** Whether a region is the other without some of its records: those that lack an optional field, say. */
function isSubset(subset: Region, whole: Region): boolean {
  if (whole.records.length <= subset.records.length || whole.score < subset.score * REGION.minWholeScore)
    return false
  const kinds = new Set(subset.records.map(({ head }) => head.path))
  const known = new Set(subset.records.map(({ head }) => head))
  const length = median(subset.records.map(({ nodes }) => nodes.length))
  const others = whole.records.filter(({ head }) => !known.has(head))
  // With no class to go by, a further record must show by its link and its texts that it is one.
  const isRecord = ({ head, nodes, links, runs, chars, linkChars }: DataRecord): boolean =>
    kinds.has(head.path) &&
    nodes.length === length &&
    (head.shape.signature !== '' || (links > 0 && runs > 1 && linkChars < chars * MENU.linkShare))
  return others.length === whole.records.length - known.size && others.every(isRecord)
}

/** A region that is a subset of another gives its place to that. */
function widen(region: Region, all: Region[]): Region {
  const whole = all.find((other) => isSubset(region, other))
  return whole ? { ...widen(whole, all), score: Math.max(region.score, whole.score) } : region
}

/** Keeps the best of the regions that claim the same part of the page. */
function dropOverlapping(ranked: Region[]): Region[] {
  const kept: { region: Region; ownerOf: (node: TreeNode) => unknown }[] = []
  for (const region of ranked.filter((outer) => !ranked.some((inner) => onlyGroups(outer, inner)))) {
    const findOwner = recordFinder(region.records)
    const overlaps = (other: (typeof kept)[number]): boolean =>
      fractionWhere(region.records, ({ nodes }) => nodes.some(other.ownerOf)) > 0.5 ||
      fractionWhere(other.region.records, ({ head }) => findOwner(head)) > 0.5
    if (!kept.some(overlaps)) kept.push({ region, ownerOf: findOwner })
  }
  return kept.map(({ region }) => region)
}

/** A card with no children is unlike the others, or is taken for the end of the one before, but it has their class. */
function addChildless({ records }: Region, inner: InnerList, shapes: ShapeTable): DataRecord[] {
  const { path, shape } = (records[0] as DataRecord).head
  const cards = uniq(records.map(({ head }) => head.parent as TreeNode))
    .flatMap(({ children }) => children.filter((child) => child.path === path && child.runs > 1))
    .map((head) => ({ ...createSegment(head, [head], shapes), similarity: 1 }))
  const findCard = recordFinder(cards)
  const isNamed = shape.signature !== '' || /^(?:li|article)$/.test(shape.tag)
  return isNamed && inner.records.every(({ head }) => findCard(head)) ? cards : records
}

/** Records that are only sections give way to their items. Those with values of their own keep theirs as children. */
function resolveNesting(region: Region, shapes: ShapeTable): Region {
  const inner = region.stack ? undefined : findInnerList(region.records, shapes)
  if (!inner) return region
  const { records, segments, hasParents } = inner
  if (hasParents) return { ...region, inner, records: addChildless(region, inner, shapes) }
  const lists = [...groupBy(records, ({ head }) => head.parent).values()]
  const own = lists.filter(([first]) => first && !isAccompanying(first.head)).flat()
  return resolveNesting({ ...region, records: own.length > 1 ? own : records, segments }, shapes)
}

/** Whether two regions are one run of siblings, whose first records are shown more fully than the rest. */
function areOneRun(first: Region, second: Region): boolean {
  const [end, start] = [first.records.at(-1) as DataRecord, second.records[0] as DataRecord]
  const isList = ({ records }: Region): boolean =>
    records.length > 2 &&
    records.every(({ nodes, links, runs }) => nodes.length === 1 && links > 0 && runs > 1)
  return (
    end.head.parent?.children[end.head.index + 1] === start.head &&
    end.head.path === start.head.path &&
    isList(first) &&
    isList(second)
  )
}

function joinRun(region: Region, all: Region[]): Region {
  const rest = all.find((other) => areOneRun(region, other))
  if (!rest || region.inner) return region
  return {
    ...region,
    records: [...region.records, ...rest.records],
    score: Math.min(1, region.score + rest.score),
  }
}

/** Parents rank above any list inside them, as they give its records too. */
function rankParents(region: Region, all: Region[]): Region {
  if (!region.inner) return region
  const findOwner = recordFinder(region.records)
  const inside = all.filter(({ records }) => records.every(({ head }) => findOwner(head)))
  return { ...region, score: Math.max(...inside.map(({ score }) => score)) }
}

/**
 * The data regions of some pages, best first. Parents with one path are searched together, which joins
 * the rows of a grid, the sections of a list, and one list's pages.
 */
export function findRegions(tree: SimplifiedTree, noise: NoiseModel): Region[] {
  const total = noise.chars
  const parents = [...tree.byElement.values()].filter(({ chars }) => chars > 0)
  const families = [...groupBy(parents, ({ path }) => path).values()]
    .map((members) => ({ members, share: sumBy(members, ({ chars }) => chars) / total }))
    .sort((a, b) => b.share - a.share)

  const measure = (records: DataRecord[]): number =>
    Math.min(1, scoreRecords(records, noise.weightOf) / total)
  const regions: Region[] = []
  let best = 0
  function consider({ segments, stack }: Segmentation): void {
    if (scoreUpperBound(segments) / total < best * REGION.minRelativeScore) return
    const records = selectRecords(segments)
    const score = measure(records)
    if (score === 0 || records[0]?.head.page !== 0) return
    regions.push({ records, segments, stack, score })
    best = Math.max(best, score)
  }
  segmentChains(parents, tree.shapes).forEach(consider)
  for (const { members, share } of families) {
    if (share < best * REGION.minRelativeScore) break
    for (const segmentation of segmentChildren(members, tree.shapes)) consider(segmentation)
  }
  function addSections(region: Region): Region {
    const segments = region.stack ? undefined : joinSections(region.records, tree)
    const records = segments && selectRecords(segments)
    if (!records || records.length <= region.records.length) return region
    const score = Math.max(region.score, measure(records))
    return {
      ...region,
      records,
      segments: uniqBy([...segments, ...region.segments], ({ head }) => head),
      score,
    }
  }
  const ranked = regions
    .filter(({ score }) => score >= best * REGION.minRelativeScore)
    .sort((a, b) => b.score - a.score)
    .slice(0, MAX_REGIONS)
    .map((region) => resolveNesting(addSections(region), tree.shapes))
  return dropOverlapping(
    ranked
      .map((region) => rankParents(joinRun(widen(region, ranked), ranked), ranked))
      .sort((a, b) => b.score - a.score || Number(!a.inner) - Number(!b.inner)),
  )
}
