import type { OpenPage } from '../open-page.ts'
import { compileValueReader } from '../values/index.ts'
import type { Raw } from './machine-value.ts'

/** A page's first amounts tell its currencies. */
const SAMPLED_AMOUNTS = 5
const MAX_REMEMBERED_SIGNS = 1000

type Samples = Map<string, (string | undefined)[]>

const samplesIn = (open: OpenPage): Samples => open.once(samplesIn, () => new Map())

/** Notes the currency that stands beside a field's numbers, so that a crawl can tell when it changes. */
export function compileCurrencySampler(
  field: string,
  locale: string | undefined,
): (open: OpenPage, raw: Raw | undefined) => void {
  const readCurrency = compileValueReader({ type: 'currency', locale })
  const known = new Map<string, string | undefined>()
  const findCurrency = (text: string): string | undefined => {
    const pattern = text.replace(/\d[\d.,]*/g, '1')
    if (!known.has(pattern)) {
      if (known.size > MAX_REMEMBERED_SIGNS) known.clear()
      const code = readCurrency(pattern, '')
      known.set(pattern, typeof code === 'string' ? code : /\p{Sc}/u.exec(pattern)?.[0])
    }
    return known.get(pattern)
  }
  return (open, raw) => {
    if (typeof raw !== 'string') return
    const samples = samplesIn(open)
    const found = samples.get(field) ?? []
    if (found.length < SAMPLED_AMOUNTS) samples.set(field, [...found, findCurrency(raw)])
  }
}

export function listCurrencies(open: OpenPage): Record<string, string[]> | undefined {
  const entries = [...samplesIn(open)]
    .map(([field, found]) => [field, [...new Set(found)].filter((code) => code !== undefined)] as const)
    .filter(([, codes]) => codes.length > 0)
  return entries.length > 0 ? Object.fromEntries(entries) : undefined
}
