import { type AnyNode, type Element, isTag } from 'domhandler'
import { maxBy, sumBy } from 'es-toolkit'
import { siblingElement } from '../../../document/nodes.ts'
import { contains, lineageOf } from '../../dom/ancestors.ts'
import { findOccurrences, type Occurrence } from '../../values/occurrences.ts'
import { contextSimilarity, siblingWindow } from './similarity.ts'
import type { ExampleRecord } from './types.ts'

/** One way to cut the samples' records out of their pages. */
export interface ExampleSegmentation {
  /** For each sample, the element that `each` would match. */
  heads: Element[]
  /** The siblings that belong to a record, counted from its lead. */
  extent: [from: number, to: number]
  /** For each sample, where its values stand. */
  occurrences: Occurrence[][]
  /** The tag that stands between records which begin with loose text. */
  separator?: string
  /** How many of the values the records hold, and how plainly. */
  coverage: number
}

/** A sample, and the node that holds one telling value of it. */
interface Anchor {
  sample: ExampleRecord
  node: AnyNode
}

interface SiblingMatch {
  offset: number
  sibling: AnyNode
  spot: Occurrence
}

const MAX_SIBLING_OFFSET = 16
const ANCHOR_FIELDS = 2
const ANCHOR_OCCURRENCES = 3

export function exactness({ attr, excess }: Occurrence): number {
  return excess === 0 ? (attr ? 0.9 : 1) : attr ? 0.4 : 0.75
}

function fieldOccurrences({ region, values }: ExampleRecord, field: string): Occurrence[] {
  const wanted = values.get(field)
  return wanted ? findOccurrences(region, wanted.items?.[0] ?? wanted) : []
}

function fieldNames(samples: ExampleRecord[]): string[] {
  return [...new Set(samples.flatMap(({ values }) => [...values.keys()]))]
}

/** Sets of like places, one for each sample, from the fields whose values are rarest on the page. */
function findAnchors(samples: ExampleRecord[]): Anchor[][] {
  const rarity = (field: string): number => {
    const counts = samples.map(
      (sample) =>
        fieldOccurrences(sample, field).filter(({ attr }) => !attr).length ||
        fieldOccurrences(sample, field).length * 1.5,
    )
    const distinct = new Set(samples.map(({ values }) => values.get(field)?.given)).size
    return sumBy(counts, (count) => (count === 0 ? 12 : count)) + (samples.length - distinct) * 10
  }
  const fields = fieldNames(samples).sort((a, b) => rarity(a) - rarity(b))
  return fields.slice(0, ANCHOR_FIELDS).flatMap((field) => {
    const [first, ...rest] = samples.filter((sample) => fieldOccurrences(sample, field).length > 0)
    const starts = first ? fieldOccurrences(first, field).toSorted((a, b) => exactness(b) - exactness(a)) : []
    return starts.slice(0, ANCHOR_OCCURRENCES).map((start) => {
      const anchors = [{ sample: first as ExampleRecord, node: start.node }]
      for (const sample of rest) {
        const free = fieldOccurrences(sample, field).filter(
          ({ node, attr }) => attr === start.attr && anchors.every((other) => other.node !== node),
        )
        const spot = maxBy(free, (each) => contextSimilarity(each.node, start.node) + exactness(each) / 2)
        if (spot && contextSimilarity(spot.node, start.node) >= (anchors.length > 1 ? 0.6 : 0))
          anchors.push({ sample, node: spot.node })
      }
      return anchors
    })
  })
}

/** The anchors and their ancestors, level by level, while each holds its own anchor alone. */
function ancestorLevels(anchors: Anchor[]): Anchor[][] {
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
      const best = maxBy(alike, ([at, node]) => contextSimilarity(node, model) - Math.abs(at - height) / 20)
      return best ? { sample, node: best[1] } : []
    })
    return level.length >= Math.max(2, anchors.length / 2) ? [level] : []
  })
}

