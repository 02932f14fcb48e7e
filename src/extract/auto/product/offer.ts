// What a page states for programs about the product on sale: in schema.org markup, meta tags or its scripts' state.
import { difference, minBy } from 'es-toolkit'
import { findAmounts } from '../../../types/parse/amounts.ts'
import type { ItemPage } from '../page/item-page.ts'
import { type Item, toLocalName } from '../page/items.ts'
import { getMember, getText, type StateObject } from '../page/state.ts'

export type Availability = 'InStock' | 'OutOfStock'

export interface Offer {
  /** The readings of its price: `1.299` has two, and so has an integer that may be in cents. */
  prices: number[]
  /** The price is only the lowest of several. */
  isRange?: boolean
  currency?: string
  availability?: Availability
  sku?: string
  gtin?: string
  /** What a URL has where it selects this variant. */
  id?: string
  url?: string
  /** The page's URL asks for this variant. */
  isSelected?: boolean
  /** If it does: the prices that only the other variants have. */
  otherPrices?: number[]
}

export const GTIN_KEYS = [
  'gtin',
  'gtin13',
  'gtin12',
  'gtin14',
  'gtin8',
  'ean',
  'ean13',
  'upc',
  'isbn',
  'barcode',
]
const PRICE_KEYS = [
  'saleprice',
  'specialprice',
  'finalprice',
  'currentprice',
  'sellingprice',
  'offerprice',
  'discountedprice',
  'price',
  'productprice',
  'prices',
  'pricing',
  'priceinfo',
  'pricerange',
]
const AMOUNT_KEYS = [
  'current',
  'sale',
  'sales',
  'final',
  'now',
  ...PRICE_KEYS,
  'minvariantprice',
  'minimumprice',
  'gross',
  'amount',
  'value',
]
const CURRENCY_KEYS = ['currency', 'currencycode', 'pricecurrency', 'currencyiso']
const STOCK_KEYS = [
  'available',
  'isavailable',
  'instock',
  'isinstock',
  'availableforsale',
  'availability',
  'stockstatus',
  'stock',
]

function parseAvailability(stated: unknown): Availability | undefined {
  if (typeof stated === 'number') return stated > 0 ? 'InStock' : 'OutOfStock'
  const word = toLocalName(String(stated)).replace(/[^a-z]/g, '')
  if (/^(?:outofstock|soldout|discontinued|oos|unavailable|notavailable|false)$/.test(word))
    return 'OutOfStock'
  return /^(?:instock|limitedavailability|onlineonly|instoreonly|preorder|presale|backorder|madetoorder|available|availablefororder|lowstock|true)$/.test(
    word,
  )
    ? 'InStock'
    : undefined
}

/** The standard asks for a decimal point and nothing else, but shops also write a price as they show it. */
function readPrice(stated: unknown): number[] {
  if (typeof stated !== 'string') return typeof stated === 'number' && stated > 0 ? [stated] : []
  const readings = (/\d,\d{3}/.test(stated) ? ['en'] : ['en', 'de']).map(
    (locale) => findAmounts(stated, locale)[0]?.value,
  )
  return [...new Set(readings)].filter((value): value is number => typeof value === 'number' && value > 0)
}

function readOffer(offer: Item, product: Item): Offer {
  const specification = offer
    .items('pricespecification')
    .find(
      (item) =>
        !/list|strikethrough|msrp|srp/i.test(item.text('pricetype') ?? '') &&
        !item.properties.has('validformembertier') &&
        !item.properties.has('referencequantity'),
    )
  const variant = offer.items('itemoffered')[0]
  const findText = (...names: string[]): string | undefined =>
    [variant, product, offer].map((item) => item?.text(...names)).find(Boolean)
  return {
    prices: readPrice(offer.scalar('price') ?? specification?.scalar('price') ?? offer.scalar('lowprice')),
    isRange: offer.is(/^aggregateoffer$/),
    currency: offer.text('pricecurrency') ?? specification?.text('pricecurrency'),
    availability: parseAvailability(offer.text('availability')),
    sku: (product.items('offers').length > 1 ? offer.text('sku') : undefined) ?? findText('sku'),
    gtin: offer.text(...GTIN_KEYS) ?? findText(...GTIN_KEYS),
    url: offer.text('url') ?? product.text('url'),
  }
}

function listOffers(product: Item): Offer[] {
  const holder = product.owner?.property === 'itemoffered' ? [product.owner.item] : []
  const offers = [...product.items('offers'), ...holder].flatMap((offer) => {
    const inner = offer.items('offers').filter((item) => item.properties.has('price'))
    return inner.length > 0 ? inner : [offer]
  })
  const isNew = (offer: Item): boolean => !/used|refurbished|damaged/i.test(offer.text('itemcondition') ?? '')
  const preferred = offers.some(isNew) ? offers.filter(isNew) : offers
  return (preferred.length > 0 ? preferred : [product]).map((offer) => readOffer(offer, product))
}

