// Many tables are made of `<div>`s: a list whose records have like cells, under a row that names them.
import { visibleText } from '../../document/text.ts'
import { sampleEvenly, shareOf } from '../arrays.ts'
import type { TreeNode } from '../dom/simplified-tree.ts'
import type { Slot } from './depta.ts'
import type { Region } from './mdr.ts'

const MIN_CELLS = 3
const MAX_HEADER_LENGTH = 40
const SAMPLE_SIZE = 20
/** `24h change` is a header. */
const NUMERIC = /^\W{0,3}\d(?!\d*\p{L}+ \p{L})/u

/** The children of a row, below any wrappers. */
function cellsOf<Node extends { children: Node[] }>({ children }: Node): Node[] {
  return children.length === 1 ? cellsOf(children[0] as Node) : children
}

const cellTexts = (row: TreeNode): string[] => cellsOf(row).map(({ domNodes: nodes }) => visibleText(nodes))

function findPrevious(part: TreeNode): TreeNode | undefined {
  const siblings = part.parent?.children.slice(0, part.index) ?? []
  return siblings.findLast(({ chars }) => chars > 0) ?? (part.parent && findPrevious(part.parent))
}

/** Short, distinct words, one over each cell, also where the records have numbers. */
function isHeaderOf(row: TreeNode, records: TreeNode[]): boolean {
  const count = cellsOf(row).length
  if (count < MIN_CELLS || shareOf(records, (record) => cellsOf(record).length === count) < 0.9) return false
  const headers = cellTexts(row)
  const named = headers.filter(Boolean)
  const body = records.map(cellTexts)
  const overNumbers = headers.filter((_, x) => shareOf(body, (cells) => NUMERIC.test(cells[x] ?? '')) >= 0.7)
  // A record may say "Sold out" for its price, so one with the usual markup needs more than that to be a header.
  const isUsual = records.some(
    ({ shape }) => shape.signature === row.shape.signature && shape.tag === row.shape.tag,
  )
  return (
    (!isUsual || row.links === 0) &&
    new Set(named).size === named.length &&
    named.every(({ length }) => length <= MAX_HEADER_LENGTH) &&
    !named.some((text) => NUMERIC.test(text)) &&
    overNumbers.filter(Boolean).length > (isUsual ? 1 : 0)
  )
}

/** The headers over a region's cells, and the region without the rows that hold them. */
export function splitHeader(region: Region): { body: Region; headers: string[] } {
  const [first, ...others] = region.records
  const isRows = others.length > 1 && region.records.every(({ nodes: parts }) => parts.length === 1)
  if (!first || !isRows || first.head.shape.tag === 'tr') return { body: region, headers: [] }
  const sample = sampleEvenly(others, SAMPLE_SIZE).map(({ head }) => head)
  const row = [first.head, findPrevious(first.head)].find((each) => each && isHeaderOf(each, sample))
  if (!row) return { body: region, headers: [] }
  const headers = cellTexts(row)
  const isData = ({ head }: { head: TreeNode }): boolean =>
    head.chars !== row.chars || cellTexts(head).join() !== headers.join()
  return {
    body: { ...region, records: region.records.filter(isData), segments: region.segments.filter(isData) },
    headers,
  }
}

/** The header over each slot of aligned records. */
export function mapHeadersToSlots(seed: Slot, headers: string[]): Map<Slot, string> {
  const over = new Map<Slot, string>()
  const add = (slot: Slot, header: string): void => {
    over.set(slot, header)
    for (const child of slot.children) add(child, header)
  }
  const cells = cellsOf(seed)
  if (cells.length === headers.length)
    for (const [x, cell] of cells.entries()) add(cell, headers[x] as string)
  return over
}