/** For each sample, where a field stands among the siblings of its node: if possible at the same offset in all. */
function matchSiblings(level: Anchor[], field: string, farthest: number): (SiblingMatch | undefined)[] {
  const options = level.map(({ sample, node }) => {
    const window = siblingWindow(node, -farthest, farthest)
    const others = window.filter(
      (near) => near.offset !== 0 && level.some((other) => other.node === near.node),
    )
    const isOwn = (offset: number): boolean => others.every((other) => offset / other.offset < 1)
    const offsets = new Map(
      window.filter(({ offset }) => isOwn(offset)).map((near) => [near.node, near.offset]),
    )
    return fieldOccurrences(sample, field).flatMap((spot): SiblingMatch[] => {
      const sibling = lineageOf(spot.node).find((above) => offsets.has(above))
      return sibling ? [{ offset: offsets.get(sibling) as number, sibling, spot }] : []
    })
  })
  const score = ({ offset, spot }: SiblingMatch): number => {
    const agreeing = options.filter((matches) => matches.some((other) => other.offset === offset)).length
    return exactness(spot) + agreeing / options.length - Math.abs(offset - 0.1) / 25
  }
  const matches = options.map((each) => maxBy(each, score))
  // What two records find in one place is a heading above both.
  const isShared = matches.some(
    (match, index) => match && matches.some((other, at) => at < index && other?.sibling === match.sibling),
  )
  const sides = new Set(matches.map((match) => Math.sign(match?.offset ?? 0)))
  return isShared || (sides.has(1) && sides.has(-1))
    ? matches.map((match) => (match?.offset === 0 ? match : undefined))
    : matches
}

function headElement(first: AnyNode): Element | undefined {
  return isTag(first) ? first : siblingElement(first, 'next')
}

function segmentLevel(level: Anchor[], farthest: number): ExampleSegmentation[] {
  const byField = fieldNames(level.map(({ sample }) => sample)).map((field) =>
    matchSiblings(level, field, farthest),
  )
  const records = level.map(({ node }, index) => {
    const matches = byField.flatMap((each) => each[index] ?? []).sort((a, b) => a.offset - b.offset)
    const first = matches[0]?.sibling ?? node
    return {
      finds: matches,
      first,
      lead: headElement(first),
      length: (matches.at(-1)?.offset ?? 0) - (matches[0]?.offset ?? 0),
    }
  })
  const model = maxBy(records, ({ finds: matches }) => matches.length)
  const alike = records.filter(({ lead: head }) => head && head.name === model?.lead?.name)
  const length = Math.max(...alike.map((record) => record.length))
  if (!model || alike.length < 2 || (farthest > 0 && length === 0 && isTag(model.first))) return []
  const isLoose = !isTag(model.first)
  const separator = isLoose
    ? (alike.map(({ first }) => siblingElement(first, 'prev')).findLast(Boolean)?.name ?? 'br')
    : undefined
  const coverage =
    sumBy(alike, ({ finds: matches }) => sumBy(matches, ({ spot }) => exactness(spot))) / alike.length
  return [
    {
      heads: alike.map(({ lead: head }) => head as Element),
      extent: isLoose ? [-1, Math.max(0, length - 1)] : [0, length],
      occurrences: alike.map(({ finds: matches }) => matches.map(({ spot }) => spot)),
      separator,
      coverage: coverage - (length > 0 || isLoose ? 0.12 + length / 100 : 0),
    },
  ]
}

/** Ways to cut out the samples, as single elements or as runs of siblings, the most complete first. */
export function segmentExamples(samples: ExampleRecord[]): ExampleSegmentation[] {
  const segmentations: ExampleSegmentation[] = []
  for (const anchors of findAnchors(samples)) {
    for (const segmentation of ancestorLevels(anchors).flatMap((level) => [
      ...segmentLevel(level, 0),
      ...segmentLevel(level, MAX_SIBLING_OFFSET),
    ])) {
      const isNoBetter = (known: ExampleSegmentation): boolean =>
        known.coverage >= segmentation.coverage &&
        known.heads.some((head) => contains(segmentation.heads[0] as Element, head))
      if (!segmentations.some(isNoBetter)) segmentations.push(segmentation)
    }
  }
  return segmentations.sort((a, b) => b.coverage - a.coverage)
}
