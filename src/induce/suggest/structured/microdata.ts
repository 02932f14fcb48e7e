import { type Document, type Element, isTag } from 'domhandler'
import { compileSelector } from '../../../document/select.ts'
import type { Rule } from '../../../template/format/field.ts'
import { groupBy, sampleEvenly } from '../../arrays.ts'
import { escapeCssName, quoteCssString } from '../../selectors/escape.ts'
import type { DraftColumn } from '../columns/column.ts'
import { MAX_COLUMNS } from '../columns/column.ts'
import type { ItemSet } from './items.ts'
import { nameFromKeys } from './json-columns.ts'

const TOP_ITEM = '[itemscope]:not([itemprop])'
const TOP_ITEMS = compileSelector(TOP_ITEM)
const SAMPLE_SIZE = 100
const MAX_DEPTH = 5

// Where an element keeps its value, if not in its text (HTML, "Values" under microdata).
const VALUE_ATTRIBUTES: [RegExp, string][] = [
  [/^(?:audio|embed|iframe|img|source|track|video)$/, 'src'],
  [/^(?:a|area|link)$/, 'href'],
  [/^object$/, 'data'],
  [/^(?:data|meter|input)$/, 'value'],
  [/^time$/, 'datetime'],
]

function findValueAttribute({ name, attribs }: Element): string | undefined {
  // Search engines honour `content` on any element, and sites rely on that. An empty input stands for its name.
  const wanted = [
    VALUE_ATTRIBUTES.find(([tags]) => tags.test(name))?.[1],
    'content',
    name === 'input' ? 'name' : undefined,
  ]
  return wanted.find((attribute) => attribute !== undefined && attribs[attribute] !== undefined)
}

interface ItemProperty {
  /** The names from the top item down. */
  keys: string[]
  element: Element
  /** The id of the element, elsewhere in the page, through which `itemref` lends it; and from which key on. */
  reference: { id: string; from: number } | undefined
  /** The top item that it describes. */
  owner: Element
}

const wordsIn = (list: string | undefined): string[] => list?.match(/\S+/g) ?? []

function findProperties(
  item: Element,
  place: Omit<ItemProperty, 'element'>,
  document: Document,
): ItemProperty[] {
  if (place.keys.length >= MAX_DEPTH) return []
  const visit = (element: Element, reference: ItemProperty['reference']): ItemProperty[] => {
    const isItem = element.attribs.itemscope !== undefined
    const own = wordsIn(element.attribs.itemprop).flatMap((name) => {
      const property = { ...place, keys: [...place.keys, name], reference }
      const inner = isItem ? findProperties(element, property, document) : []
      // An item that marks no properties is known by its text.
      return inner.length > 0 ? inner : [{ ...property, element }]
    })
    return isItem
      ? own
      : [...own, ...element.children.filter(isTag).flatMap((child) => visit(child, reference))]
  }
  const reference = (place.reference ? [] : wordsIn(item.attribs.itemref)).flatMap((id) => {
    const referenced = compileSelector(`#${escapeCssName(id)}`).first(document)
    return referenced ? visit(referenced, { id, from: place.keys.length }) : []
  })
  return [...item.children.filter(isTag).flatMap((child) => visit(child, place.reference)), ...reference]
}

const writeSelector = (keys: string[]): string =>
  keys.map((key) => `[itemprop~=${quoteCssString(key)}]`).join(' ')

/** The plainest selector that takes no property of that name from an inner item. */
function writeRule(alike: ItemProperty[], items: Element[]): Rule {
  const { keys, element, reference } = alike[0] as ItemProperty
  const attr = findValueAttribute(element)
  const reading = {
    // An image's `src` may be a lazy loader's placeholder, which the type `url` sees past.
    ...(attr && !(attr === 'src' && element.name === 'img') && { attr }),
    ...(/^(?:src|href|data)$/.test(attr ?? '') && { type: 'url' as const }),
  }
  const isList = [...groupBy(alike, ({ owner }) => owner).values()].some(({ length }) => length > 1)
  if (reference) {
    const [id, chain] = [`#${escapeCssName(reference.id)}`, writeSelector(keys.slice(reference.from))]
    return { css: `${id}${chain}, ${id} ${chain}`, ...reading, scope: 'page', ...(isList && { list: true }) }
  }
  const plain = writeSelector(keys)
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

function findColumns(items: { item: Element; document: Document }[]): DraftColumn[] {
  const properties = items.flatMap(({ item, document }) =>
    findProperties(item, { keys: [], reference: undefined, owner: item }, document),
  )
  const kinds = groupBy(properties, ({ keys, element, reference }) =>
    JSON.stringify([keys, findValueAttribute(element), reference?.id, 'itemscope' in element.attribs]),
  )
  const elements = items.map(({ item }) => item)
  const columns = [...kinds.values()]
    .slice(0, MAX_COLUMNS)
    .map(
      (alike): DraftColumn => ({ rule: writeRule(alike, elements), ...nameFromKeys(alike[0]?.keys ?? []) }),
    )
  const text: DraftColumn = { rule: { css: ':scope' }, name: 'text' }
  return [...(columns.length > 0 ? columns : [text]), { rule: { attr: 'itemid' }, name: 'id' }]
}

/** The pages' microdata items, by type. */
export function findMicrodata(documents: Document[]): ItemSet[] {
  const items = documents.flatMap((document) => TOP_ITEMS.all(document).map((item) => ({ item, document })))
  // What `itemref` lends is read from the page, so it must be the same for all records of a group.
  const kinds = groupBy(items, ({ item: { attribs } }) => JSON.stringify([attribs.itemtype, attribs.itemref]))
  const hasReferences = items.some(({ item }) => item.attribs.itemref !== undefined)
  return [...kinds.values()].map((alike) => {
    const { itemtype, itemref } = (alike[0] as (typeof items)[number]).item.attribs
    const test = (name: string, value: string | undefined): string =>
      value === undefined ? `:not([${name}])` : `[${name}=${quoteCssString(value)}]`
    const each = `${test('itemtype', itemtype)}${hasReferences ? test('itemref', itemref) : ''}`
    return {
      type: wordsIn(itemtype)[0]?.replace(/^.*[/#]/, ''),
      count: alike.filter(({ document }) => document === documents[0]).length,
      columns: findColumns(sampleEvenly(alike, SAMPLE_SIZE)),
      layout: () => ({ each: itemtype === undefined ? TOP_ITEM + each : `${each}:not([itemprop])` }),
    }
  })
}
