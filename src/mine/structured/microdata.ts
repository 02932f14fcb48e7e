import { type Document, type Element, isTag } from 'domhandler'
import { compileSelector } from '../../extract/select.ts'
import type { Rule } from '../../template/format/field.ts'
import { groupBy, spread } from '../collections.ts'
import type { Column } from '../columns/column.ts'
import { cssName, cssString } from '../css/escape.ts'
import type { ItemSet } from './items.ts'
import { nameOfKeys } from './json-columns.ts'

const TOP_ITEM = '[itemscope]:not([itemprop])'
const TOP_ITEMS = compileSelector(TOP_ITEM)
const SAMPLE = 100
const DEEPEST = 5
const MOST_COLUMNS = 200

// Where an element keeps its value, if not in its text (HTML, "Values" under microdata).
const VALUE_ATTRIBUTES: [RegExp, string][] = [
  [/^(?:audio|embed|iframe|img|source|track|video)$/, 'src'],
  [/^(?:a|area|link)$/, 'href'],
  [/^object$/, 'data'],
  [/^(?:data|meter|input)$/, 'value'],
  [/^time$/, 'datetime'],
]

function valueAttributeOf({ name, attribs }: Element): string | undefined {
  // Search engines honour `content` on any element, and sites rely on that. An empty input stands for its name.
  const wanted = [
    VALUE_ATTRIBUTES.find(([tags]) => tags.test(name))?.[1],
    'content',
    name === 'input' ? 'name' : undefined,
  ]
  return wanted.find((attribute) => attribute !== undefined && attribs[attribute] !== undefined)
}

interface Property {
  /** The names from the top item down. */
  keys: string[]
  element: Element
  /** The id of the element, elsewhere in the page, through which `itemref` lends it; and from which key on. */
  lent: { id: string; from: number } | undefined
  /** The top item that it describes. */
  owner: Element
}

const wordsIn = (list: string | undefined): string[] => list?.match(/\S+/g) ?? []

function propertiesOf(item: Element, place: Omit<Property, 'element'>, document: Document): Property[] {
  if (place.keys.length >= DEEPEST) return []
  const visit = (element: Element, lent: Property['lent']): Property[] => {
    const isItem = element.attribs.itemscope !== undefined
    const own = wordsIn(element.attribs.itemprop).flatMap((name) => {
      const property = { ...place, keys: [...place.keys, name], lent }
      const inner = isItem ? propertiesOf(element, property, document) : []
      // An item that marks no properties is known by its text.
      return inner.length > 0 ? inner : [{ ...property, element }]
    })
    return isItem ? own : [...own, ...element.children.filter(isTag).flatMap((child) => visit(child, lent))]
  }
  const lent = (place.lent ? [] : wordsIn(item.attribs.itemref)).flatMap((id) => {
    const lender = compileSelector(`#${cssName(id)}`).first(document)
    return lender ? visit(lender, { id, from: place.keys.length }) : []
  })
  return [...item.children.filter(isTag).flatMap((child) => visit(child, place.lent)), ...lent]
}

const chainOf = (keys: string[]): string => keys.map((key) => `[itemprop~=${cssString(key)}]`).join(' ')

/** The plainest selector that takes no property of that name from an inner item. */
function ruleFor(alike: Property[], items: Element[]): Rule {
  const { keys, element, lent } = alike[0] as Property
  const attr = valueAttributeOf(element)
  const reading = {
    // An image's `src` may be a lazy loader's placeholder, which the type `url` sees past.
    ...(attr && !(attr === 'src' && element.name === 'img') && { attr }),
    ...(/^(?:src|href|data)$/.test(attr ?? '') && { type: 'url' as const }),
  }
  const isList = [...groupBy(alike, ({ owner }) => owner).values()].some(({ length }) => length > 1)
  if (lent) {
    const [id, chain] = [`#${cssName(lent.id)}`, chainOf(keys.slice(lent.from))]
    return { css: `${id}${chain}, ${id} ${chain}`, ...reading, scope: 'page', ...(isList && { list: true }) }
  }
  const plain = chainOf(keys)
  const notInner = `:not(:scope ${'[itemscope] '.repeat(keys.length)}*)${'itemscope' in element.attribs ? '[itemscope]:not(:has([itemprop]))' : ':not([itemscope])'}`
  const sameKind = attr ? `[${attr}]` : ':not([content], a, link, img)'
  const wanted = new Set(alike.map((property) => property.element))
  const isExact = (css: string): boolean => {
    const selector = compileSelector(css)
    return items.every((item) => selector.all(item).every((match) => wanted.has(match)))
  }
  const css = [plain, plain + notInner].find(isExact) ?? plain + notInner + sameKind
  return { css, ...reading, ...(isList && { list: true }) }
}

function columnsOf(items: { item: Element; document: Document }[]): Column[] {
  const properties = items.flatMap(({ item, document }) =>
    propertiesOf(item, { keys: [], lent: undefined, owner: item }, document),
  )
  const kinds = groupBy(properties, ({ keys, element, lent }) =>
    JSON.stringify([keys, valueAttributeOf(element), lent?.id, 'itemscope' in element.attribs]),
  )
  const elements = items.map(({ item }) => item)
  const columns = [...kinds.values()]
    .slice(0, MOST_COLUMNS)
    .map((alike): Column => ({ rule: ruleFor(alike, elements), ...nameOfKeys(alike[0]?.keys ?? []) }))
  const text: Column = { rule: { css: ':scope' }, name: 'text' }
  return [...(columns.length > 0 ? columns : [text]), { rule: { attr: 'itemid' }, name: 'id' }]
}

/** The pages' microdata items, by type. */
export function microdataSets(documents: Document[]): ItemSet[] {
  const items = documents.flatMap((document) => TOP_ITEMS.all(document).map((item) => ({ item, document })))
  // What `itemref` lends is read from the page, so it must be the same for all records of a group.
  const kinds = groupBy(items, ({ item: { attribs } }) => JSON.stringify([attribs.itemtype, attribs.itemref]))
  const hasReferences = items.some(({ item }) => item.attribs.itemref !== undefined)
  return [...kinds.values()].map((alike) => {
    const { itemtype, itemref } = (alike[0] as (typeof items)[number]).item.attribs
    const test = (name: string, value: string | undefined): string =>
      value === undefined ? `:not([${name}])` : `[${name}=${cssString(value)}]`
    const each = `${test('itemtype', itemtype)}${hasReferences ? test('itemref', itemref) : ''}`
    return {
      type: wordsIn(itemtype)[0]?.replace(/^.*[/#]/, ''),
      count: alike.filter(({ document }) => document === documents[0]).length,
      columns: columnsOf(spread(alike, SAMPLE)),
      layout: () => ({ each: itemtype === undefined ? TOP_ITEM + each : `${each}:not([itemprop])` }),
    }
  })
}
