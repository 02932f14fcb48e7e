// Partial tree alignment (Zhai and Liu, 2005): the largest record is the seed, and grows by each node of the
// others whose place in it is certain. Records with an uncertain node wait until the seed has grown.
import { maxBy } from './collections.ts'
import { matchSize, pairUp } from './tree/matching.ts'
import type { Part } from './tree/outline.ts'

/** A node of the seed tree. */
export interface Slot {
  tag: string
  /** The part that each record has here, or a gap. */
  parts: (Part | undefined)[]
  children: Slot[]
}

/** An element with more children than this is read as a whole. */
const MOST_CHILDREN = 80
const MOST_MODELS = 3

interface Growing extends Slot {
  /** Parts of different shapes, to compare new ones with. */
  models: Part[]
}

function likeness(model: Part, part: Part): number {
  const size = matchSize(model.shape, part.shape)
  if (size === 0) return 0
  const isSameText = part.text !== '' && part.text === model.text
  const balance = (Math.min(model.letters, part.letters) + 1) / (Math.max(model.letters, part.letters) + 1)
  // A break says little about its place, and must not pull texts out of line.
  return (
    size * (part.children.length === 0 && part.element ? 0.4 : 0.6 + 0.4 * balance) + (isSameText ? 1 : 0)
  )
}

function worth({ models, tag }: Growing, part: Part): number {
  if (tag !== part.shape.tag) return 0
  let best = 0
  for (const model of models) best = Math.max(best, likeness(model, part))
  return best
}

const isCell = (tag: string): boolean => tag === 'td' || tag === 'th'

function partnersIn(seed: Growing[], parts: Part[], isGrid: boolean): number[] {
  const isFullRow =
    seed.length === parts.length &&
    parts.every(({ shape }, at) => (isGrid || isCell(shape.tag)) && shape.tag === seed[at]?.tag)
  const isOnlyChild = seed.length === 1 && parts.length === 1 && seed[0]?.tag === parts[0]?.shape.tag
  return isFullRow || isOnlyChild ? [...parts.keys()] : pairUp(seed, parts, worth)
}

/** Whether each unmatched part lies between two that are neighbours in the seed. */
function placesAreCertain(partners: number[], seedLength: number): boolean {
  let previous = -1
  let isWaiting = false
  for (const partner of [...partners, seedLength]) {
    if (partner >= 0 && isWaiting && partner !== previous + 1) return false
    isWaiting = partner < 0
    if (partner >= 0) previous = partner
  }
  return true
}

function alignChildren(parents: (Part | undefined)[]): Slot[] {
  const rows = parents.flatMap((parent, record) =>
    parent ? { record, parts: parent.children.filter(({ hidden }) => !hidden), size: parent.shape.size } : [],
  )
  const largest = maxBy(rows, ({ size }) => size)
  if (!largest || rows.some(({ parts }) => parts.length > MOST_CHILDREN)) return []
  const seed: Growing[] = []
  // Where all records have the same elements, an empty one must not pull its neighbours out of line.
  const isGrid = rows.every(
    ({ parts }) =>
      parts.length === largest.parts.length &&
      parts.every(({ element, shape }, at) => element && shape.marks === largest.parts[at]?.shape.marks),
  )

  function insert({ record, parts }: (typeof rows)[number], force: boolean): boolean {
    const partners = partnersIn(seed, parts, isGrid)
    if (!force && !placesAreCertain(partners, seed.length)) return false
    const matched = partners.map((partner) => seed[partner])
    let next = 0
    for (const [at, part] of parts.entries()) {
      const slot = matched[at] ?? {
        tag: part.shape.tag,
        parts: parents.map(() => undefined),
        children: [],
        models: [],
      }
      if (!matched[at]) seed.splice(next, 0, slot)
      next = seed.indexOf(slot, next) + 1
      slot.parts[record] = part
      if (slot.models.length < MOST_MODELS && !slot.models.some(({ shape }) => shape === part.shape))
        slot.models.push(part)
    }
    return true
  }

  const waiting = [largest, ...rows.filter((row) => row !== largest)].filter((row) => !insert(row, false))
  for (const row of waiting) if (seed.length <= MOST_CHILDREN * 2) insert(row, true)
  return seed.map(({ tag, parts }) => ({ tag, parts, children: alignChildren(parts) }))
}

/** Aligns records into one tree whose every node is a column. */
export function align(records: Part[]): Slot {
  return { tag: records[0]?.shape.tag ?? '', parts: records, children: alignChildren(records) }
}
