import type { Element } from 'domhandler'
import type { JSONValue } from 'json-p3'
import type { Scope } from '../../extract/records/scope.ts'
import { cleanText, rawTextOf } from '../../extract/text.ts'
import { cssName, cssString } from '../../mine/css/escape.ts'
import { stableIdOf } from '../../mine/css/stable-names.ts'
import { escapeRegex } from '../../mine/draft/template.ts'
import type { Wanted } from '../values/wanted.ts'
import { echoesData, type Hints, NAME_BONUS, names } from './hints.ts'
import { surveyOf } from './survey.ts'
import type { Option } from './types.ts'

/** A value in some JSON, and the keys that lead to it. */
export interface Leaf {
  keys: (string | number)[]
  /** The objects and arrays on the way, the outermost first. */
  holders: JSONValue[]
  text: string
}

/** JSON that a page is, or that one of its scripts holds. */
export interface Data {
  /** The script's selector. */
  css?: string
  cost: number
  leaves: Leaf[]
}

const MOST_LEAVES = 100_000
const LONGEST_LEAF = 5000
const ASSIGNMENT =
  /(?<![\w$.-])(["']?)([A-Za-z_][\w.-]{1,40})\1\s*[:=]\s*(?:"([^"\n]{1,300})"|'([^'\n]{1,300})'|([\d.]+))/g

function addLeaves(value: JSONValue, keys: Leaf['keys'], holders: JSONValue[], leaves: Leaf[]): Leaf[] {
  if (value === null || value === undefined || leaves.length >= MOST_LEAVES) return leaves
  if (typeof value !== 'object') {
    if (String(value).length <= LONGEST_LEAF) leaves.push({ keys, holders, text: cleanText(String(value)) })
    return leaves
  }
  const inside = [...holders, value]
  for (const [key, item] of Array.isArray(value) ? value.entries() : Object.entries(value)) {
    addLeaves(item, [...keys, key], inside, leaves)
  }
  return leaves
}

const leavesOf = (values: JSONValue[]): Leaf[] => values.flatMap((value) => addLeaves(value, [], [], []))

const scriptsOf = (scope: Scope): Element[] =>
  surveyOf(scope).elements.filter(({ name }) => name === 'script')

function dataInScript(scope: Scope, script: Element): Data {
  const { type = '' } = script.attribs
  const id = stableIdOf(script)
  const css = type.includes('json') ? `script[type=${cssString(type)}]` : 'script'
  return {
    css: id && !type.includes('ld+json') ? `script#${cssName(id)}` : css,
    cost: type.includes('ld+json') ? 1.3 : type.includes('json') ? 2.4 : 3.2,
    leaves: leavesOf(scope.open.getEmbeddedJson(script)),
  }
}

const known = new WeakMap<object, Data[]>()

export function dataOf(scope: Scope): Data[] {
  const { json, open } = scope
  const owner = json ?? scope.node ?? open
  let data = known.get(owner)
  if (!data) {
    const isJson = json !== undefined || open.page.kind === 'json'
    data = isJson
      ? [{ cost: 1, leaves: leavesOf([json ? json.value : open.json]) }]
      : scriptsOf(scope).map((script) => dataInScript(scope, script))
    known.set(owner, data)
  }
  return data
}

/** `*` stands for every item. */
export function pathOf(keys: Leaf['keys']): string {
  const steps = keys.map((key) => {
    if (typeof key === 'number' || key === '*') return `[${key}]`
    return /^[A-Za-z_]\w*$/.test(key) ? `.${key}` : `[${JSON.stringify(key)}]`
  })
  return `$${steps.join('')}`
}

/** Paths that choose an item of an array by its `@type` or its name rather than by its place. */
function filteredPaths({ keys, holders }: Leaf, hints: Hints): string[] {
  const at = keys.findLastIndex((key) => typeof key === 'number')
  const item = holders[at + 1]
  if (at < 0 || typeof item !== 'object' || item === null || Array.isArray(item)) return []
  return ['name', 'key', 'label', 'type', '@type'].flatMap((key) => {
    const mark = item[key]
    // A `name` is a label only in a pair of name and value; elsewhere it is the page's own data.
    const isLabel = key.endsWith('type') || /^(?:value|text|content)/i.test(String(keys[at + 1]))
    if (typeof mark !== 'string' || !isLabel || key === keys[at + 1] || echoesData(mark, hints)) return []
    const filter = `[?@${pathOf([key]).slice(1)} == ${JSON.stringify(mark)}]`
    return pathOf(keys.slice(0, at)) + filter + pathOf(keys.slice(at + 1)).slice(1)
  })
}

function leafSources(leaf: Leaf, { css, cost }: Data, hints: Hints): Option[] {
  const { keys, holders } = leaf
  const isNamed = keys.slice(-2).some((key) => names(String(key), hints.words))
  const price = cost + keys.length * 0.15 - (isNamed ? NAME_BONUS : 0)
  const counted = keys.filter((key) => typeof key === 'number' && key > 0).length
  const risk = keys.some((key) => /\d{3}/.test(String(key))) ? 4 : 0
  const option = (json: string, extra: number): Option => ({
    rule: { ...(css && { css }), json },
    cost: price + extra,
    risk,
  })
  const isItem = Array.isArray(holders.at(-1))
  // A page may describe its site and its breadcrumbs too, each in a script of its own.
  const kind = (holders[0] as Record<string, unknown> | undefined)?.['@type']
  const typed = css && typeof kind === 'string' ? [`${css}:contains(${cssString(JSON.stringify(kind))})`] : []
  return [
    ...typed.map((own) => ({
      rule: { css: own, json: pathOf(keys) },
      cost: price + 0.2 + counted * 1.5,
      risk,
    })),
    { ...option(pathOf(keys), counted * 1.5), byPosition: counted > 0 },
    option(pathOf(keys.map((key) => (typeof key === 'number' ? '*' : key))), isItem ? 0.1 : 0.4),
    ...filteredPaths(leaf, hints).map((path, rank) => option(path, rank / 10 - 0.1)),
  ]
}

/** Values that a script's code assigns, as in `price: '12.50'`. */
function assignmentSources(scope: Scope, wanted: Wanted, hints: Hints): Option[] {
  return scriptsOf(scope).flatMap((script) =>
    [...rawTextOf(script).matchAll(ASSIGNMENT)].flatMap(([, quote, key = '', double, single, bare]) => {
      if (!wanted.is(double ?? single ?? bare ?? '')) return []
      const value = double ? '"([^"]*)"' : single ? "'([^']*)'" : '([\\d.]+)'
      const regex = `${quote || '\\b'}${escapeRegex(key)}${quote}\\s*[:=]\\s*${value}`
      return { rule: { regex }, cost: 5 - (names(key, hints.words) ? NAME_BONUS : 0) }
    }),
  )
}

/** Rules that read a value from JSON or from a script. Scripts' code is searched only as a `lastResort`. */
export function dataSources(scope: Scope, wanted: Wanted, hints: Hints, lastResort: boolean): Option[] {
  const holdsValue = ({ text }: Leaf): boolean => wanted.findIn(text).length > 0
  const sources = dataOf(scope).flatMap((data) =>
    data.leaves
      .filter(holdsValue)
      .sort((a, b) => a.text.length - b.text.length)
      .slice(0, 12)
      .flatMap((leaf) => leafSources(leaf, data, hints)),
  )
  return lastResort && scope.open.isMarkup && !scope.json
    ? [...sources, ...assignmentSources(scope, wanted.items?.[0] ?? wanted, hints)]
    : sources
}
