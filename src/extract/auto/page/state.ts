// Finds the objects that describe a page's item among the data in its scripts and attributes.
import type { JSONValue } from 'json-p3'
import { compileSelector } from '../../../document/select.ts'
import { rawText } from '../../../document/text.ts'
import { isObject } from '../../../template/path.ts'
import { isFlightScript } from '../../json/next-flight.ts'
import { isJsonLd, PageJson } from '../../json/page-json.ts'
import { compileJsonPath } from '../../json/path.ts'
import { UnknownValue } from '../../json/references.ts'
import type { OpenPage } from '../../open-page.ts'
import { compareNames, listNameWords } from './names.ts'

export type StateObject = Record<string, unknown>

export interface StateQuery {
  /** The item's name on the page, if it shows one. */
  name: string | undefined
  /** A script that lacks this is not read. */
  mention: RegExp
  /** The key under which a page's state keeps its one item, such as `product`. */
  ownKey: RegExp
}

const SCRIPTS = compileSelector('script:not([src])')
const DATA_ATTRIBUTES = [
  'data-product',
  'data-product-json',
  'data-page',
  'data-props',
  'data-react-props',
  'data-state',
]
const HOLDERS = compileSelector(DATA_ATTRIBUTES.map((name) => `[${name}]`).join())
const ROOT = compileJsonPath('$')
const NAME_KEY = /^(?:product|item|display|hotel|property)?(?:name|title)$/
const OTHER_ITEMS =
  /related|recommend|similar|upsell|crosssell|impressions|recently|accessor|breadcrumb|cart|nearby/i
const MIN_SIMILARITY = 0.85

const normalizeKey = (key: string): string => key.replace(/[_-]/g, '').toLowerCase()

/** The value of the first of these keys that has one. Keys are compared in lower case, without `_` and `-`. */
export function getMember(object: unknown, keys: string[]): unknown {
  if (!isObject(object)) return undefined
  const isFilled = (value: unknown): boolean =>
    value != null && value !== '' && !(value instanceof UnknownValue)
  const members = new Map(
    Object.entries(object).flatMap(([key, value]) => (isFilled(value) ? [[normalizeKey(key), value]] : [])),
  )
  return members.get(keys.find((key) => members.has(key)) ?? '')
}

/** As `getMember`, for a text or a number. An object stands for its name. */
export function getText(objects: unknown[], keys: string[]): string | undefined {
  for (const object of objects) {
    const member = getMember(object, keys)
    const value = getMember(member, ['name']) ?? member
    if (typeof value === 'string' || typeof value === 'number') return String(value)
  }
  return undefined
}

/** The URL of the first picture in any of the objects. */
export function getImage(objects: StateObject[]): string | undefined {
  const images = objects.flatMap((object) =>
    getMember(object, ['image', 'imageurl', 'featuredimage', 'mainimage', 'images', 'photos']),
  )
  return images
    .map((image) => getMember(image, ['url', 'src']) ?? image)
    .find((url): url is string => typeof url === 'string' && url.includes('/'))
}

function readRoots(open: OpenPage, { name, mention }: StateQuery): JSONValue[] {
  // Broken data in a script that the template never named is no problem of the page's.
  const json = new PageJson([], () => open.document)
  // Any other character may be escaped in a script.
  const [word = ''] = (name?.match(/[a-z\d]+/gi) ?? []).sort((a, b) => b.length - a.length)
  const namesItem = new RegExp(word, 'i')
  const scripts = SCRIPTS.all(open.document).filter((script) => {
    const code = rawText(script)
    return !isJsonLd(script) && mention.test(code) && namesItem.test(code)
  })
  const flight = scripts.find((script) => isFlightScript(rawText(script)))
  const inScripts = scripts
    .filter((script) => script === flight || !isFlightScript(rawText(script)))
    .flatMap((script) => json.findInElements(ROOT, [script]))
  const holders = HOLDERS.all(open.document)
  const inAttributes = DATA_ATTRIBUTES.flatMap((attribute) =>
    json.findInElements(
      ROOT,
      holders.filter(({ attribs }) => mention.test(attribs[attribute] ?? '')),
      attribute,
    ),
  )
  return [...inScripts, ...inAttributes].map(({ value }) => value)
}

/** The objects that have the item's name, the closest first. If the page shows no name, those under `ownKey`. */
export function findStateObjects(open: OpenPage, query: StateQuery): StateObject[] {
  const words = query.name === undefined ? undefined : listNameWords(query.name)
  const found: { object: StateObject; score: number }[] = []
  const seen = new Set<unknown>()
  const visit = (value: unknown, key: string): void => {
    if (typeof value !== 'object' || value === null || seen.has(value) || OTHER_ITEMS.test(key)) return
    seen.add(value)
    let score = 0
    for (const [inner, member] of Object.entries(value)) {
      if (typeof member !== 'string') visit(member, inner)
      else if (/(?:name|title)$/i.test(inner) && NAME_KEY.test(normalizeKey(inner)))
        score = Math.max(
          score,
          words ? compareNames(words, listNameWords(member)) : Number(query.ownKey.test(key)),
        )
    }
    if (score >= MIN_SIMILARITY)
      found.push({ object: value as StateObject, score: score + (query.ownKey.test(key) ? 0.1 : 0) })
  }
  for (const root of readRoots(open, query)) visit(root, '')
  return found.sort((a, b) => b.score - a.score).map(({ object }) => object)
}
