import type { Shape, ShapeTable } from '../../dom/shape.ts'
import type { TreeNode } from '../../dom/simplified-tree.ts'
import type { Segment, Segmentation } from './segments.ts'

const MAX_STEP_DEPTH = 6
const MIN_CHAIN_LENGTH = 4

/** The like element with which a part ends, and the parts on the way down to it. */
function pathToNext(node: TreeNode): TreeNode[] | undefined {
  const path: TreeNode[] = []
  for (let last: TreeNode | undefined = node; path.length < MAX_STEP_DEPTH; ) {
    last = last.children.findLast(({ chars }) => chars > 0)
    if (!last?.element) return undefined
    path.push(last)
    if (last.shape.tag === node.shape.tag && last.shape.signature === node.shape.signature) return path
  }
  return undefined
}

function shapeWithout(node: TreeNode, [step, ...rest]: TreeNode[], shapes: ShapeTable): Shape {
  const children = node.children.flatMap((child) =>
    child !== step ? child.shape : rest.length > 0 ? shapeWithout(child, rest, shapes) : [],
  )
  return shapes.intern(node.shape.tag, node.shape.signature, children)
}

/** Records whose closing tag is missing, so that each lies inside the one before. */
export function segmentChains(nodes: Iterable<TreeNode>, shapes: ShapeTable): Segmentation[] {
  const segmentations: Segmentation[] = []
  const seen = new Set<TreeNode>()
  for (const first of nodes) {
    const segments: Segment[] = []
    for (let head: TreeNode | undefined = first; head && !seen.has(head); ) {
      seen.add(head)
      const path: TreeNode[] = pathToNext(head) ?? []
      const next = path.at(-1)
      if (!next && segments.length === 0) break
      segments.push({
        head,
        nodes: [head],
        shape: shapes.intern('', '', [shapeWithout(head, path, shapes)]),
        chars: head.chars - (next?.chars ?? 0),
        linkChars: head.linkChars - (next?.linkChars ?? 0),
        runs: head.runs - (next?.runs ?? 0),
        links: head.links - (next?.links ?? 0),
      })
      head = next
    }
    if (segments.length >= MIN_CHAIN_LENGTH) segmentations.push({ segments })
  }
  return segmentations
}
