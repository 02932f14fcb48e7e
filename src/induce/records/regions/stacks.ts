import { existsOne } from 'domutils'
import { similarity } from '../../dom/matching.ts'
import type { ShapeTable } from '../../dom/shape.ts'
import type { TreeNode } from '../../dom/simplified-tree.ts'
import { REGION } from '../../weights.ts'
import { createSegment, type Segmentation } from './segments.ts'

const MAX_HEIGHT = 5

function filledCells({ children }: TreeNode): TreeNode[] {
  return children.filter(
    ({ element, children: content }) =>
      element && content.some(({ shape, chars }) => chars > 0 || shape.tag !== '#text'),
  )
}

function isAlike(a: TreeNode | undefined, b: TreeNode | undefined): boolean {
  return a !== undefined && b !== undefined && similarity(a.shape, b.shape) >= REGION.stackedCellSimilarity
}

function showsItem({ domNodes }: TreeNode): boolean {
  return existsOne(({ name }) => name === 'a' || name === 'img', domNodes)
}

/** Records that lie in a grid's columns: pictures in one row, names in the next, prices in a third. */
export function segmentStack(parent: TreeNode, shapes: ShapeTable): Segmentation | undefined {
  const [top] = parent.children
  if (top?.shape.tag !== 'tr' || top.children.length < 2 || top.children[0]?.shape.tag === 'th')
    return undefined
  const rows: TreeNode[][] = []
  for (const row of parent.children) {
    const cells = filledCells(row)
    if (!cells.every((cell) => isAlike(cell, cells[0]))) return undefined
    rows.push(cells)
  }
  const [first = []] = rows
  const repeat = rows.findIndex((cells, index) => index > 0 && isAlike(cells[0], first[0]))
  const height = repeat < 0 ? rows.length : repeat
  const band = rows.slice(0, height).filter((cells) => cells.length > 0)
  if (first.length < 2 || band.length < 2 || height > MAX_HEIGHT) return undefined
  if (band.some((cells) => cells.length !== first.length) || !band.some((cells) => cells.every(showsItem)))
    return undefined

  const segments = rows.flatMap((cells, index) =>
    (index % height === 0 ? cells : []).map((head) => {
      const column = parent.children
        .slice(index, index + height)
        .flatMap((row) => row.children[head.index] ?? [])
      return createSegment(head, column, shapes)
    }),
  )
  return { segments, stack: height }
}