/** One list of variants for each description of the product, the most trusted first. */
export function readMarkedOffers(page: ItemPage): Offer[][] {
  const inItems = page.items.map((product) => {
    const variants = product
      .items('hasvariant')
      .flatMap(listOffers)
      .filter(({ prices }) => prices.length > 0)
    return variants.length > 0 ? variants : listOffers(product)
  })
  const inMeta: Offer = {
    prices: readPrice(
      page.getMeta(
        'product:sale_price:amount',
        'product:price:amount',
        'og:price:amount',
        'og:product:price:amount',
        'product:price',
      ),
    ),
    currency: page.getMeta('product:price:currency', 'og:price:currency', 'og:product:price:currency'),
    availability: parseAvailability(page.getMeta('product:availability', 'og:availability')),
    sku: page.getMeta('product:retailer_item_id', 'product:sku', 'product:retailer_part_no'),
    gtin: page.getMeta('product:ean', 'product:upc', 'product:gtin', 'og:upc', 'product:isbn'),
  }
  // Microdata of an offer often stands outside that of its product, or without one.
  const loose = page.allItems.filter(
    (item) =>
      item.is(/^offer$/) && !item.owner && item.element && !page.isAboutOthers(page.findBox(item.element)),
  )
  // Some shops describe each size as a product of its own.
  const areVariants = new Set(page.items.flatMap((item) => item.text('sku') ?? [])).size > 1
  return [
    ...(areVariants ? [inItems.flat()] : inItems),
    ...(loose.length === 1 ? loose.map((offer) => [readOffer(offer, offer)]) : []),
    [inMeta],
  ]
}

function readStateOffer(object: unknown): Offer {
  const holders = [object]
  let price = getMember(object, PRICE_KEYS)
  for (; typeof price === 'object'; price = getMember(price, AMOUNT_KEYS)) holders.push(price)
  const cents = holders
    .map((holder) => getMember(holder, ['centamount', 'pricecents', 'priceincents', 'cents']))
    .find(Boolean)
  // Storefronts that have this key count in cents.
  const isInCents = Object.hasOwn(object as object, 'compare_at_price') && Number.isInteger(price)
  const inCents = Number(cents ?? (isInCents ? price : Number.NaN)) / 100
  const mayBeCents = typeof price === 'number' && Number.isInteger(price) && price >= 1000
  const isSoldOut = getMember(object, ['soldout', 'issoldout', 'outofstock', 'isoutofstock'])
  return {
    prices: inCents > 0 ? [inCents] : [...readPrice(price), ...(mayBeCents ? [Number(price) / 100] : [])],
    currency: getText(holders, CURRENCY_KEYS),
    availability: parseAvailability(
      typeof isSoldOut === 'boolean' ? !isSoldOut : getMember(object, STOCK_KEYS),
    ),
    sku: getText(
      [object],
      ['sku', 'skucode', 'productsku', 'articlenumber', 'itemnumber', 'productcode', 'itemid'],
    ),
    gtin: getText([object], GTIN_KEYS),
    id: getText([object], ['id']),
  }
}

export function readStateOffers(objects: StateObject[]): Offer[][] {
  return objects.flatMap((object) => {
    const variants = getMember(object, ['variants'])
    const listed = Array.isArray(variants)
      ? variants.filter((variant) => variant && typeof variant === 'object')
      : []
    return [listed.map(readStateOffer), [readStateOffer(object)]]
  })
}

function isSelected({ url, id, sku }: Offer, page: ItemPage): boolean {
  const asked = [...(page.url?.searchParams ?? [])]
  const own = [...(page.parseUrl(url)?.searchParams ?? [])]
  if (own.length > 0 && own.every(([name, value]) => page.url?.searchParams.get(name) === value)) return true
  return asked.some(([, value]) => value === id || value === sku)
}

/**
 * The variant that the URL selects, or that the page shows by its code or its price; or else the cheapest in stock.
 * Unless one is selected, the product is in stock if any variant is.
 */
export function chooseVariant(
  variants: Offer[],
  page: ItemPage,
  shown: { price?: number; sku?: string },
): Offer | undefined {
  if (variants.length < 2) return variants[0]
  const [asked, second] = variants.filter((offer) => isSelected(offer, page))
  if (asked && !second)
    return {
      ...asked,
      isSelected: true,
      otherPrices: difference(
        variants.flatMap(({ prices }) => prices),
        asked.prices,
      ),
    }
  const tests = [
    ({ url }: Offer): boolean => url !== undefined && !page.leadsElsewhere(url) && !url.includes('?'),
    ({ sku }: Offer): boolean => sku !== undefined && sku === shown.sku,
  ]
  const own = tests.map((test) => variants.filter(test)).find(({ length }) => length === 1)
  if (own) return own[0]
  const narrow = (offers: Offer[], test: (offer: Offer) => boolean): Offer[] =>
    offers.some(test) ? offers.filter(test) : offers
  const isInStock = ({ availability }: Offer): boolean => availability === 'InStock'
  const likely = narrow(
    narrow(variants, ({ prices }) => prices.includes(shown.price as number)),
    isInStock,
  )
  const chosen = minBy(likely, ({ prices }) => prices[0] ?? Number.MAX_VALUE) as Offer
  return variants.some(isInStock) ? { ...chosen, availability: 'InStock' } : chosen
}
