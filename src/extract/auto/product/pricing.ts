// Reconciles the price that a page shows with the offers that it states.
import { once } from 'es-toolkit'
import type { ItemPage } from '../page/item-page.ts'
import type { Box } from '../page/layout.ts'
import type { StateObject } from '../page/state.ts'
import { chooseCurrency } from './currency.ts'
import { chooseVariant, type Offer, readMarkedOffers, readStateOffers } from './offer.ts'
import { chooseShownPrice, findPriceCandidates, type PriceCandidate } from './shown-price.ts'

export interface Pricing {
  price: number | undefined
  candidates: PriceCandidate[]
  shown: PriceCandidate | undefined
  /** The most trusted offer that has a price. */
  offer: Offer | undefined
  /** The offers of the variant that the URL selects. */
  selected: Offer[]
  /** One offer from each description in the markup, and from each in the scripts. */
  marked: Offer[]
  inState(): Offer[]
}

const VARIANT_PARAMETER = /[?&](?:\w*(?:variant|sku)\w*|v|id)=/i

const isPriced = ({ prices }: Offer): boolean => prices.length > 0
const listPrices = (offers: Offer[][]): number[] => offers.flat().flatMap(({ prices }) => prices)

/** A price with two readings needs the page to tell which is meant, or a currency that has no cents. */
function readStatedPrice({ prices, currency }: Offer, page: ItemPage): number | undefined {
  if (prices.length < 2) return prices[0]
  const code = chooseCurrency(page, undefined, currency)
  const decimals =
    code &&
    new Intl.NumberFormat('en', { style: 'currency', currency: code }).resolvedOptions().maximumFractionDigits
  return decimals === 0 ? Math.max(...prices) : decimals === 3 ? prices[0] : undefined
}

export function readPricing(
  page: ItemPage,
  {
    button,
    shownSku,
    getState,
  }: { button: Box | undefined; shownSku: string | undefined; getState(): StateObject[] },
): Pricing {
  const getStateOffers = once(() => readStateOffers(getState()))
  const markedOffers = readMarkedOffers(page)
  const markedPrices = listPrices(markedOffers)
  const candidates = findPriceCandidates(page, button)
  const shown =
    chooseShownPrice(candidates, markedPrices, page) ??
    (markedPrices.length > 0 ? undefined : chooseShownPrice(candidates, listPrices(getStateOffers()), page))

  const choose = (offers: Offer[][]): Offer[] =>
    offers.flatMap((variants) => chooseVariant(variants, page, { price: shown?.value, sku: shownSku }) ?? [])
  const marked = choose(markedOffers)
  const inState = once(() => choose(getStateOffers()))
  const maySelect = VARIANT_PARAMETER.test(page.url?.search ?? '')
  const selected = [...marked, ...(maySelect ? inState() : [])].filter(({ isSelected }) => isSelected)
  const offer =
    selected.find(isPriced) ?? marked.find(isPriced) ?? (shown ? undefined : inState().find(isPriced))

  // Until a script has run, a page may show another variant than the one that its URL selects.
  const price =
    shown && !offer?.otherPrices?.includes(shown.value) ? shown.value : offer && readStatedPrice(offer, page)
  return { price, candidates, shown, offer, selected, marked, inState }
}
