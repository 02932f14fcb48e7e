// Reads the hotel, or other place to stay, that a page is about.
import { once } from 'es-toolkit'
import type { OpenPage } from '../../open-page.ts'
import { anyOf } from '../../phrases.ts'
import { ItemPage } from '../page/item-page.ts'
import { compileLabels, findLabelled } from '../page/labelled.ts'
import { type Box, readBoxText } from '../page/layout.ts'
import { findStateObjects, getImage, getText } from '../page/state.ts'
import type { AutoValues } from '../types.ts'
import { findShownAddress, readMarkedAddress, readStateAddress } from './address.ts'
import { findLocation } from './location.ts'
import { findShownRating, findShownStars, toNumber } from './ratings.ts'

const HOTEL_TYPE =
  /^(?:hotel|lodgingbusiness|motel|hostel|resort|bedandbreakfast|campground|vacationrental|apartment|accommodation|house)$/
const HOTEL_OR_BUSINESS = new RegExp(`${HOTEL_TYPE.source}|^localbusiness$`)
const STATE = {
  mention: /address|latitude|"lat"/i,
  ownKey: /^(?:hotel|property|accommodation)_?(?:data|details?|info)?$/i,
}
const LODGING = anyOf(String.raw`
  h[oô]tel | hostel | hostal | \b(?:motel|inn|resort|lodge|guest ?house|b&b|suites|pension|gasthof|albergo|pousada|ryokan|studio|check-in|per night|(?:bed)?rooms|zimmer|chambres|habitaciones|camere)\b
  ap+art[ae]?ment | ferienwohnung | отель | гостиниц | khách sạn | โรงแรม | فندق | 酒店 | 宾馆 | 飯店 | ホテル | 旅館 | 호텔`)
const GREETING = /!$|^(?:\S+ )?(?:welcome|willkommen|bienven|benvenut|welkom|bem-vind)/i
const PHONE_LABEL = compileLabels(
  'tel | (?:tele)?phone | t[eé]l[eé](?:fono?|phone|fone) | tél | телефон | тел | 电话 | 電話 | 전화',
)
const PHONE = /^\+?\(?\d[\d ()./-]{5,20}\d/
const OTHER_TYPE = /^(?:restaurant|foodestablishment|store|jobposting|event|(?:news)?article|blogposting)$/
const MAX_TEXTS_SEARCHED = 60
const MIN_MENTIONS = 2

/** A hotel's own site greets its visitors in the heading, as in "Welcome to Hotel Aurora". */
function findName(page: ItemPage): string | undefined {
  const shown = page.name?.replace(/ ?[★⭐*]+$/u, '')
  const stated = page.getProperty('name') ?? page.titleName
  if (!shown || !stated?.includes(' ') || !LODGING.test(stated)) return shown
  return shown.endsWith(` ${stated}`) || GREETING.test(shown) ? stated : shown
}

/** The boxes that speak of the hotel. On its own site, the footer does too, while a booking site's gives the company's address. */
function listOwnBoxes(page: ItemPage, name: string | undefined): Box[] {
  const { layout } = page
  const footers = layout.boxes.filter(
    (box) => box.tag === 'footer' && name && readBoxText(layout, box).includes(name),
  )
  const own = layout.boxes.filter((box) => page.getRegion(box) === 'own')
  return own.concat(footers.flatMap(({ index, end }) => layout.boxes.slice(index, end)))
}

function findShownPhone(page: ItemPage, boxes: Box[]): string | undefined {
  const linked = boxes
    .filter(
      ({ element }) =>
        element.attribs.href?.startsWith('tel:') || /\b(?:phone|tel)\b/.test(element.attribs.class ?? ''),
    )
    .flatMap((box) => [
      readBoxText(page.layout, box).replace(/^[^\d+(]+/, ''),
      box.element.attribs.href?.slice('tel:'.length) ?? '',
    ])
  const own = new Set(boxes)
  const labelled = findLabelled(page, PHONE_LABEL, (box) => own.has(box)).map(({ value }) => value)
  return [...linked, ...labelled].map((text) => PHONE.exec(text)?.[0]).find(Boolean)
}

/** Restaurants and offices have addresses too, and restaurants stars. */
function isLodging(page: ItemPage, name: string | undefined, stars: number | undefined): boolean {
  if (page.allItems.some((item) => !item.owner && item.is(OTHER_TYPE))) return false
  const mentions = page.texts.filter(
    ({ text, box }) => Math.abs(page.getDistance(box)) < MAX_TEXTS_SEARCHED && LODGING.test(text),
  )
  return LODGING.test(`${name} ${page.titleName}`) || mentions.length >= (stars ? 1 : MIN_MENTIONS)
}

export function readHotel(open: OpenPage): AutoValues<'hotel'> | undefined {
  const page = new ItemPage(open, HOTEL_OR_BUSINESS)
  if (page.isErrorPage) return undefined
  const getState = once(() => findStateObjects(open, { ...STATE, name: page.name }))
  const name = findName(page) ?? getText(getState(), ['name', 'title', 'hotelname']) ?? page.titleName
  const boxes = listOwnBoxes(page, name)
  const marked = readMarkedAddress(page)
  const shown = marked.address ? {} : findShownAddress(page, boxes, name)
  const inState = marked.address || (shown.city && shown.country) ? {} : readStateAddress(getState(), page)
  const address = marked.address ?? shown.address ?? inState.address
  const stars =
    toNumber(
      page.items
        .map((item) => item.items('starrating')[0]?.text('ratingvalue') ?? item.text('starrating'))
        .find(Boolean),
      7,
    ) ??
    findShownStars(page) ??
    toNumber(getText(getState(), ['stars', 'starrating', 'hotelclass']), 7)

  if (!page.items.some((item) => item.is(HOTEL_TYPE)) && !(address && isLodging(page, name, stars)))
    return undefined
  const rated = page.items.flatMap((item) => item.items('aggregaterating'))
  return {
    name,
    address,
    city: marked.city ?? inState.city ?? shown.city,
    country: marked.country ?? inState.country ?? shown.country,
    location: findLocation(page, boxes, getState),
    stars,
    rating:
      toNumber(rated[0]?.text('ratingvalue'), 100) ??
      findShownRating(page) ??
      toNumber(getText(getState(), ['reviewscore', 'guestrating', 'rating']), 100),
    phone:
      page.getProperty('telephone') ??
      findShownPhone(page, boxes) ??
      getText(getState(), ['phone', 'telephone', 'phonenumber']),
    image: page.findImage() ?? getImage(getState()),
  }
}
