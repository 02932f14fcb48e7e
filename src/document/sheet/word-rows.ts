// A row of data may have words such as "closed" in place of its numbers, and then it looks like a header.
import { intersection, once, uniq } from 'es-toolkit'
import {
  type CellType,
  classifyCell,
  findFirstColumn,
  hasNumbers,
  listLabelsOverValues,
} from './cell-types.ts'
import type { SheetRow } from './sheet.ts'

const STATUS = new RegExp(
  `^(?:${[
    'closed|suspended|halted|holiday|delisted|discontinued|withdrawn|cancell?ed|pending|unknown|unavailable',
    'none|nil|free|tb[acd]|poa|sold out|out of stock|(?:price )?(?:up)?on request|call(?: us)?|ask us',
    String.raw`not \p{L}+|no (?:data|fix(?:ing)?|quotes?|rates?|prices?|trad(?:es?|ing))`,
    'geschlossen|ausgesetzt|ausverkauft|auf anfrage|fermé|suspendu|épuisé|sur demande|cerrado|suspendido|agotado',
  ].join('|')})\\W*$`,
  'iu',
)
const CURRENCY_CODE = /^[A-Z]{3}$/

const THREE_CAPITALS = 'AAA'

const listCurrencies = once(() => new Set(Intl.supportedValuesOf('currency')))

/** What the codes of one column have in common, as `AB-12` and `CD-345` do. Ordinary words have no pattern. */
function getCodePattern(text = ''): string | undefined {
  if (CURRENCY_CODE.test(text)) return THREE_CAPITALS
  return /^\S*\d\S*$/.test(text) ? text.replace(/\p{L}+/gu, 'a').replace(/\d+/g, '0') : undefined
}

function listKeyPatterns(rows: SheetRow[], types: CellType[]): (string | undefined)[] {
  const x = findFirstColumn(types)
  return uniq(rows.filter(hasNumbers).map(({ cells }) => getCodePattern(cells[x]?.text)))
}

/** The pattern of the codes that begin the rows with numbers, if they all have the same. */
export function findKeyPattern(rows: SheetRow[], types: CellType[]): string | undefined {
  const patterns = listKeyPatterns(rows, types)
  return patterns.length === 1 ? patterns[0] : undefined
}

/** Whether the rows of two tables begin with different kinds of text, such as currency codes and names. */
export function haveOtherKeys(upper: SheetRow[], lower: SheetRow[], types: CellType[]): boolean {
  const [above, below] = [listKeyPatterns(upper, types), listKeyPatterns(lower, types)]
  return above.length > 0 && below.length > 0 && intersection(above, below).length === 0
}

/** Whether a row without numbers is data all the same: its code is like those of other rows, or its words are statuses. */
export function isWordRow(row: SheetRow, types: CellType[], keyPattern: string | undefined): boolean {
  const key = row.cells[findFirstColumn(types)]
  if (classifyCell(key) !== 'text' || types[findFirstColumn(types)] !== 'text') return false
  // A header may be three capitals too, as CCY is.
  const isCode =
    keyPattern === THREE_CAPITALS
      ? listCurrencies().has(key?.text ?? '')
      : keyPattern && getCodePattern(key?.text) === keyPattern
  if (isCode) return true
  const words = listLabelsOverValues(row, types)
  return words.length > 0 && words.every((word) => STATUS.test(word))
}
