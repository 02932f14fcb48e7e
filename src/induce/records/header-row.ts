// Header rows that the markup does not call so: plain cells of a table, or the first row of a table of `<div>`s.

import { uniq } from 'es-toolkit'
import { compileSelector } from '../../document/select.ts'
import { visibleText } from '../../document/text.ts'
import { fractionWhere, sampleEvenly } from '../arrays.ts'
import type { TreeNode } from '../dom/simplified-tree.ts'
import { endsWithColon, MAX_LABEL_LENGTH } from '../labels/syntax.ts'
import { COLUMN_SHARE, MOST } from '../weights.ts'
import type { Slot } from './depta.ts'
import type { Region } from './mdr.ts'

const MIN_CELLS = 3
/** A header may have a checkbox that selects all rows. */
const FORM_FIELD = compileSelector('select, textarea, input:not([type=checkbox], [type=hidden])')
const SAMPLE_SIZE = 20
export const MAX_HEADER_LENGTH = 60
const MAX_IDENTIFYING_HEADERS = 4

/** `24h change` is no number. */
export const isNumeric = (text: string | undefined): boolean =>
  /^\W{0,3}\d(?!\d*\p{L}+ \p{L})/u.test(text ?? '')

/**
 * Whether a row's texts name the columns below: short words, over at least `minNumeric` columns of numbers.
 * Undefined where no column has numbers, so that only its looks can tell.
 */
export function isHeaderRow(texts: string[], body: string[][], minNumeric = 1): boolean | undefined {
  const filled = texts.filter(Boolean)
  const areWords = filled.length > 1 && fractionWhere(filled, (text) => /\p{L}/u.test(text)) >= 0.5
  // Colons in only some cells show labels beside their values.
  const hasLabels = filled.some(endsWithColon) && !filled.every(endsWithColon)
  if (!areWords || hasLabels || filled.some(({ length }) => length > MAX_HEADER_LENGTH)) return false
  const overNumbers = texts.filter(
    (text, x) => text && fractionWhere(body, (row) => isNumeric(row[x])) >= MOST,
  )
  if (overNumbers.length === 0) return undefined
  const isName = (text: string): boolean => !/\d/.test(text) || (!isNumeric(text) && overNumbers.length > 1)
  return overNumbers.length >= minNumeric && overNumbers.every(isName)
}

/** The headers by which a template knows a table. With few, and if possible none with a date in it, it outlives more changes. */
export function identifyingHeaders(texts: string[]): string[] {
  const isLasting = (text: string): boolean =>
    /\p{L}/u.test(text) && !/\d/.test(text) && text.length <= MAX_HEADER_LENGTH
  const filled = uniq(texts.filter(Boolean))
  const lasting = filled.filter(isLasting)
  return (lasting.length > 1 ? lasting : filled).slice(0, MAX_IDENTIFYING_HEADERS)
}

/** The children of a row, below any wrappers. */
function listCells<Node extends { children: Node[] }>({ children }: Node): Node[] {
  return children.length === 1 ? listCells(children[0] as Node) : children
}

const cellTexts = (row: TreeNode): string[] => listCells(row).map(({ domNodes: nodes }) => visibleText(nodes))

function findPrevious(part: TreeNode): TreeNode | undefined {
  const siblings = part.parent?.children.slice(0, part.index) ?? []
  return siblings.findLast(({ chars }) => chars > 0) ?? (part.parent && findPrevious(part.parent))
}

function isHeaderFor(row: TreeNode, records: TreeNode[]): boolean {
  const count = listCells(row).length
  if (
    count < MIN_CELLS ||
    fractionWhere(records, (record) => listCells(record).length === count) < COLUMN_SHARE.sameKind
  )
    return false
  // A search form above its results may have as many parts as they have.
  if (row.element && FORM_FIELD.first(row.element)) return false
  // A record may say "Sold out" for its price, so one with the usual markup needs more than that to be a header.
  const isUsual = records.some(
    ({ shape }) => shape.signature === row.shape.signature && shape.tag === row.shape.tag,
  )
  const texts = cellTexts(row)
  const filled = texts.filter(Boolean)
  if (
    (isUsual && row.links > 0) ||
    uniq(filled).length < filled.length ||
    filled.some((text) => isNumeric(text) || text.length > MAX_LABEL_LENGTH)
  )
    return false
  return isHeaderRow(texts, records.map(cellTexts), isUsual ? 2 : 1) === true
}

/** The headers over a region's cells, and the region without the rows that hold them. */
export function splitHeader(region: Region): { body: Region; headers: string[] } {
  const [first, ...others] = region.records
  const isRows = others.length > 1 && region.records.every(({ nodes: parts }) => parts.length === 1)
  if (!first || !isRows || first.head.shape.tag === 'tr') return { body: region, headers: [] }
  const sample = sampleEvenly(others, SAMPLE_SIZE).map(({ head }) => head)
  const row = [first.head, findPrevious(first.head)].find((each) => each && isHeaderFor(each, sample))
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
  const cells = listCells(seed)
  if (cells.length === headers.length)
    for (const [x, cell] of cells.entries()) add(cell, headers[x] as string)
  return over
}
