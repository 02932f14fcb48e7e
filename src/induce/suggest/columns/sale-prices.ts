// A record on sale has its own markup for prices, which alignment makes into columns of their own.
import { uniqBy } from 'es-toolkit'
import { closest } from '../../../document/nodes.ts'
import { compileSelector } from '../../../document/select.ts'
import { compileTexts } from '../../../extract/fields/rule.ts'
import { isStruckOut, namesFormerPrice } from '../../../extract/former-price.ts'
import { getScopeNode, type Scope } from '../../../extract/records/scope.ts'
import { hasCurrency } from '../../dom/split-prices.ts'
import { keepDigits } from '../../schema/amounts.ts'
import type { DraftColumn } from './column.ts'

interface PriceColumn {
  column: DraftColumn
  /** The digits in each record; '' for a gap. */
  amounts: string[]
}

function readPrices(column: DraftColumn, scopes: Scope[]): PriceColumn[] {
  const read = compileTexts(column.rule)
  const texts = scopes.map((scope) => read(scope)[0] ?? '')
  const isMoney = !column.rule.list && texts.some(Boolean) && texts.filter(Boolean).every(hasCurrency)
  return isMoney ? [{ column, amounts: texts.map(keepDigits) }] : []
}

function isStruck({ column: { rule } }: PriceColumn, scopes: Scope[]): boolean {
  if (!rule.css) return false
  const selector = compileSelector(rule.css)
  const elements = scopes.flatMap((scope) => selector.first(getScopeNode(scope)) ?? [])
  return elements.length > 0 && elements.every((element) => closest(element, isStruckOut))
}

/** Names a struck-out price as a former one, and makes one column of the prices with a sale and without. */
export function joinSalePrices(columns: DraftColumn[], scopes: Scope[]): DraftColumn[] {
  const prices = columns.flatMap((column) => readPrices(column, scopes))
  const former = prices.find((each) => isStruck(each, scopes))
  if (!former) return columns
  // Shops repeat both prices in words for screen readers.
  const distinct = uniqBy([former, ...prices], ({ amounts }) => amounts.join())
  const findFilled = (onSale: boolean): DraftColumn | undefined =>
    distinct.find(
      ({ column, amounts }) =>
        column !== former.column &&
        !/sav|discount/i.test(`${column.name} ${column.label}`) &&
        amounts.every((amount, at) => (amount !== '') === ((former.amounts[at] !== '') === onSale)),
    )?.column
  const [sale, usual] = [findFilled(true), findFilled(false)]
  const dropped = prices.filter((each) => !distinct.includes(each)).map(({ column }) => column)
  return columns.flatMap((column): DraftColumn[] => {
    if (column === former.column)
      return [namesFormerPrice(column.name ?? '') ? column : { ...column, name: 'oldPrice' }]
    if (column === sale && usual) return [{ rule: sale.rule, alternatives: [usual.rule], name: 'price' }]
    return dropped.includes(column) || (column === usual && sale) ? [] : [column]
  })
}
