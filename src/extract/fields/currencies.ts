import { visibleText } from '../../document/text.ts'
import { compileValueParser } from '../../types/index.ts'
import type { OpenPage } from '../open-page.ts'
import { SOLD_OUT } from '../phrases.ts'
import type { Scope } from '../records/scope.ts'
import type { RawValue } from './machine-value.ts'

/** Only a page's first amounts are checked for their currency, to keep extraction fast. */
const SAMPLED_AMOUNTS = 5
const MAX_CACHED_SYMBOLS = 1000
const BARE_NUMBER = /^[\d.,]*$/

type Samples = Map<string, (string | undefined)[]>

const createSamples = (): Samples => new Map()
const getSamples = (open: OpenPage): Samples => open.memo(createSamples, createSamples)

/** Notes the currency that stands beside a field's numbers, so that a crawl can tell when it changes. */
export function compileCurrencySampler(
  field: string,
  locale: string | undefined,
): (open: OpenPage, raw: RawValue | undefined) => void {
  const readCurrency = compileValueParser({ type: 'currency', locale })
  const known = new Map<string, string | undefined>()
  const findCurrency = (text: string): string | undefined => {
    const pattern = text.replace(/\d[\d.,]*/g, '1')
    if (!known.has(pattern)) {
      if (known.size > MAX_CACHED_SYMBOLS) known.clear()
      const code = readCurrency(pattern, '')
      known.set(pattern, typeof code === 'string' ? code : /\p{Sc}|\b(?:kr|Rs)\b/u.exec(pattern)?.[0])
    }
    return known.get(pattern)
  }
  return (open, raw) => {
    if (typeof raw !== 'string' || BARE_NUMBER.test(raw)) return
    const samples = getSamples(open)
    const found = samples.get(field) ?? []
    if (found.length === 0) samples.set(field, found)
    if (found.length < SAMPLED_AMOUNTS) found.push(findCurrency(raw))
  }
}

/** The currency may stand apart from the amount, elsewhere in its row. A page's first row tells it. */
export function compileRowSampler(field: string, locale: string | undefined): (scope: Scope) => void {
  const sample = compileCurrencySampler(field, locale)
  return ({ open, node, json }) => {
    if (getSamples(open).has(field)) return
    const members = json?.value && typeof json.value === 'object' ? Object.entries(json.value) : []
    const sign = node
      ? /\p{Sc}/u.exec(visibleText(node))?.[0]
      : members.find(([name]) => /^currency/i.test(name))?.[1]
    getSamples(open).set(field, [])
    if (typeof sign === 'string') sample(open, `${sign} 1`)
  }
}

export const MISSED_AMOUNT = 'The row shows an amount of money, but the selector finds none'

/** Whether a row shows a price. If it gave no number at all, the selector has missed it. */
export function showsAmount({ node }: Scope): boolean {
  const text = node ? visibleText(node) : ''
  return /\p{Sc} ?\d|\d ?\p{Sc}/u.test(text) && !SOLD_OUT.test(text)
}

export function listCurrencies(open: OpenPage): Record<string, string[]> | undefined {
  const entries = [...getSamples(open)]
    .map(([field, found]) => [field, [...new Set(found)].filter((code) => code !== undefined)] as const)
    .filter(([, codes]) => codes.length > 0)
  return entries.length > 0 ? Object.fromEntries(entries) : undefined
}
