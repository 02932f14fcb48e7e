import { type Document, type Element, isTag } from 'domhandler'
import { groupBy, spread, sumOf } from '../collections.ts'
import type { Column } from '../columns/column.ts'
import { cssName } from '../css/escape.ts'
import { cssForAll } from '../css/write.ts'
import type { Plan } from '../finding.ts'
import { elementsIn } from '../tree/elements.ts'
import { nameOfKeys } from './json-columns.ts'

const SAMPLE = 100
const DEEPEST = 4
const MOST_COLUMNS = 200

function columnsIn(elements: Element[], keys: string[], list: boolean): Column[] {
  const css = [':scope', ...keys.map(cssName)].join(' > ')
  const source = { css, ...(list && { list }) }
  const names = keys.map((key) => key.replace(/^.*:/, ''))
  const attributes = new Set(
    elements.flatMap(({ attribs }) => Object.keys(attribs)).filter((name) => !name.startsWith('xmlns')),
  )
  const children = groupBy(
    elements.flatMap((element) => element.children.filter(isTag)),
    ({ name }) => name,
  )
  const inner = [...children].flatMap(([name, alike]) => {
    const repeats = new Set(alike.map(({ parent }) => parent)).size < alike.length
    return keys.length < DEEPEST ? columnsIn(spread(alike, SAMPLE), [...keys, name], list || repeats) : []
  })
  return [
    ...[...attributes].map((attr) => ({ rule: { ...source, attr }, ...nameOfKeys([...names, attr]) })),
    ...(children.size === 0 ? [{ rule: source, ...nameOfKeys(names) }] : inner),
  ]
}

/** The repeated elements of a feed, with a count of their values; the largest series first. */
export function xmlSeries(documents: Document[]): { size: number; plan(): Plan }[] {
  const elements = documents.flatMap((document) => elementsIn(document))
  const kinds = groupBy(
    elements,
    ({ name, parent, attribs }) => `${(parent as Element).name} ${name} ${Object.keys(attribs)[0]}`,
  )
  return [...kinds.values()]
    .filter((alike) => alike.some(({ parent }, at) => parent === alike[at + 1]?.parent))
    .map((alike) => ({
      size: sumOf(
        alike,
        ({ attribs, children }) =>
          Object.keys(attribs).length + new Set(children.filter(isTag).map(({ name }) => name)).size + 0.5,
      ),
      plan: () => ({
        layout: { each: cssForAll(alike, documents) },
        columns: columnsIn(spread(alike, SAMPLE), [], false).slice(0, MOST_COLUMNS),
        noun: alike[0]?.name,
        forMachines: true,
      }),
    }))
    .sort((a, b) => b.size - a.size)
}
