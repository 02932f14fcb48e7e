// The schema.org items of a page, in one shape whether they are written as JSON-LD, microdata or RDFa.
import { type Element, isTag } from 'domhandler'
import type { JSONValue } from 'json-p3'
import { closest, parentElement } from '../../../document/nodes.ts'
import { compileSelector } from '../../../document/select.ts'
import { cleanText, rawText, visibleText } from '../../../document/text.ts'
import { isObject } from '../../../template/path.ts'
import { readJsonLd } from '../../json/embedded.ts'
import { DATA_SCRIPTS, isJsonLd } from '../../json/page-json.ts'
import type { OpenPage } from '../../open-page.ts'

type Property = string | number | Item

const MARKED = compileSelector('[itemscope], [itemprop], [typeof], [typeof] [property]')
const OFFER_PROPERTY = /^(?:price|priceCurrency|availability|sku)$/

/** `https://schema.org/Product` and `schema:Product` give `product`. */
export const toLocalName = (name: string): string =>
  name
    .replace(/\/$/, '')
    .replace(/^.*[/#:]/, '')
    .toLowerCase()

/** Types and property names are in lower case, as sites do not keep to the standard's spelling. */
export class Item {
  readonly types: string[]
  /** The property by which another item holds this one. */
  readonly owner: { item: Item; property: string } | undefined
  /** Absent for JSON-LD. */
  readonly element: Element | undefined
  readonly properties = new Map<string, Property[]>()

  constructor(types: string[], owner?: Item['owner'], element?: Element) {
    this.types = types.map(toLocalName)
    this.owner = owner
    this.element = element
  }

  add(name: string, value: Property): void {
    if (value === '') return
    const values = this.properties.get(name) ?? []
    values.push(value)
    this.properties.set(name, values)
  }

  is(type: RegExp): boolean {
    return this.types.some((name) => type.test(name))
  }

  items(name: string): Item[] {
    return this.properties.get(name)?.filter((value) => value instanceof Item) ?? []
  }

  scalar(name: string): string | number | undefined {
    return this.properties.get(name)?.find((value): value is string | number => !(value instanceof Item))
  }

  /** The first of these properties that has a value. An item, such as a brand or an image, stands for its name or its URL. */
  text(...names: string[]): string | undefined {
    for (const name of names) {
      const [inner] = this.items(name)
      const value =
        this.scalar(name) ??
        ['contenturl', 'name', 'url', '@id'].map((key) => inner?.scalar(key)).find(Boolean)
      if (value !== undefined) return String(value)
    }
    return undefined
  }
}

function addJsonLd(value: JSONValue, owner: Item['owner'], items: Item[]): Property[] {
  if (Array.isArray(value)) return value.flatMap((member) => addJsonLd(member, owner, items))
  if (typeof value === 'number') return [value]
  if (!isObject(value)) return typeof value === 'string' ? [cleanText(value)] : []
  if ('@value' in value) return addJsonLd(value['@value'], owner, items)
  const item = new Item([value['@type'] ?? value.type ?? []].flat().map(String), owner)
  items.push(item)
  for (const [key, member] of Object.entries(value)) {
    const property = toLocalName(key)
    if (property === '@context') continue
    const holder = property === '@graph' ? undefined : { item, property }
    for (const each of addJsonLd(member, holder, items)) item.add(property, each)
  }
  return [item]
}

/** In a graph, an item may name its offer or its brand only by `@id`. */
function resolveReferences(items: Item[]): void {
  const isReference = (item: Item): boolean => item.properties.size === 1
  const byId = new Map(items.filter((item) => !isReference(item)).map((item) => [item.scalar('@id'), item]))
  byId.delete(undefined)
  for (const values of items.flatMap(({ properties }) => [...properties.values()]))
    for (const [index, value] of values.entries())
      if (value instanceof Item && isReference(value)) values[index] = byId.get(value.scalar('@id')) ?? value
}

function readPropertyValue(element: Element, name: string): string {
  const { content, href, src, value, 'data-src': lazy, resource } = element.attribs
  const isLink = element.name === 'link' || /^(?:url|image|availability|contenturl|hasmap)$/.test(name)
  const link = isLink ? (href ?? lazy ?? src ?? resource) : undefined
  if (name === 'description' || name === 'reviewbody') return ''
  return (
    cleanText(content || link || value || '') || visibleText(element, { numeric: name.endsWith('price') })
  )
}

function readMarkedItems(open: OpenPage): Item[] {
  const items = new Map<Element, Item>()
  let loose: Item | undefined
  for (const element of MARKED.all(open.document)) {
    const { itemscope, itemtype, itemprop, typeof: rdfaType, property, rel } = element.attribs
    const parent = parentElement(element)
    const scope = parent && closest(parent, (ancestor) => items.has(ancestor))
    // Shops also mark a price with no item around it.
    if (!scope && itemscope === undefined && OFFER_PROPERTY.test(itemprop ?? ''))
      loose ??= new Item(['Offer'], undefined, element)
    const holder = scope ? items.get(scope) : itemscope === undefined ? loose : undefined
    const names = (itemprop ?? property ?? rel)?.match(/\S+/g)?.map(toLocalName) ?? []
    let inner: Item | undefined
    if ((itemscope ?? rdfaType) !== undefined) {
      const owner = holder && names[0] ? { item: holder, property: names[0] } : undefined
      inner = new Item((itemtype ?? rdfaType)?.match(/\S+/g) ?? [], owner, element)
      items.set(element, inner)
      // Shops forget the `itemprop` of an offer.
      if (names.length === 0 && inner.is(/offer$/)) names.push('offers')
      if (names[0] === 'brand' && !element.children.some(isTag)) inner.add('name', visibleText(element))
    }
    for (const name of names) holder?.add(name, inner ?? readPropertyValue(element, name))
  }
  return [...items.values(), ...(loose && new Set(loose.properties.get('price')).size === 1 ? [loose] : [])]
}

/** Every item, nested ones too, with those of JSON-LD first. */
export function readItems(open: OpenPage): Item[] {
  const items: Item[] = []
  for (const script of DATA_SCRIPTS.all(open.document).filter(isJsonLd))
    addJsonLd(readJsonLd(rawText(script)).values, undefined, items)
  resolveReferences(items)
  return items.concat(readMarkedItems(open))
}
