import Big from 'big.js'

/** On `day`, one `base` was worth `rate` of `quote`. */
export interface RateQuote {
  day: string
  base: string
  quote: string
  rate: number
}

/** A fraction, so that an inverse or cross rate is not rounded. */
export interface Rate {
  times: Big
  over: Big
  /** Of a cross rate, that of its oldest part. Empty from a currency to itself. */
  day: string
}

/** Converted amounts are rounded to so many decimal places, half up. */
export const CONVERTED_DECIMALS = 6
const MAX_STEPS = 3
/** A longer way between two currencies is taken only if the shorter is out of date by more than this. */
const STALE_MS = 7 * 86_400_000
const LATEST = '9999-12-31'
const MAX_CACHED_TABLES = 500

export function applyRate(amount: number, { times, over }: Rate): number {
  return times.times(amount).div(over).round(CONVERTED_DECIMALS).toNumber()
}

/** The last of these, which are in the order of their days, that is not after `day`. */
function findOnOrBefore(quotes: RateQuote[], day: string): RateQuote | undefined {
  let [low, high] = [0, quotes.length]
  while (low < high) {
    const middle = (low + high) >> 1
    if ((quotes[middle] as RateQuote).day <= day) low = middle + 1
    else high = middle
  }
  return quotes[low - 1]
}

export class ExchangeRates {
  /** By one currency and then the other, in either direction. */
  readonly #pairs = new Map<string, Map<string, RateQuote[]>>()
  readonly #tables = new Map<string, Map<string, Rate>>()

  /** Of several quotes for one pair and day, the first counts. */
  constructor(quotes: RateQuote[]) {
    for (const quote of quotes.toSorted((a, b) => Number(a.day > b.day) - Number(a.day < b.day))) {
      for (const [one, other] of [
        [quote.base, quote.quote],
        [quote.quote, quote.base],
      ] as const) {
        const partners = this.#pairs.get(one) ?? new Map<string, RateQuote[]>()
        const known = partners.get(other) ?? []
        if (known.at(-1)?.day !== quote.day) known.push(quote)
        this.#pairs.set(one, partners.set(other, known))
      }
    }
  }

  /** By currency, its last rate into `target` on or before a day. Without a day, its latest. */
  into(target: string, day = LATEST): ReadonlyMap<string, Rate> {
    const key = `${target} ${day}`
    const table = this.#tables.get(key) ?? this.#findRates(target, day)
    if (this.#tables.size >= MAX_CACHED_TABLES) this.#tables.clear()
    this.#tables.set(key, table)
    return table
  }

  /** Null where there is no rate. */
  convert(amount: number, from: string | null, to: string, day?: string): number | null {
    const rate = this.into(to, day).get(from ?? '')
    return rate ? applyRate(amount, rate) : null
  }

  #findRates(target: string, day: string): Map<string, Rate> {
    const rates = new Map<string, Rate>([[target, { times: Big(1), over: Big(1), day: '' }]])
    let reached = new Map(rates)
    for (let step = 0; step < MAX_STEPS; step++) {
      const next = new Map<string, Rate>()
      for (const [via, onward] of reached) {
        for (const [currency, quotes] of this.#pairs.get(via) ?? []) {
          const quote = findOnOrBefore(quotes, day)
          if (!quote || currency === target) continue
          const oldest = onward.day && onward.day < quote.day ? onward.day : quote.day
          const shorter = rates.get(currency)
          if (shorter && Date.parse(oldest) - Date.parse(shorter.day) <= STALE_MS) continue
          if (oldest <= (next.get(currency)?.day ?? '')) continue
          const side = quote.base === currency ? 'times' : 'over'
          next.set(currency, { ...onward, [side]: onward[side].times(quote.rate), day: oldest })
        }
      }
      for (const [currency, rate] of next) rates.set(currency, rate)
      reached = next
    }
    return rates
  }
}
