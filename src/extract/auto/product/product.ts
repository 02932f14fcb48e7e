// Reads the product that a page is about.
import { once } from 'es-toolkit'
import type { OpenPage } from '../../open-page.ts'
import { ItemPage } from '../page/item-page.ts'
import { findLabelled } from '../page/labelled.ts'
import { findStateObjects, getImage, getText } from '../page/state.ts'
import type { AutoValues } from '../types.ts'
import { chooseAvailability, findBuyButton, readStockNotice } from './availability.ts'
import {
  cleanCode,
  findProductId,
  findShownGtin,
  findShownSku,
  findSkuInAttributes,
  parseGtin,
} from './codes.ts'
import { chooseCurrency } from './currency.ts'
import { isProductPage } from './kind.ts'
import type { Offer } from './offer.ts'
import { readPricing } from './pricing.ts'
import { BRAND_LABEL } from './words.ts'

const PRODUCT_TYPE = /^(?:product(?:group|model)?|individualproduct|someproducts|vehicle|car|book)$/
const STATE = {
  mention: /price/i,
  ownKey: /^(?:(?:current|selected|initial)_?)?(?:product|item|pdp)_?(?:data|details?|info)?$/i,
}
const MAX_BRAND_LENGTH = 40
const BRAND_REACH = 8
const NAMES_BRAND = /\b(?:brand|vendor|manufacturer)\b/

const findFirst = <Key extends keyof Offer>(offers: Offer[], key: Key): Offer[Key] | undefined =>
  offers.find((offer) => offer[key])?.[key]

function findShownBrand(page: ItemPage): string | undefined {
  const labelled = findLabelled(page, BRAND_LABEL).map(({ value }) => value)
  const named = page.texts
    .filter(
      ({ box }) =>
        Math.abs(page.getDistance(box)) < BRAND_REACH &&
        box.listWrappers(1).some(({ names }) => NAMES_BRAND.test(names)),
    )
    .map(({ text }) => text.replace(/^by /i, ''))
  return [...labelled, ...named].find(
    (brand) => brand && brand.length <= MAX_BRAND_LENGTH && !/[:：]/.test(brand),
  )
}

/** The code that a reader sees is the one to quote, so it beats one that is only in the markup. */
function chooseSku(page: ItemPage, shown: string | undefined, offers: Offer[]): string | undefined {
  const offer = offers.find(({ sku }) => cleanCode(sku))
  const marked = cleanCode(offer?.sku)
  const isShownToo = marked !== undefined && page.texts.some(({ text }) => text.includes(marked))
  return isShownToo || offer?.isSelected ? marked : (shown ?? marked)
}

export function readProduct(open: OpenPage): AutoValues<'product'> | undefined {
  const page = new ItemPage(open, PRODUCT_TYPE)
  if (page.isErrorPage) return undefined
  // Scripts are costly to read, so they are asked only for what the rest of the page leaves open.
  const getState = once(() => findStateObjects(open, { ...STATE, name: page.name }))
  const button = findBuyButton(page)
  const shownSku = findShownSku(page)
  const { candidates, shown, offer, price, selected, marked, inState } = readPricing(page, {
    button: button?.box,
    shownSku,
    getState,
  })
  const offers = [...selected, ...marked]
  const sku = chooseSku(page, shownSku, offers) ?? cleanCode(page.getProperty('productid', 'productgroupid'))
  const notice = readStockNotice(page, button, shown?.box)
  const signs = {
    shownPrice: shown,
    amounts: candidates,
    offer,
    button: button?.box,
    hasCode: sku !== undefined,
    availability: notice?.availability ?? findFirst(marked, 'availability'),
  }
  if (!isProductPage(page, signs)) return undefined
  const availability =
    findFirst(selected, 'availability') ??
    chooseAvailability(page, {
      notice,
      button,
      marked: findFirst(marked, 'availability'),
      inState: () => findFirst(inState(), 'availability'),
      hasPrice: price !== undefined,
    })
  const noPrice = availability === 'OutOfStock' ? null : undefined
  return {
    name: page.name ?? getText(getState(), ['name', 'title', 'productname']) ?? page.titleName,
    price: price ?? noPrice,
    currency:
      price === undefined
        ? noPrice
        : chooseCurrency(page, shown?.written, offer?.currency ?? findFirst(marked, 'currency')),
    sku: sku ?? findSkuInAttributes(page) ?? cleanCode(findFirst(inState(), 'sku')) ?? findProductId(page),
    gtin:
      parseGtin(findFirst(offers, 'gtin')) ??
      findShownGtin(page) ??
      (page.items.length > 0 ? undefined : parseGtin(findFirst(inState(), 'gtin'))),
    brand:
      // A marked element may hold its label too.
      page.getProperty('brand', 'manufacturer')?.replace(/^.*: /, '') ??
      page.getMeta('product:brand', 'og:brand') ??
      findShownBrand(page) ??
      getText(getState(), ['brand', 'brandname', 'itembrand', 'vendor', 'manufacturer']),
    availability,
    image: page.findImage() ?? getImage(getState()),
  }
}
