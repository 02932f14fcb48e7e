// Tells the page of one product from a category, an article or a home page, which may all show prices.
import { uniqBy } from 'es-toolkit'
import type { ItemPage } from '../page/item-page.ts'
import type { Box } from '../page/layout.ts'
import type { Availability, Offer } from './offer.ts'
import type { PriceCandidate } from './shown-price.ts'

const MIN_LISTED_ITEMS = 3
const MAX_ROW_TEXTS = 20
/** A price that stands right under the heading, in a box that is named for it. */
const PROMINENT_SCORE = 5.5
const LIKELY_SCORE = 4.5
const AMOUNT = /\p{Sc}|\d[.,]\d\d\b|\d (?:[A-Z]{3}|kr|zł|Kč|lei|Ft|руб|грн)|\d[円元원]/u
const OTHER_PAGE_TYPE =
  /^(?:collectionpage|searchresultspage|(?:news)?article|blogposting|recipe|hotel|lodgingbusiness|jobposting)$/

const CART =
  /^(?:(?:your|my|shopping|ihr|mein|dein|votre|mon|tu|meu) )*(?:cart|basket|bag|checkout|warenkorb|panier|carrito|carrinho|carrello|корзина)\W*\d*\W*$/i

export interface ProductSigns {
  amounts: PriceCandidate[]
  shownPrice: PriceCandidate | undefined
  /** With a price, from the markup or the state of a script. */
  offer: Offer | undefined
  button: Box | undefined
  hasCode: boolean
  /** By a notice or by the markup. */
  availability: Availability | undefined
}

/** How many priced teasers lie between the heading and a position. */
function countTeasers(page: ItemPage, end: number): number {
  const start = page.heading?.index ?? 0
  return page.layout.texts.filter(
    ({ text, box }) =>
      box.index > start && box.index < end && page.getRegion(box) === 'card' && AMOUNT.test(text),
  ).length
}

/** Whether the first amount is in one of several rows of one make, each with its own price. */
function hasPricedRows({ amounts, shownPrice = amounts[0] }: ProductSigns, page: ItemPage): boolean {
  const describe = ({ tag, element }: Box): string => `${tag} ${element.attribs.class}`
  return (shownPrice?.box.listWrappers(MAX_ROW_TEXTS) ?? []).some((row) => {
    if (row.textCount < 2 || (page.heading && row.contains(page.heading))) return false
    // The rows of a table of prices by quantity have no picture, name or button.
    if (
      !page.layout.boxes.slice(row.index, row.end).some(({ tag }) => /^(?:img|h\d|a|button|input)$/.test(tag))
    )
      return false
    const rows =
      row.parent?.children.filter((other) => describe(other) === describe(row)).slice(0, MIN_LISTED_ITEMS) ??
      []
    const prices = rows.flatMap(
      (other) =>
        amounts.find(({ box, isPlain, isFormer }) => isPlain && !isFormer && other.contains(box)) ?? [],
    )
    return uniqBy(prices, ({ value }) => value).length >= MIN_LISTED_ITEMS
  })
}

export function isProductPage(page: ItemPage, signs: ProductSigns): boolean {
  const { amounts, shownPrice, offer, button, hasCode, availability } = signs
  const isMarked = page.items.length > 0
  if (isMarked && hasCode) return true
  const isDeclared = isMarked || /^(?:og:)?product(?:\.item)?$/.test(page.meta.get('og:type') ?? '')
  const isOtherType = page.allItems.some((item) => !item.owner && item.is(OTHER_PAGE_TYPE))
  if (!isDeclared && ((isOtherType && !button) || CART.test(page.shownName ?? ''))) return false
  if (offer && !offer.isRange && !isOtherType) return true
  if (!isDeclared && hasPricedRows(signs, page)) return false
  const support = [isDeclared, button, hasCode, availability].filter(Boolean).length
  const anchor = support > 0 ? (shownPrice?.box ?? button) : undefined
  // Categories carry the markup of a product too, with a range of prices, to get stars in search engines.
  if (!hasCode && countTeasers(page, anchor?.index ?? Infinity) >= MIN_LISTED_ITEMS) return false
  if (offer) return true
  if (!page.heading) return isMarked && support > 1
  const isOnlyPrice = amounts.length === 1 && !shownPrice?.before && !shownPrice?.after
  if (shownPrice) return support > 0 || isOnlyPrice || shownPrice.score >= PROMINENT_SCORE
  if (button && amounts.some(({ score }) => score >= LIKELY_SCORE)) return true
  return support > 1 && (isDeclared || hasCode || availability === 'OutOfStock')
}
