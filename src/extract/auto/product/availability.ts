// Whether a product can be bought, by its button, the notices near it, and what the markup states.
import { inRange, minBy } from 'es-toolkit'
import type { ItemPage } from '../page/item-page.ts'
import type { Box } from '../page/layout.ts'
import type { Availability } from './offer.ts'
import { BUY, BUY_NAMES, IN_STOCK, NOT_THE_PRODUCT, OUT_OF_STOCK, STOCK_LABEL } from './words.ts'

const MAX_NOTICE_LENGTH = 140
const MAX_CAPTION_TEXTS = 4
const MAX_CAPTION_LENGTH = 20
/** How many texts after or before the heading, the price or the button a notice may stand. */
const REACH = { after: 35, before: 8 }
const NAMES_VARIANT = /\b(?:swatch\w*|sizes?|variants?|variation|options?|colou?rs?|tooltip|pickup)\b/

export interface BuyButton {
  box: Box
  isEnabled: boolean
}

function isControl({ tag, element: { attribs } }: Box): boolean {
  if (tag === 'input') return /^(?:submit|button|image)$/i.test(attribs.type ?? '')
  return (
    tag === 'button' || tag === 'a' || attribs.role === 'button' || /btn|button/i.test(attribs.class ?? '')
  )
}

/** Scripts make a button of any element. */
const hasOwnCaption = ({ tag, textCount, children }: Box): boolean =>
  (tag === 'div' || tag === 'span') && textCount === 1 && children.length === 0

function isDisabled({ element: { attribs } }: Box): boolean {
  return (
    attribs.disabled !== undefined ||
    attribs['aria-disabled'] === 'true' ||
    /(?:^|[\s_-])disabled(?:\s|$)/.test(attribs.class ?? '')
  )
}

function readButton(box: Box, page: ItemPage): BuyButton | undefined {
  const isReal = isControl(box)
  if (!isReal && !hasOwnCaption(box)) return undefined
  // A review links to the shop that sells the thing.
  if (box.listWrappers(box.textCount).some(({ element }) => page.leadsToOtherSite(element.attribs.href)))
    return undefined
  const { texts, boxes } = page.layout
  const shown = texts.slice(box.textStart, box.textEnd).filter((text) => page.getRegion(text.box) === 'own')
  const caption = shown.map(({ text }) => text).join(' ') || (box.element.attribs['aria-label'] ?? '')
  if (caption.length > (isReal ? MAX_NOTICE_LENGTH : MAX_CAPTION_LENGTH)) return undefined
  const saysBuy = BUY.test(caption)
  if (!saysBuy && !(isReal && BUY_NAMES.test(box.names))) return undefined
  const isOff = [...boxes.slice(box.index, box.end), ...box.listWrappers(box.textCount)].some(isDisabled)
  return { box, isEnabled: !isOff && (saysBuy || !OUT_OF_STOCK.test(caption)) }
}

/** The one nearest to the heading. */
export function findBuyButton(page: ItemPage): BuyButton | undefined {
  const buttons = page.layout.boxes
    .filter((box) => box.textCount <= MAX_CAPTION_TEXTS && page.getRegion(box) === 'own')
    .flatMap((box) => readButton(box, page) ?? [])
  return minBy(buttons, ({ box }) => Math.abs(page.getDistance(box)))
}

export interface StockNotice {
  availability: Availability
  /** It follows a label such as "Availability". */
  isLabelled: boolean
}

/** The first notice near the heading, the price or the button, but for those about one size, one store or one way of delivery. */
export function readStockNotice(
  page: ItemPage,
  button: BuyButton | undefined,
  price: Box | undefined,
): StockNotice | undefined {
  const anchors = [page.heading, price, button?.isEnabled ? undefined : button?.box].filter(
    (box) => box !== undefined,
  )
  const isNear = (box: Box): boolean =>
    anchors.some((anchor) => inRange(page.getDistance(box, anchor), -REACH.before, REACH.after))
  const notices = page.texts.flatMap(({ text, box }, index): StockNotice | [] => {
    if (text.length > MAX_NOTICE_LENGTH || !isNear(box) || text === page.name) return []
    const denial = text.split(/(?<=[.!]) /).find((sentence) => OUT_OF_STOCK.test(sentence))
    const isOut = denial !== undefined
    if (isOut ? NOT_THE_PRODUCT.test(denial) : !IN_STOCK.test(text)) return []
    // Themes keep a "Sold out" badge in every page, for a style sheet to hide.
    if (button?.isEnabled && /\bbadge\b/.test(box.names)) return []
    if (box.listWrappers(3).some(({ tag, names }) => tag === 'label' || NAMES_VARIANT.test(names))) return []
    const [label = ''] = (text.includes(':') ? text : (page.texts[index - 1]?.text ?? '')).split(':')
    if (!isOut && STOCK_LABEL.test(text) && /^\S+ ?:$/.test(text)) return []
    return {
      availability: isOut ? 'OutOfStock' : 'InStock',
      isLabelled: !label.includes(' ') && STOCK_LABEL.test(label),
    }
  })
  // Of two messages in the markup, a style sheet shows the one that fits the button.
  return (
    (button?.isEnabled ? notices.find(({ availability }) => availability === 'InStock') : undefined) ??
    notices[0]
  )
}

interface StockEvidence {
  notice: StockNotice | undefined
  button: BuyButton | undefined
  marked: Availability | undefined
  inState(): Availability | undefined
  hasPrice: boolean
}

/** A notice and a button that agree beat the markup, which is often cached or fixed in the theme. */
export function chooseAvailability(page: ItemPage, evidence: StockEvidence): Availability | undefined {
  const { notice, button, marked, inState, hasPrice } = evidence
  const canBuy = button?.isEnabled ?? false
  const shown = notice?.availability
  if (shown === (canBuy ? 'InStock' : 'OutOfStock')) return shown
  if (marked) return marked
  if (shown === 'OutOfStock') return notice?.isLabelled ? shown : inState()
  if (shown || canBuy) return 'InStock'
  // A classified ad has no cart. It is on offer if it has a price, and some way to respond.
  const canRespond = page.layout.boxes.some(
    (box) => box.tag === 'button' && page.getRegion(box) === 'own' && !isDisabled(box),
  )
  return inState() ?? (hasPrice && canRespond && !button ? 'InStock' : undefined)
}
