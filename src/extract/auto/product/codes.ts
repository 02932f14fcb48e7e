// The codes of a product: the shop's own (SKU), and the barcode's (GTIN).
import type { ItemPage } from '../page/item-page.ts'
import { findLabelled } from '../page/labelled.ts'
import { readBoxText } from '../page/layout.ts'
import { GTIN_LABEL, SKU_LABEL } from './words.ts'

const CODE = /^(?:[\p{L}\d][\p{L}\d._/-]*|\d{2,4}(?: \d{2,4})+)(?=$| ?[|,;)•·] ?| \D)/u
const NAMES_SKU = /\b(?:sku|(?:product|item|article) (?:code|number|ref)|reference)\b/
const MAX_CODE_LENGTH = 50
const SKU_ATTRIBUTES = ['data-sku', 'data-product-sku', 'data-product_sku', 'data-product-code']
const ID_ATTRIBUTES = ['data-product-id', 'data-productid', 'data-product_id', 'data-pid', 'data-item-id']
const ID_INPUT = /^(?:product_?(?:id|code)?|id_product|sku|asin|pid|item_?id|add-to-cart)$/i
const ID_IN_URL = /(?<![a-z\d])(?:[a-z]{0,3}(\d{5,})|((?=[A-Z]*\d)[A-Z\d]{8,}))(?![a-zA-Z\d])/g

/** Markup may hold the label too, as in `sku:123`, or a word for "none". */
export function cleanCode(code: string | undefined): string | undefined {
  const bare = code?.replace(/^(?:sku|id|isbn|upc|mpn)\s*[:#]\s*/i, '')
  const rest = bare && SKU_LABEL.exec(bare)
  const value = rest && rest.index === 0 && rest[1] ? rest[1] : bare
  return value && value.length <= MAX_CODE_LENGTH && !/^(?:n\/?a|null|none|undefined|0|-+)$/i.test(value)
    ? value
    : undefined
}

function readCode(text: string): string | undefined {
  const code = CODE.exec(text)?.[0].replace(/\.$/, '')
  return code && code.length >= 2 && (/\d/.test(code) || /^[A-Z]+(?:-[A-Z]+)+$/.test(code))
    ? cleanCode(code)
    : undefined
}

/** The code that the page shows with a label, or in an element that is named for it. */
export function findShownSku(page: ItemPage): string | undefined {
  const labelled = findLabelled(page, SKU_LABEL)
    .map(({ value }) => readCode(value))
    .find(Boolean)
  if (labelled) return labelled
  const named = page.texts.filter(
    ({ text, box }) =>
      !text.includes(' ') &&
      /\d/.test(text) &&
      NAMES_SKU.test(box.names) &&
      !/price|size|name/.test(box.names),
  )
  return named.map(({ box }) => readCode(readBoxText(page.layout, box))).find(Boolean)
}

function findInAttributes(page: ItemPage, attributes: string[], input?: RegExp): string | undefined {
  const values = new Set<string>()
  for (const box of page.layout.boxes) {
    const { attribs } = box.element
    const isIdInput = box.tag === 'input' && input?.test(attribs.name ?? '')
    const value = isIdInput ? attribs.value : attributes.map((name) => attribs[name]).find(Boolean)
    if (value && !page.isAboutOthers(box) && readCode(value) === value) values.add(value)
  }
  return values.size === 1
    ? [...values][0]
    : [...values].find((value) => value.length > 4 && page.url?.pathname.includes(value))
}

export function findSkuInAttributes(page: ItemPage): string | undefined {
  return findInAttributes(page, SKU_ATTRIBUTES)
}

/** For a shop that gives no SKU: the id in its order form, or one in the URL that the page itself calls an id. */
export function findProductId(page: ItemPage): string | undefined {
  const { url, open } = page
  const inUrl = Array.from(
    url?.pathname.matchAll(ID_IN_URL) ?? [],
    ([, digits, code]) => (digits ?? code) as string,
  )
  const isCalledId = (id: string): boolean =>
    new RegExp(String.raw`(?:id|sku|asin|code|number|no|srl)\W{1,12}(?:value=\W)?${id}\b`, 'i').test(
      open.page.text,
    )
  return inUrl.findLast(isCalledId) ?? findInAttributes(page, ID_ATTRIBUTES, ID_INPUT)
}

/** The digits of a GTIN, if its check digit is right. */
export function parseGtin(text: string | undefined): string | undefined {
  const digits = /^\d[\d -]*/.exec(text ?? '')?.[0].replace(/\D/g, '') ?? ''
  const sum = [...digits]
    .reverse()
    .reduce((total, digit, index) => total + Number(digit) * (index % 2 ? 3 : 1), 0)
  return /^(?:\d{8}|\d{12,14})$/.test(digits) && sum > 0 && sum % 10 === 0 ? digits : undefined
}

export function findShownGtin(page: ItemPage): string | undefined {
  return findLabelled(page, GTIN_LABEL)
    .map(({ value }) => parseGtin(value))
    .find(Boolean)
}
