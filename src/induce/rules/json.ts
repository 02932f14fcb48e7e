import type { Element } from 'domhandler'
import { escapeRegExp } from 'es-toolkit'
import type { JSONValue } from 'json-p3'
import { cleanText, rawText } from '../../document/text.ts'
import type { Scope } from '../../extract/records/scope.ts'
import { getTextIndex } from '../dom/text-index.ts'
import { type FieldHints, mentionsField, NAME_BONUS, sharesWordWithData } from '../labels/hints.ts'
import { escapeCssName, quoteCssString } from '../selectors/escape.ts'
import { getStableId } from '../selectors/stable-names.ts'
import type { ExpectedValue } from '../values/expected.ts'
import type { RuleOption } from './types.ts'

/** A value in some JSON, and the keys that lead to it. */
export interface JsonLeaf {
  keys: (string | number)[]
  /** The objects and arrays on the way, the outermost first. */
  holders: JSONValue[]
  text: string
}

/** JSON that a page is, or that one of its scripts holds. */
export interface JsonDocument {
  /** The script's selector. */
  css?: string
  cost: number
  leaves: JsonLeaf[]
}

const MAX_LEAVES = 100_000
const MAX_LEAF_LENGTH = 5000
const ASSIGNMENT =
  /(?<![\w$.-])(["']?)([A-Za-z_][\w.-]{1,40})\1\s*[:=]\s*(?:"([^"\n]{1,300})"|'([^'\n]{1,300})'|([\d.]+))/g

function addLeaves(
  value: JSONValue,
  keys: JsonLeaf['keys'],
  holders: JSONValue[],
  leaves: JsonLeaf[],
): JsonLeaf[] {
  if (value === null || value === undefined || leaves.length >= MAX_LEAVES) return leaves
  if (typeof value !== 'object') {
    if (String(value).length <= MAX_LEAF_LENGTH)
      leaves.push({ keys, holders, text: cleanText(String(value)) })
    return leaves
  }
  const inside = [...holders, value]
  for (const [key, item] of Array.isArray(value) ? value.entries() : Object.entries(value)) {
    addLeaves(item, [...keys, key], inside, leaves)
  }
  return leaves
}

const leavesOf = (values: JSONValue[]): JsonLeaf[] => values.flatMap((value) => addLeaves(value, [], [], []))

const scriptsOf = (scope: Scope): Element[] =>
  getTextIndex(scope).elements.filter(({ name }) => name === 'script')

function dataInScript(scope: Scope, script: Element): JsonDocument {
  const { type = '' } = script.attribs
  const id = getStableId(script)
  const css = type.includes('json') ? `script[type=${quoteCssString(type)}]` : 'script'
  return {
    css: id && !type.includes('ld+json') ? `script#${escapeCssName(id)}` : css,
    cost: type.includes('ld+json') ? 1.3 : type.includes('json') ? 2.4 : 3.2,
    leaves: leavesOf(scope.open.embedded.getValues(script)),
  }
}

const known = new WeakMap<object, JsonDocument[]>()

export function findJsonDocuments(scope: Scope): JsonDocument[] {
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
export function writeJsonPath(keys: JsonLeaf['keys']): string {
  const steps = keys.map((key) => {
    if (typeof key === 'number' || key === '*') return `[${key}]`
    return /^[A-Za-z_]\w*$/.test(key) ? `.${key}` : `[${JSON.stringify(key)}]`
  })
  return `$${steps.join('')}`
}

/** Paths that choose an item of an array by its `@type` or its name rather than by its place. */
function filteredPaths({ keys, holders }: JsonLeaf, hints: FieldHints): string[] {
  const at = keys.findLastIndex((key) => typeof key === 'number')
  const item = holders[at + 1]
  if (at < 0 || typeof item !== 'object' || item === null || Array.isArray(item)) return []
  return ['name', 'key', 'label', 'type', '@type'].flatMap((key) => {
    const mark = item[key]
    // A `name` is a label only in a pair of name and value; elsewhere it is the page's own data.
    const isLabel = key.endsWith('type') || /^(?:value|text|content)/i.test(String(keys[at + 1]))
    if (typeof mark !== 'string' || !isLabel || key === keys[at + 1] || sharesWordWithData(mark, hints))
      return []
    const filter = `[?@${writeJsonPath([key]).slice(1)} == ${JSON.stringify(mark)}]`
    return writeJsonPath(keys.slice(0, at)) + filter + writeJsonPath(keys.slice(at + 1)).slice(1)
  })
}

function leafSources(leaf: JsonLeaf, { css, cost }: JsonDocument, hints: FieldHints): RuleOption[] {
  const { keys, holders } = leaf
  const isNamed = keys.slice(-2).some((key) => mentionsField(String(key), hints.words))
  const baseCost = cost + keys.length * 0.15 - (isNamed ? NAME_BONUS : 0)
  const counted = keys.filter((key) => typeof key === 'number' && key > 0).length
  const risk = keys.some((key) => /\d{3}/.test(String(key))) ? 4 : 0
  const option = (json: string, extra: number): RuleOption => ({
    rule: { ...(css && { css }), json },
    cost: baseCost + extra,
    risk,
  })
  const isItem = Array.isArray(holders.at(-1))
  // A page may describe its site and its breadcrumbs too, each in a script of its own.
  const kind = (holders[0] as Record<string, unknown> | undefined)?.['@type']
  const typed =
    css && typeof kind === 'string' ? [`${css}:contains(${quoteCssString(JSON.stringify(kind))})`] : []
  return [
    ...typed.map((own) => ({
      rule: { css: own, json: writeJsonPath(keys) },
      cost: baseCost + 0.2 + counted * 1.5,
      risk,
    })),
    { ...option(writeJsonPath(keys), counted * 1.5), byPosition: counted > 0 },
    option(writeJsonPath(keys.map((key) => (typeof key === 'number' ? '*' : key))), isItem ? 0.1 : 0.4),
    ...filteredPaths(leaf, hints).map((path, rank) => option(path, rank / 10 - 0.1)),
  ]
}

/** Values that a script's code assigns, as in `price: '12.50'`. */
function assignmentSources(scope: Scope, expected: ExpectedValue, hints: FieldHints): RuleOption[] {
  return scriptsOf(scope).flatMap((script) =>
    [...rawText(script).matchAll(ASSIGNMENT)].flatMap(([, quote, key = '', double, single, bare]) => {
      if (!expected.is(double ?? single ?? bare ?? '')) return []
      const value = double ? '"([^"]*)"' : single ? "'([^']*)'" : '([\\d.]+)'
      const regex = `${quote || '\\b'}${escapeRegExp(key)}${quote}\\s*[:=]\\s*${value}`
      return { rule: { regex }, cost: 5 - (mentionsField(key, hints.words) ? NAME_BONUS : 0) }
    }),
  )
}

/** Rules that read a value from JSON or from a script. Scripts' code is searched only as a `lastResort`. */
export function jsonSources(
  scope: Scope,
  expected: ExpectedValue,
  hints: FieldHints,
  lastResort: boolean,
): RuleOption[] {
  const holdsValue = ({ text }: JsonLeaf): boolean => expected.findIn(text).length > 0
  const sources = findJsonDocuments(scope).flatMap((data) =>
    data.leaves
      .filter(holdsValue)
      .sort((a, b) => a.text.length - b.text.length)
      .slice(0, 12)
      .flatMap((leaf) => leafSources(leaf, data, hints)),
  )
  return lastResort && scope.open.isMarkup && !scope.json
    ? [...sources, ...assignmentSources(scope, expected.items?.[0] ?? expected, hints)]
    : sources
}
