import { isBlock } from '../../../document/display.ts'
import { fractionWhere, median, sampleEvenly } from '../../arrays.ts'
import { similarity } from '../../dom/matching.ts'
import type { Shape, ShapeTable } from '../../dom/shape.ts'
import { isHeading, type TreeNode } from '../../dom/simplified-tree.ts'
import { NEARLY_ALL, SIBLING_RUN } from '../../weights.ts'

/** A generalised node: the siblings that may be one record. */
export interface Segment {
  /** The element that a template's `each` selects. */
  head: TreeNode
  nodes: TreeNode[]
  shape: Shape
  chars: number
  linkChars: number
  runs: number
  links: number
}

/** One way to divide some siblings into records. */
export interface Segmentation {
  segments: Segment[]
  /** The records lie in the columns of this many rows. */
  stack?: number
}

const SAMPLE_SIZE = 40

export function createSegment(head: TreeNode, nodes: TreeNode[], shapes: ShapeTable): Segment {
  const shown = nodes.length === 1 ? nodes : nodes.filter(({ hidden }) => hidden === head.hidden)
  const inner = shown.map(({ shape }) => shape)
  const shape = shapes.intern('', '', inner)
  const segment = { head, nodes, shape, chars: 0, linkChars: 0, runs: 0, links: 0 }
  for (const node of shown) {
    segment.chars += node.chars
    segment.linkChars += node.linkChars
    segment.runs += node.runs
    segment.links += node.links
  }
  return segment
}

/** Gives the record in which a node lies. */
export function recordFinder<Owner extends Pick<Segment, 'nodes'>>(
  records: Owner[],
): (node: TreeNode) => Owner | undefined {
  const owners = new Map<TreeNode, Owner>()
  for (const record of records) for (const node of record.nodes) owners.set(node, record)
  return (node) => {
    let above: TreeNode | undefined = node
    while (above && !owners.has(above)) above = above.parent
    return above && owners.get(above)
  }
}

export const isInline = ({ element }: TreeNode): boolean => !element || !isBlock(element)

/** Where the line of an inline head begins, unless that is the line of the head before it. */
function lineStart(head: TreeNode, previous: TreeNode | undefined): number {
  const siblings = (head.parent as TreeNode).children
  let start = head.index
  while (isInline(head) && start > 0 && isInline(siblings[start - 1] as TreeNode)) {
    if (siblings[--start] === previous) return head.index
  }
  return start
}

function segmentStarts(heads: TreeNode[]): number[] {
  const lineStarts = heads.map((head, at) => lineStart(head, heads[at - 1]))
  const hasTextBefore = (at: number): boolean => {
    const { parent, index } = heads[at] as TreeNode
    return (parent as TreeNode).children.slice(lineStarts[at], index).some(({ chars }) => chars > 0)
  }
  return fractionWhere([...heads.keys()], hasTextBefore) > 0.5 ? lineStarts : heads.map(({ index }) => index)
}

/** Whether a segment has swallowed the next record, which only lacks something that its head has. */
function swallowsNextRecord({ head, nodes }: Segment, isRegular: boolean): boolean {
  const { tag, signature } = head.shape
  if (isInline(head) || (isRegular && signature === '' && tag !== 'li')) return false
  return nodes.some(
    ({ shape }, at) =>
      nodes[at] !== head &&
      shape.tag === tag &&
      shape.signature === signature &&
      head.runs > 1 &&
      similarity(shape, head.shape) > SIBLING_RUN.nextRecordSimilarity,
  )
}

/** A block like the one above the first record, with which only some records end, is the next section's title. */
function dropTitles(segments: Segment[], shapes: ShapeTable): Segment[] {
  const first = segments[0]?.nodes[0]
  const title = first?.parent?.children.slice(0, first.index).findLast(({ chars }) => chars > 0)
  if (!title || isInline(title) || title.runs > 2) return segments
  const isTitle = ({ path, shape }: TreeNode): boolean =>
    path === title.path || (isHeading(title) && shape.tag === title.shape.tag)
  const endsInTitle = ({ head, nodes }: Segment): boolean =>
    nodes.at(-1) !== head && isTitle(nodes.at(-1) as TreeNode)
  const isNamed = isHeading(title) || title.shape.signature !== ''
  if (!isNamed || fractionWhere(segments, endsInTitle) >= NEARLY_ALL) return segments
  return segments.map((segment) =>
    endsInTitle(segment) ? createSegment(segment.head, segment.nodes.slice(0, -1), shapes) : segment,
  )
}

/** Bare lines, each of which ends at one of the breaks. */
function segmentLines(breaks: TreeNode[], shapes: ShapeTable): Segmentation {
  const segments = breaks.map((head, at) => {
    const siblings = (head.parent as TreeNode).children
    let start = head.index
    while (start > 0 && isInline(siblings[start - 1] as TreeNode) && siblings[start - 1] !== breaks[at - 1])
      start--
    return createSegment(head, siblings.slice(start, head.index + 1), shapes)
  })
  return { segments }
}

/** Divides siblings at the given heads: into the heads alone, or into each head and all up to the next. */
export function segmentAt(heads: TreeNode[], shapes: ShapeTable): Segmentation[] {
  const starts = segmentStarts(heads)
  const lengths = heads.map((head, at) =>
    heads[at + 1]?.parent === head.parent ? (starts[at + 1] as number) - (starts[at] as number) : undefined,
  )
  const usual = median(lengths.filter((length) => length !== undefined))
  const alone = (): Segmentation => ({ segments: heads.map((head) => createSegment(head, [head], shapes)) })
  if (usual <= 1 && fractionWhere(lengths, (length = 1) => length > 1) < SIBLING_RUN.minShare)
    return [alone()]

  const runs = heads.map((head, at) => {
    const start = starts[at] as number
    // What follows the last record, or interrupts the list, is no part of a record.
    const length = lengths[at] ?? Infinity
    const end = Math.max(
      start + (length > (usual + 1) * SIBLING_RUN.maxStretch ? usual : length),
      head.index + 1,
    )
    return createSegment(head, (head.parent as TreeNode).children.slice(start, end), shapes)
  })
  const segments = dropTitles(runs, shapes)
  const extended = fractionWhere(segments, ({ head, chars }) => chars > head.chars)
  if (
    extended < SIBLING_RUN.minShare ||
    fractionWhere(sampleEvenly(segments, SAMPLE_SIZE), (segment) =>
      swallowsNextRecord(segment, extended > NEARLY_ALL),
    ) > SIBLING_RUN.maxSwallowedShare
  )
    return [alone()]
  if (heads[0]?.shape.tag === 'br') return [{ segments }, segmentLines(heads, shapes)]
  return extended > NEARLY_ALL ? [{ segments }] : [alone(), { segments }]
}
