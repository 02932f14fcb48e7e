import { existsOne } from 'domutils'
import { similarity } from '../tree/matching.ts'
import type { Part } from '../tree/outline.ts'
import type { Shapes } from '../tree/shape.ts'
import { type Cut, spanOf } from './spans.ts'

const ALIKE = 0.8
const TALLEST = 5

function filledCells({ children }: Part): Part[] {
  return children.filter(
    ({ element, children: content }) =>
      element && content.some(({ shape, letters }) => letters > 0 || shape.tag !== '#text'),
  )
}

function isAlike(a: Part | undefined, b: Part | undefined): boolean {
  return a !== undefined && b !== undefined && similarity(a.shape, b.shape) >= ALIKE
}

function showsItem({ nodes }: Part): boolean {
  return existsOne(({ name }) => name === 'a' || name === 'img', nodes)
}

/** Records that lie in a grid's columns: pictures in one row, names in the next, prices in a third. */
export function stackedCut(parent: Part, shapes: Shapes): Cut | undefined {
  const [top] = parent.children
  if (top?.shape.tag !== 'tr' || top.children.length < 2 || top.children[0]?.shape.tag === 'th')
    return undefined
  const rows: Part[][] = []
  for (const row of parent.children) {
    const cells = filledCells(row)
    if (!cells.every((cell) => isAlike(cell, cells[0]))) return undefined
    rows.push(cells)
  }
  const [first = []] = rows
  const repeat = rows.findIndex((cells, index) => index > 0 && isAlike(cells[0], first[0]))
  const height = repeat < 0 ? rows.length : repeat
  const band = rows.slice(0, height).filter((cells) => cells.length > 0)
  if (first.length < 2 || band.length < 2 || height > TALLEST) return undefined
  if (band.some((cells) => cells.length !== first.length) || !band.some((cells) => cells.every(showsItem)))
    return undefined

  const spans = rows.flatMap((cells, index) =>
    (index % height === 0 ? cells : []).map((head) => {
      const column = parent.children
        .slice(index, index + height)
        .flatMap((row) => row.children[head.index] ?? [])
      return spanOf(head, column, shapes)
    }),
  )
  return { spans, stack: height }
}
