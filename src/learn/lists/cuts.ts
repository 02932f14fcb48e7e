import { type AnyNode, type Element, isTag } from 'domhandler'
import { siblingElement } from '../../document/nodes.ts'
import { maxBy, sumBy } from '../../mine/collections.ts'
import { findOccurrences, type Occurrence } from '../rules/spots.ts'
import { contains, lineageOf } from '../rules/tree.ts'
import { contextLikeness, windowOf } from './resemblance.ts'
import type { Sample } from './types.ts'

/** One way to cut the samples' records out of their pages. */
export interface Cut {
  /** For each sample, the element that `each` would match. */
  leads: Element[]
  /** The siblings that belong to a record, counted from its lead. */
  reach: [from: number, to: number]
  /** For each sample, where its values stand. */
  spots: Occurrence[][]
  /** The tag that stands between records which begin with loose text. */
  separator?: string
  /** How many of the values the records hold, and how plainly. */
  coverage: number
}

/** A sample, and the node that holds one telling value of it. */
interface Anchored {
  sample: Sample
  node: AnyNode
}

interface Find {
  offset: number
  sibling: AnyNode
  spot: Occurrence
}

const FARTHEST_SIBLING = 16
const ANCHOR_FIELDS = 2
const ANCHOR_SPOTS = 3

export function plainnessOf({ attr, excess }: Occurrence): number {
  return excess === 0 ? (attr ? 0.9 : 1) : attr ? 0.4 : 0.75
}

function spotsFor({ region, values }: Sample, field: string): Occurrence[] {
  const wanted = values.get(field)
  return wanted ? findOccurrences(region, wanted.items?.[0] ?? wanted) : []
}

function fieldsOf(samples: Sample[]): string[] {
  return [...new Set(samples.flatMap(({ values }) => [...values.keys()]))]
}

/** Sets of like places, one for each sample, from the fields whose values are rarest on the page. */
function anchorsOf(samples: Sample[]): Anchored[][] {
  const rarity = (field: string): number => {
    const counts = samples.map(
      (sample) =>
        spotsFor(sample, field).filter(({ attr }) => !attr).length || spotsFor(sample, field).length * 1.5,
    )
    const distinct = new Set(samples.map(({ values }) => values.get(field)?.given)).size
    return sumBy(counts, (count) => (count === 0 ? 12 : count)) + (samples.length - distinct) * 10
  }
  const fields = fieldsOf(samples).sort((a, b) => rarity(a) - rarity(b))
  return fields.slice(0, ANCHOR_FIELDS).flatMap((field) => {
    const [first, ...rest] = samples.filter((sample) => spotsFor(sample, field).length > 0)
    const starts = first ? spotsFor(first, field).toSorted((a, b) => plainnessOf(b) - plainnessOf(a)) : []
    return starts.slice(0, ANCHOR_SPOTS).map((start) => {
      const anchors = [{ sample: first as Sample, node: start.node }]
      for (const sample of rest) {
        const free = spotsFor(sample, field).filter(
          ({ node, attr }) => attr === start.attr && anchors.every((other) => other.node !== node),
        )
        const spot = maxBy(free, (each) => contextLikeness(each.node, start.node) + plainnessOf(each) / 2)
        if (spot && contextLikeness(spot.node, start.node) >= (anchors.length > 1 ? 0.6 : 0))
          anchors.push({ sample, node: spot.node })
      }
      return anchors
    })
  })
}

/** The anchors and their ancestors, level by level, while each holds its own anchor alone. */
function levelsOf(anchors: Anchored[]): Anchored[][] {
  const lineages = anchors.map(({ sample, node }) =>
    lineageOf(node, sample.region.node).filter(
      (above) => !anchors.some((other) => other.node !== node && contains(above, other.node)),
    ),
  )
  const nameOf = (node: AnyNode): string => (isTag(node) ? node.name : '')
  return (lineages[0] ?? []).flatMap((model, height) => {
    const level = anchors.flatMap(({ sample }, index) => {
      const alike = [...(lineages[index] ?? []).entries()].filter(
        ([, node]) => nameOf(node) === nameOf(model),
      )
      const best = maxBy(alike, ([at, node]) => contextLikeness(node, model) - Math.abs(at - height) / 20)
      return best ? { sample, node: best[1] } : []
    })
    return level.length >= Math.max(2, anchors.length / 2) ? [level] : []
  })
}

