// Partial tree alignment (Zhai and Liu, 2005): the largest record is the seed, and grows by each node of the
// others whose place in it is certain. Records with an uncertain node wait until the seed has grown.

import { maxBy } from 'es-toolkit'
import { alignSequences, matchSize } from '../dom/matching.ts'
import type { TreeNode } from '../dom/simplified-tree.ts'
import { ALIGNMENT } from '../weights.ts'

/** A node of the seed tree. */
export interface Slot {
  tag: string
  /** The node that each record has here, or a gap. */
  nodes: (TreeNode | undefined)[]
  children: Slot[]
}

/** An element with more children than this is read as a whole. */
const MAX_CHILDREN = 80
const MAX_MODELS = 3

interface SeedSlot extends Slot {
  /** Nodes of different shapes, to compare new ones with. */
  models: TreeNode[]
}

function matchScore(model: TreeNode, node: TreeNode): number {
  const size = matchSize(model.shape, node.shape)
  if (size === 0) return 0
  const isSameText = node.text !== '' && node.text === model.text
  const balance = (Math.min(model.chars, node.chars) + 1) / (Math.max(model.chars, node.chars) + 1)
  // An empty element such as `<br>` says little about its position, and must not pull texts out of line.
  return (
    size *
      (node.children.length === 0 && node.element
        ? ALIGNMENT.emptyElement
        : 1 - ALIGNMENT.unequalLength * (1 - balance)) +
    (isSameText ? ALIGNMENT.sameText : 0)
  )
}

function slotScore({ models, tag }: SeedSlot, node: TreeNode): number {
  if (tag !== node.shape.tag) return 0
  let best = 0
  for (const model of models) best = Math.max(best, matchScore(model, node))
  return best
}

const isCell = (tag: string): boolean => tag === 'td' || tag === 'th'

function matchToSeed(seed: SeedSlot[], nodes: TreeNode[], isGrid: boolean): number[] {
  const isFullRow =
    seed.length === nodes.length &&
    nodes.every(({ shape }, at) => (isGrid || isCell(shape.tag)) && shape.tag === seed[at]?.tag)
  const isOnlyChild = seed.length === 1 && nodes.length === 1 && seed[0]?.tag === nodes[0]?.shape.tag
  return isFullRow || isOnlyChild ? [...nodes.keys()] : alignSequences(seed, nodes, slotScore)
}

/** Whether each unmatched node lies between two that are neighbours in the seed. */
function hasUniquePositions(partners: number[], seedLength: number): boolean {
  let previous = -1
  let isWaiting = false
  for (const partner of [...partners, seedLength]) {
    if (partner >= 0 && isWaiting && partner !== previous + 1) return false
    isWaiting = partner < 0
    if (partner >= 0) previous = partner
  }
  return true
}

function alignChildren(parents: (TreeNode | undefined)[]): Slot[] {
  const rows = parents.flatMap((parent, record) =>
    parent ? { record, nodes: parent.children.filter(({ hidden }) => !hidden), size: parent.shape.size } : [],
  )
  const largest = maxBy(rows, ({ size }) => size)
  if (!largest || rows.some(({ nodes }) => nodes.length > MAX_CHILDREN)) return []
  const seed: SeedSlot[] = []
  // Where all records have the same elements, an empty one must not pull its neighbours out of line.
  const isGrid = rows.every(
    ({ nodes }) =>
      nodes.length === largest.nodes.length &&
      nodes.every(
        ({ element, shape }, at) => element && shape.signature === largest.nodes[at]?.shape.signature,
      ),
  )

  function insert({ record, nodes }: (typeof rows)[number], force: boolean): boolean {
    const partners = matchToSeed(seed, nodes, isGrid)
    if (!force && !hasUniquePositions(partners, seed.length)) return false
    const matched = partners.map((partner) => seed[partner])
    let next = 0
    for (const [at, node] of nodes.entries()) {
      const slot = matched[at] ?? {
        tag: node.shape.tag,
        nodes: parents.map(() => undefined),
        children: [],
        models: [],
      }
      if (!matched[at]) seed.splice(next, 0, slot)
      next = seed.indexOf(slot, next) + 1
      slot.nodes[record] = node
      if (slot.models.length < MAX_MODELS && !slot.models.some(({ shape }) => shape === node.shape))
        slot.models.push(node)
    }
    return true
  }

  const waiting = [largest, ...rows.filter((row) => row !== largest)].filter((row) => !insert(row, false))
  for (const row of waiting) if (seed.length <= MAX_CHILDREN * 2) insert(row, true)
  return seed.map(({ tag, nodes }) => ({ tag, nodes, children: alignChildren(nodes) }))
}

/** Aligns records into one tree whose every node is a column. */
export function align(records: TreeNode[]): Slot {
  return { tag: records[0]?.shape.tag ?? '', nodes: records, children: alignChildren(records) }
}
