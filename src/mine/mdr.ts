// Mining data records (Liu, Grossman and Zhai, 2003): a data region is a series of similar generalised
// nodes, each made of one or more siblings.
import { groupBy, shareOf, sumBy } from './collections.ts'
import { chainedCuts } from './regions/chains.ts'
import { type Member, membersOf } from './regions/members.ts'
import { type Cut, cutsAt, type Span } from './regions/spans.ts'
import { stackedCut } from './regions/stacks.ts'
import { mostWorthOf, worthOf } from './regions/worth.ts'
import type { Noise } from './site-style-tree.ts'
import type { Outline, Part } from './tree/outline.ts'

export interface Region {
  /** The records of all the pages, in order. */
  records: Member[]
  /** The records, and the siblings that were cut like them but are unlike them. */
  spans: Span[]
  /** The records lie in the columns of this many rows. */
  stack: number | undefined
  /** As a part of the pages' text, from 0 to 1. */
  worth: number
}

const MOST_HEAD_KINDS = 6
/** A region worth less than this part of the best one is not offered. */
const LEAST_RELATIVE_WORTH = 0.15
const MOST_REGIONS = 12

/** The tags down to the first descendant that passes. */
function trailTo(part: Part, holds: (part: Part) => boolean): string {
  let trail = part.shape.tag
  for (let child = part.children.find(holds); child?.element; child = child.children.find(holds)) {
    trail += ` ${child.shape.tag}`
  }
  return trail
}

// What the first siblings of records may have in common, and their other siblings lack.
const HEAD_KINDS: ((part: Part) => string)[] = [
  ({ shape }) => shape.tag,
  ({ shape }) => `${shape.tag} ${shape.marks.split(' ', 1)[0]}`,
  ({ shape }) => `${shape.tag} ${shape.children.length}`,
  ({ shape, parent, index }) =>
    `${shape.tag} ${parent?.children.slice(Math.max(0, index - 2), index).findLast(({ element }) => element)?.shape.tag}`,
  (part) => trailTo(part, ({ links }) => links > 0),
  (part) => trailTo(part, ({ letters }) => letters > 0),
]

function* cutsOf(parents: Part[], { shapes }: Outline): Generator<Cut> {
  const children = parents.flatMap((parent) => parent.children.filter(({ element }) => element))
  const tried: Part[][] = []
  for (const kindOf of HEAD_KINDS) {
    const kinds = [...groupBy(children, kindOf).values()]
      .filter((heads) => heads.some((head, at) => head.parent === heads[at + 1]?.parent))
      .sort((a, b) => b.length - a.length)
    for (const heads of kinds.slice(0, MOST_HEAD_KINDS)) {
      const isSame = (other: Part[]): boolean =>
        other.length === heads.length && other.every((head, at) => head === heads[at])
      if (tried.some(isSame)) continue
      tried.push(heads)
      yield* cutsAt(heads, shapes)
    }
  }
  const stacks = parents.flatMap((parent) => stackedCut(parent, shapes) ?? [])
  for (const [stack, cuts] of groupBy(stacks, (cut) => cut.stack))
    yield { spans: cuts.flatMap(({ spans }) => spans), stack }
}

/** Tells, for a part, the record of the region that it lies in. */
export function recordFinder({ records }: Region): (part: Part) => Member | undefined {
  const owners = new Map<Part, Member>()
  for (const record of records) for (const part of record.parts) owners.set(part, record)
  return (part) => {
    let above: Part | undefined = part
    while (above && !owners.has(above)) above = above.parent
    return above && owners.get(above)
  }
}

/** Whether a region is only the rows or sections in which the other's records are grouped. */
function onlyGroups(outer: Region, inner: Region): boolean {
  if (inner.records.length < outer.records.length * 1.4 || inner.worth < outer.worth * 0.6) return false
  const likenessOf = ({ records }: Region): number =>
    sumBy(records, ({ similarity }) => similarity) / records.length
  if (likenessOf(inner) < likenessOf(outer) - 0.1) return false
  const ownerOf = recordFinder(outer)
  return shareOf(inner.records, ({ head }) => ownerOf(head)) > 0.7
}

/** Whether a region is the other without some of its records: those that lack an optional field, say. */
function isPartOf(part: Region, whole: Region): boolean {
  if (whole.records.length <= part.records.length || whole.worth < part.worth * 0.85) return false
  const kinds = new Set(part.records.map(({ head }) => head.path))
  const heads = new Set(
    whole.records.flatMap(({ head, parts }) =>
      kinds.has(head.path) && head.shape.marks !== '' && parts.length === 1 ? head : [],
    ),
  )
  return (
    heads.size === whole.records.length &&
    part.records.every(({ head, parts }) => parts.length === 1 && heads.has(head))
  )
}

/** Keeps the best of the regions that claim the same part of the page. */
function distinct(ranked: Region[]): Region[] {
  const kept: { region: Region; ownerOf: ReturnType<typeof recordFinder> }[] = []
  for (const region of ranked.filter(
    (outer) => !ranked.some((inner) => onlyGroups(outer, inner) || isPartOf(outer, inner)),
  )) {
    const ownerOf = recordFinder(region)
    const overlaps = (other: (typeof kept)[number]): boolean =>
      shareOf(region.records, ({ parts }) => parts.some(other.ownerOf)) > 0.5 ||
      shareOf(other.region.records, ({ head }) => ownerOf(head)) > 0.5
    if (!kept.some(overlaps)) kept.push({ region, ownerOf })
  }
  return kept.map(({ region }) => region)
}

/**
 * The data regions of some pages, best first. Parents with one path are searched together, which joins
 * the rows of a grid, the sections of a list, and one list's pages.
 */
export function findRegions(outline: Outline, noise: Noise): Region[] {
  const total = noise.letters
  const parents = [...outline.parts.values()].filter(({ letters }) => letters > 0)
  const families = [...groupBy(parents, ({ path }) => path).values()]
    .map((members) => ({ members, share: sumBy(members, ({ letters }) => letters) / total }))
    .sort((a, b) => b.share - a.share)

  const regions: Region[] = []
  let best = 0
  function consider({ spans, stack }: Cut): void {
    if (mostWorthOf(spans) / total < best * LEAST_RELATIVE_WORTH) return
    const records = membersOf(spans)
    const worth = Math.min(1, worthOf(records, noise) / total)
    if (worth === 0 || records[0]?.head.page !== 0) return
    regions.push({ records, spans, stack, worth })
    best = Math.max(best, worth)
  }
  chainedCuts(parents, outline.shapes).forEach(consider)
  for (const { members, share } of families) {
    if (share < best * LEAST_RELATIVE_WORTH) break
    for (const cut of cutsOf(members, outline)) consider(cut)
  }
  const ranked = regions
    .filter(({ worth }) => worth >= best * LEAST_RELATIVE_WORTH)
    .sort((a, b) => b.worth - a.worth)
  return distinct(ranked.slice(0, MOST_REGIONS))
}
