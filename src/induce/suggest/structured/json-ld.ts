import type { Element } from 'domhandler'
import type { JSONValue } from 'json-p3'
import { compileSelector } from '../../../document/select.ts'
import type { OpenPage } from '../../../extract/open-page.ts'
import { groupBy } from '../../arrays.ts'
import { quoteCssString } from '../../selectors/escape.ts'
import { findScopes, type Layout } from '../finding.ts'
import type { ItemSet } from './items.ts'
import { findJsonColumns, isObject, type JsonObject } from './json-columns.ts'

const SCRIPTS = 'script[type="application/ld+json"]'
const SCRIPT = compileSelector(SCRIPTS)

interface JsonLdItem {
  value: JsonObject
  /** The path to the array that holds it; none where it is the whole script. */
  holder: string | undefined
  script: number
  page: number
}

function findItems(value: JSONValue, path: string, holder?: string): Pick<JsonLdItem, 'value' | 'holder'>[] {
  if (Array.isArray(value)) return value.flatMap((item) => findItems(item, `${path}[*]`, path))
  if (!isObject(value)) return []
  return Array.isArray(value['@graph'])
    ? findItems(value['@graph'], `${path}["@graph"]`)
    : [{ value, holder }]
}

function typeOf({ value }: JsonLdItem): string | undefined {
  const [type] = [value['@type']].flat()
  return typeof type === 'string' ? type : undefined
}

/** A path can filter the items of an array, but a script that is one item must be told by its text or its place. */
function writeLayout(items: JsonLdItem[], pages: OpenPage[]): Layout {
  const [first] = items as [JsonLdItem]
  const type = typeOf(first)
  if (first.holder) {
    const member = Array.isArray(first.value['@type']) ? '@["@type"][0]' : '@["@type"]'
    return {
      within: SCRIPTS,
      json: `${first.holder}[?${type ? `${member} == ${JSON.stringify(type)}` : '!@["@type"]'}]`,
    }
  }
  const wanted = new Set<JSONValue>(items.map(({ value }) => value))
  const isExact = (layout: Layout): boolean =>
    findScopes(layout, pages)
      .flat()
      .every(({ json }) => wanted.has(json?.value)) && findScopes(layout, pages).flat().length === wanted.size
  const marks = [type, ...Object.keys(first.value).filter((key) => !key.startsWith('@'))].slice(0, 8)
  const byText = marks.flatMap((mark) =>
    mark ? { within: `${SCRIPTS}:contains(${quoteCssString(`"${mark}"`)})`, json: '$' } : [],
  )
  const places = new Set(
    items.filter(({ page }) => page === 0).map(({ script }) => `${SCRIPTS}:eq(${script})`),
  )
  return (
    [...byText, { within: SCRIPTS, json: '$' }].find(isExact) ?? { within: [...places].join(', '), json: '$' }
  )
}

/** The pages' JSON-LD items, by type. */
export function findJsonLd(pages: OpenPage[]): ItemSet[] {
  const items = pages.flatMap((open, page) =>
    SCRIPT.all(open.document).flatMap((element: Element, script) =>
      open.embedded
        .getValues(element)
        .flatMap((value) => findItems(value, '$').map((item): JsonLdItem => ({ ...item, script, page }))),
    ),
  )
  const kindOf = (item: JsonLdItem): string =>
    `${typeOf(item)} ${Array.isArray(item.value['@type'])} ${item.holder}`
  return [...groupBy(items, kindOf).values()].map((alike) => ({
    type: typeOf(alike[0] as JsonLdItem),
    count: alike.filter(({ page }) => page === 0).length,
    columns: findJsonColumns(alike.map(({ value }) => value)),
    layout: () => writeLayout(alike, pages),
  }))
}