/** For each sample, where a field stands among the siblings of its node: if possible at the same offset in all. */
function findsOf(level: Anchored[], field: string, farthest: number): (Find | undefined)[] {
  const options = level.map(({ sample, node }) => {
    const window = windowOf(node, -farthest, farthest)
    const others = window.filter(
      (near) => near.offset !== 0 && level.some((other) => other.node === near.node),
    )
    const isOwn = (offset: number): boolean => others.every((other) => offset / other.offset < 1)
    const offsets = new Map(
      window.filter(({ offset }) => isOwn(offset)).map((near) => [near.node, near.offset]),
    )
    return spotsFor(sample, field).flatMap((spot): Find[] => {
      const sibling = lineageOf(spot.node).find((above) => offsets.has(above))
      return sibling ? [{ offset: offsets.get(sibling) as number, sibling, spot }] : []
    })
  })
  const worthOf = ({ offset, spot }: Find): number => {
    const agreeing = options.filter((finds) => finds.some((other) => other.offset === offset)).length
    return plainnessOf(spot) + agreeing / options.length - Math.abs(offset - 0.1) / 25
  }
  const finds = options.map((each) => maxBy(each, worthOf))
  // What two records find in one place is a heading above both.
  const isShared = finds.some(
    (find, index) => find && finds.some((other, at) => at < index && other?.sibling === find.sibling),
  )
  const sides = new Set(finds.map((find) => Math.sign(find?.offset ?? 0)))
  return isShared || (sides.has(1) && sides.has(-1))
    ? finds.map((find) => (find?.offset === 0 ? find : undefined))
    : finds
}

function leadOf(first: AnyNode): Element | undefined {
  return isTag(first) ? first : siblingElement(first, 'next')
}

function cutAt(level: Anchored[], farthest: number): Cut[] {
  const byField = fieldsOf(level.map(({ sample }) => sample)).map((field) => findsOf(level, field, farthest))
  const records = level.map(({ node }, index) => {
    const finds = byField.flatMap((each) => each[index] ?? []).sort((a, b) => a.offset - b.offset)
    const first = finds[0]?.sibling ?? node
    return {
      finds,
      first,
      lead: leadOf(first),
      length: (finds.at(-1)?.offset ?? 0) - (finds[0]?.offset ?? 0),
    }
  })
  const model = maxBy(records, ({ finds }) => finds.length)
  const alike = records.filter(({ lead }) => lead && lead.name === model?.lead?.name)
  const length = Math.max(...alike.map((record) => record.length))
  if (!model || alike.length < 2 || (farthest > 0 && length === 0 && isTag(model.first))) return []
  const isLoose = !isTag(model.first)
  const separator = isLoose
    ? (alike.map(({ first }) => siblingElement(first, 'prev')).findLast(Boolean)?.name ?? 'br')
    : undefined
  const coverage = sumBy(alike, ({ finds }) => sumBy(finds, ({ spot }) => plainnessOf(spot))) / alike.length
  return [
    {
      leads: alike.map(({ lead }) => lead as Element),
      reach: isLoose ? [-1, Math.max(0, length - 1)] : [0, length],
      spots: alike.map(({ finds }) => finds.map(({ spot }) => spot)),
      separator,
      coverage: coverage - (length > 0 || isLoose ? 0.12 + length / 100 : 0),
    },
  ]
}

/** Ways to cut out the samples, as single elements or as runs of siblings, the most complete first. */
export function cutsOf(samples: Sample[]): Cut[] {
  const cuts: Cut[] = []
  for (const anchors of anchorsOf(samples)) {
    for (const cut of levelsOf(anchors).flatMap((level) => [
      ...cutAt(level, 0),
      ...cutAt(level, FARTHEST_SIBLING),
    ])) {
      const isNoBetter = (known: Cut): boolean =>
        known.coverage >= cut.coverage && known.leads.some((lead) => contains(cut.leads[0] as Element, lead))
      if (!cuts.some(isNoBetter)) cuts.push(cut)
    }
  }
  return cuts.sort((a, b) => b.coverage - a.coverage)
}
