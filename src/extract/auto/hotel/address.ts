// A hotel's postal address: from its markup, or as the page shows it.
import { compileSelector } from '../../../document/select.ts'
import { visibleLines } from '../../../document/text.ts'
import { memoizeByLocale } from '../../../types/parse/text.ts'
import { anyOf } from '../../phrases.ts'
import type { ItemPage } from '../page/item-page.ts'
import { compileLabels, findLabelled } from '../page/labelled.ts'
import { type Box, readBoxText } from '../page/layout.ts'
import { getMember, getText, type StateObject } from '../page/state.ts'

export interface Address {
  address?: string
  city?: string
  country?: string
}

const HTML = compileSelector('html')
const MAX_LENGTH = 160
const MAX_TEXTS = 10
const MIN_LISTED = 3
/** How many texts from the heading an address with no label may stand. */
const REACH = 12
const LABEL = compileLabels(
  '(?:address|adresse|anschrift|dirección|indirizzo|endereço|morada|adres|адрес|địa chỉ|地址|住所|所在地|주소)(?= ?[:：]|$)',
)
const NAMES_ADDRESS = /\b(?:addr(?:ess)?|adresse|adr|direccion|indirizzo)\b/
const STREET = anyOf(String.raw`
  \b(?:street|st|road|rd|avenue|ave|boulevard|blvd|lane|drive|square|way|rue|quai|place|via|viale|piazza|corso|calle|carrer|avenida|paseo|plaza|rua|praça|jalan|ul)\b
  (?:stra(?:ss|ß)e|str\.|weg|platz|gasse|allee|straat|gracht|gatan|gade|vej|katu) \d | улица | ул\. | проспект | đường | [路街道].{0,6}\d+号 | 丁目`)
const CONTACT = /^(?:tel|phone|fax|e-?mail)|@|^\+?[\d ()-]{9,}$|\bmap$/i
const POSTCODE =
  /\b(?:[A-Z]{1,2}-)?\d{3,6}(?:[- ]\d{2,4}| ?[A-Z]{2}\b)?|\b[A-Z]{1,2}\d[A-Z\d]? ?\d[A-Z]{2}\b|\b[A-Z]\d[A-Z] ?\d[A-Z]\d\b/g

const listCountryNames = memoizeByLocale((locale) => {
  const letters = [...'ABCDEFGHIJKLMNOPQRSTUVWXYZ']
  const names = ['en', locale].map(
    (language) => new Intl.DisplayNames(language, { type: 'region', fallback: 'none' }),
  )
  const all = letters.flatMap((first) =>
    letters.flatMap((second) => names.map((name) => name.of(first + second)?.toLowerCase())),
  )
  return new Set([...all, 'usa', 'uk', 'united states of america', 'turkey', 'czech republic'])
})

/** The city and the country of an address that is one line, where its form leaves no doubt. */
function splitAddress(address: string, page: ItemPage): Address {
  const parts = address.split(/\s*[,，]\s*/).slice(1)
  const language = /^[a-z]{2}\b/.exec(HTML.first(page.open.document)?.attribs.lang ?? '')?.[0]
  const country = listCountryNames(language).has(parts.at(-1)?.toLowerCase() ?? '') ? parts.pop() : undefined
  // A postcode may stand alone or with a state, as in `NY 10001`, and the city is then before it.
  const places = parts.map((part) =>
    part
      .replace(POSTCODE, '')
      .replace(/\b[A-Z]{2,3}\b|[()]/g, '')
      .trim(),
  )
  const withPostcode = places.findLast((place, index) => place && parts[index]?.match(POSTCODE))
  const city = withPostcode ?? places.findLast(Boolean)
  return { address, city: city && !/\d/.test(city) && !STREET.test(city) ? city : undefined, country }
}

function complete(stated: Address, page: ItemPage): Address {
  const { address, city, country } = stated
  const split = address ? splitAddress(address, page) : {}
  // Some sites put the street in the place of the city.
  const isStreet = city !== undefined && /\d/.test(city) && address?.startsWith(city)
  return { address, city: (isStreet ? undefined : city) ?? split.city, country: country ?? split.country }
}

export function readMarkedAddress(page: ItemPage): Address {
  const postal = page.items.flatMap((item) => [
    ...item.items('address'),
    ...item.items('location').flatMap((place) => place.items('address')),
    item,
  ])
  const find = (name: string): string | undefined => postal.map((item) => item.text(name)).find(Boolean)
  return complete(
    {
      address:
        find('streetaddress') ??
        page.items.map((item) => item.scalar('address')?.toString()).find(Boolean) ??
        page.getMeta('og:street-address', 'business:contact_data:street_address'),
      city: find('addresslocality') ?? page.getMeta('og:locality', 'business:contact_data:locality'),
      country:
        find('addresscountry') ?? page.getMeta('og:country-name', 'business:contact_data:country_name'),
    },
    page,
  )
}

export function readStateAddress(objects: StateObject[], page: ItemPage): Address {
  const holders = objects.flatMap((object) => {
    const location = getMember(object, ['location'])
    return [getMember(object, ['address']), getMember(location, ['address']), location, object]
  })
  const stated = {
    address: getText(holders, [
      'streetaddress',
      'street',
      'addressline',
      'addressline1',
      'line1',
      'fulladdress',
      'address',
    ]),
    city: getText(holders, ['city', 'cityname', 'locality']),
    country: getText(holders, ['country', 'countryname', 'countrycode']),
  }
  return complete(stated, page)
}

/** `boxes` are those that speak of the hotel. */
export function findShownAddress(page: ItemPage, boxes: Box[], name: string | undefined): Address {
  const readLines = ({ element }: Box): string =>
    visibleLines(element)
      .filter((line) => !CONTACT.test(line) && line !== name && LABEL.exec(line)?.[1] !== '')
      .map((line) => (LABEL.exec(line)?.[1] ?? line).replace(/,$| [-–—|·] .*\bmap\b.*/i, ''))
      .join(', ')
  const isBlockOfLines = (box: Box): boolean =>
    box.children.some(({ tag }) => tag === 'br') &&
    page.layout.texts[box.textStart]?.text === name &&
    STREET.test(readBoxText(page.layout, box))
  const named = boxes
    .filter(
      (box) =>
        box.textCount <= MAX_TEXTS &&
        (box.tag === 'address' ||
          isBlockOfLines(box) ||
          (NAMES_ADDRESS.test(box.names) && !/mail/.test(box.names))),
    )
    .map(readLines)
  // A list of hotels has an address for each.
  if (new Set(named.filter((text) => text.includes(','))).size >= MIN_LISTED) return {}
  const labelled = findLabelled(page, LABEL).map(({ value }) => value)
  const nearby = page.texts
    .filter(
      ({ text, box }) =>
        Math.abs(page.getDistance(box)) <= REACH &&
        text !== page.name &&
        STREET.test(text) &&
        /\d/.test(text) &&
        /,|[号丁]/.test(text) &&
        !/[.!?]$/.test(text),
    )
    .map(({ text }) => text)
  const address = [...named, ...labelled, ...nearby].find(
    (text) =>
      text.length <= MAX_LENGTH &&
      !text.includes('@') &&
      (/\d/.test(text) || STREET.test(text) || text.includes(',')),
  )
  return address ? splitAddress(address, page) : {}
}
