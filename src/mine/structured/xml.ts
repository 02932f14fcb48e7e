import { type Document, type Element, isTag } from 'domhandler'
import { isAtomLink, openFeedHtml } from '../../extract/markup/feed.ts'
import { parentElement } from '../../extract/nodes.ts'
import { groupBy, spread, sumOf } from '../collections.ts'
import type { Column } from '../columns/column.ts'
import { cssName } from '../css/escape.ts'
import { pluralOf } from '../draft/collection.ts'
import type { Plan } from '../finding.ts'
import { elementsIn } from '../tree/elements.ts'
import { nameOfKeys } from './json-columns.ts'

const SAMPLE = 100
const DEEPEST = 4
const MOST_COLUMNS = 200

function columnsIn(elements: Element[], keys: string[], list: boolean, isNested: boolean): Column[] {
  const css = [...(isNested ? [':scope'] : []), ...keys.map(cssName)].join(' > ') || ':scope'
  const source = { css, ...(list && { list }) }
  const names = keys.map((key) => key.replace(/^.*:/, ''))
  const [first] = elements
  if (first && keys.length > 0) {
    if (isAtomLink(first)) return [{ rule: { css, type: 'url' }, name: 'url' }]
    if (openFeedHtml(first)) return [{ rule: source, ...nameOfKeys(names) }]
  }
  const attributes = new Set(
    elements
      .flatMap(({ attribs }) => Object.keys(attribs))
      .filter((name) => !/^(?:xmlns|xml:base)/.test(name)),
  )
  const children = groupBy(
    elements.flatMap((element) => element.children.filter(isTag)),
    ({ name }) => name,
  )
  const inner = [...children].flatMap(([name, alike]) => {
    const repeats = new Set(alike.map(({ parent }) => parent)).size < alike.length
    return keys.length < DEEPEST
      ? columnsIn(spread(alike, SAMPLE), [...keys, name], list || repeats, isNested)
      : []
  })
  return [
    ...[...attributes].map((attr) => ({
      rule: keys.length > 0 ? { ...source, attr } : { attr },
      ...nameOfKeys([...names, attr]),
    })),
    ...(children.size === 0 ? [{ rule: source, ...nameOfKeys(names) }] : inner),
  ]
}

/** Some feeds use one name at every level, and tell the levels apart by attributes. */
function cssOfKind(element: Element): string {
  const parent = parentElement(element)
  const [attribute] = Object.keys(element.attribs)
  if (parent?.name === element.name && attribute) return `${cssName(element.name)}[${cssName(attribute)}]`
  return [parent?.name ?? [], element.name].flat().map(cssName).join(' > ')
}

/** The repeated elements of a feed, with a count of their values; the largest series first. */
export function xmlSeries(documents: Document[]): { size: number; plan(): Plan }[] {
  const elements = documents
    .flatMap((document) => elementsIn(document))
    .filter((element) => !isAtomLink(element))
  const kinds = groupBy(elements, cssOfKind)
  return [...kinds.values()]
    .filter((alike) => alike.some(({ parent }, at) => parent === alike[at + 1]?.parent))
    .map((alike) => ({
      size: sumOf(
        alike,
        ({ attribs, children }) =>
          Object.keys(attribs).length + new Set(children.filter(isTag).map(({ name }) => name)).size + 0.5,
      ),
      plan: () => ({
        layout: { each: cssOfKind(alike[0] as Element) },
        columns: columnsIn(
          spread(alike, SAMPLE),
          [],
          false,
          alike.some(({ children }) => children.some((child) => isTag(child) && child.children.some(isTag))),
        ).slice(0, MOST_COLUMNS),
        noun: pluralOf((alike[0] as Element).name),
        forMachines: true,
      }),
    }))
    .sort((a, b) => b.size - a.size)
}
