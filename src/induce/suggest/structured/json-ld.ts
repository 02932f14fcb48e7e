import type { Element } from 'domhandler'
import type { JSONValue } from 'json-p3'
import { compileSelector } from '../../../document/select.ts'
import type { OpenPage } from '../../../extract/open-page.ts'
import { groupBy } from '../../arrays.ts'
import type { Layout } from '../../records/regions/layout.ts'
import { writeJsonFilter, writeScriptSelector } from '../../selectors/json-path.ts'
import { findScopes } from '../finding.ts'
import type { ItemSet } from './items.ts'
import { findJsonColumns, isJsonObject, type JsonObject } from './json-columns.ts'

const SCRIPTS = 'script[type="application/ld+json"]'
const SCRIPT = compileSelector(SCRIPTS)

interface JsonLdItem {
  value: JsonObject
  /** The path to the array that holds it; none where it is the whole script. */
  holder: string | undefined
  element: Element
  /** The position of its script among those of JSON-LD. */
  script: number
  page: number
}

function findItems(value: JSONValue, path: string, holder?: string): Pick<JsonLdItem, 'value' | 'holder'>[] {
  if (Array.isArray(value)) return value.flatMap((item) => findItems(item, `${path}[*]`, path))
  if (!isJsonObject(value)) return []
  return Array.isArray(value['@graph'])
    ? findItems(value['@graph'], `${path}["@graph"]`)
    : [{ value, holder }]
}

function getType({ value }: JsonLdItem): string | undefined {
  const [type] = [value['@type']].flat()
  return typeof type === 'string' ? type : undefined
}

/** A path can filter the items of an array, but a script that is one item must be told by its text or its position. */
function writeLayout(items: JsonLdItem[], pages: OpenPage[]): Layout {
  const [first] = items as [JsonLdItem]
  const type = getType(first)
  if (first.holder) {
    const keys = Array.isArray(first.value['@type']) ? ['@type', 0] : ['@type']
    return { within: SCRIPTS, json: first.holder + (type ? writeJsonFilter(keys, type) : '[?!@["@type"]]') }
  }
  const wanted = new Set<JSONValue>(items.map(({ value }) => value))
  const isExact = (layout: Layout): boolean => {
    const scopes = findScopes(layout, pages).flat()
    return scopes.length === wanted.size && scopes.every(({ json }) => wanted.has(json?.value))
  }
  const marks = [type, ...Object.keys(first.value).filter((key) => !key.startsWith('@'))].slice(0, 8)
  const byText = marks.flatMap((mark) =>
    mark ? { within: writeScriptSelector(first.element, mark), json: '$' } : [],
  )
  const positions = new Set(
    items.filter(({ page }) => page === 0).map(({ script }) => `${SCRIPTS}:eq(${script})`),
  )
  return (
    [...byText, { within: SCRIPTS, json: '$' }].find(isExact) ?? {
      within: [...positions].join(', '),
      json: '$',
    }
  )
}

/** The pages' JSON-LD items, by type. */
export function findJsonLd(pages: OpenPage[]): ItemSet[] {
  const items = pages.flatMap((open, page) =>
    SCRIPT.all(open.document).flatMap((element: Element, script) =>
      open.embedded
        .getValues(element)
        .flatMap((value) =>
          findItems(value, '$').map((item): JsonLdItem => ({ ...item, element, script, page })),
        ),
    ),
  )
  const getKind = (item: JsonLdItem): string =>
    `${getType(item)} ${Array.isArray(item.value['@type'])} ${item.holder}`
  return [...groupBy(items, getKind).values()].map((alike) => ({
    type: getType(alike[0] as JsonLdItem),
    count: alike.filter(({ page }) => page === 0).length,
    columns: findJsonColumns(alike.map(({ value }) => value)),
    layout: () => writeLayout(alike, pages),
  }))
}
