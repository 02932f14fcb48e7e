import { type Document, type Element, isTag } from 'domhandler'
import { sumBy } from 'es-toolkit'
import { isAtomLink, openFeedHtml } from '../../../document/feed.ts'
import { parentElement } from '../../../document/nodes.ts'
import { groupBy, sampleEvenly } from '../../arrays.ts'
import { descendantElements } from '../../dom/elements.ts'
import { pluralize } from '../../labels/names.ts'
import { escapeCssName } from '../../selectors/escape.ts'
import { STRUCTURED_SCORE } from '../../weights.ts'
import type { DraftColumn } from '../columns/column.ts'
import { MAX_COLUMNS } from '../columns/column.ts'
import type { GroupDraft } from '../finding.ts'
import { nameFromKeys } from './json-columns.ts'

const SAMPLE_SIZE = 100
const MAX_DEPTH = 4

function findColumns(elements: Element[], keys: string[], list: boolean, isNested: boolean): DraftColumn[] {
  const css = [...(isNested ? [':scope'] : []), ...keys.map(escapeCssName)].join(' > ') || ':scope'
  const source = { css, ...(list && { list }) }
  const names = keys.map((key) => key.replace(/^.*:/, ''))
  const [first] = elements
  if (first && keys.length > 0) {
    if (isAtomLink(first)) return [{ rule: { css, type: 'url' }, name: 'url' }]
    if (openFeedHtml(first)) return [{ rule: source, ...nameFromKeys(names) }]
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
    return keys.length < MAX_DEPTH
      ? findColumns(sampleEvenly(alike, SAMPLE_SIZE), [...keys, name], list || repeats, isNested)
      : []
  })
  return [
    ...[...attributes].map((attr) => ({
      rule: keys.length > 0 ? { ...source, attr } : { attr },
      ...nameFromKeys([...names, attr]),
    })),
    ...(children.size === 0 ? [{ rule: source, ...nameFromKeys(names) }] : inner),
  ]
}

/** Some feeds use one name at every level, and tell the levels apart by attributes. */
function writeSelector(element: Element): string {
  const parent = parentElement(element)
  const [attribute] = Object.keys(element.attribs)
  if (parent?.name === element.name && attribute)
    return `${escapeCssName(element.name)}[${escapeCssName(attribute)}]`
  return [parent?.name ?? [], element.name].flat().map(escapeCssName).join(' > ')
}

/** The repeated elements of a feed, with a count of their values; the largest series first. */
export function findXmlSeries(documents: Document[]): { size: number; plan(): GroupDraft }[] {
  const elements = documents
    .flatMap((document) => descendantElements(document))
    .filter((element) => !isAtomLink(element))
  const kinds = groupBy(elements, writeSelector)
  return [...kinds.values()]
    .filter((alike) => alike.some(({ parent }, at) => parent === alike[at + 1]?.parent))
    .map((alike) => ({
      size: sumBy(
        alike,
        ({ attribs, children }) =>
          Object.keys(attribs).length +
          new Set(children.filter(isTag).map(({ name }) => name)).size +
          STRUCTURED_SCORE.xmlText,
      ),
      plan: () => ({
        layout: { each: writeSelector(alike[0] as Element) },
        columns: findColumns(
          sampleEvenly(alike, SAMPLE_SIZE),
          [],
          false,
          alike.some(({ children }) => children.some((child) => isTag(child) && child.children.some(isTag))),
        ).slice(0, MAX_COLUMNS),
        noun: pluralize((alike[0] as Element).name),
        isMachineData: true,
      }),
    }))
    .sort((a, b) => b.size - a.size)
}
