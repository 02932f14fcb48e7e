import type { Element } from 'domhandler'
import { escapeRegExp, memoize } from 'es-toolkit'
import type { JSONValue } from 'json-p3'
import { cleanText, rawText } from '../../document/text.ts'
import type { Scope } from '../../extract/records/scope.ts'
import { isObject } from '../../template/path.ts'
import { memoizeWeakly } from '../arrays.ts'
import { getTextIndex } from '../dom/text-index.ts'
import { type FieldHints, mentionsField, nameBonus, sharesWordWithData } from '../labels/hints.ts'
import type { JsonLeaf } from '../selectors/json-path.ts'
import {
  listLeaves,
  withAnyItem,
  writeJsonFilter,
  writeJsonPath,
  writeScriptSelector,
} from '../selectors/json-path.ts'
import type { ExpectedValue } from '../values/expected.ts'
import { JSON_COST, NAME_BONUS } from '../weights.ts'
import type { RuleOption } from './types.ts'

type TextLeaf = JsonLeaf & { text: string }

/** JSON that a page is, or that one of its scripts holds. */
export interface JsonDocument {
  script?: Element
  leaves: TextLeaf[]
}

const MAX_LEAF_LENGTH = 5000
const ASSIGNMENT =
  /(?<![\w$.-])(["']?)([A-Za-z_][\w.-]{1,40})\1\s*[:=]\s*(?:"([^"\n]{1,300})"|'([^'\n]{1,300})'|([\d.]+))/g

const findScripts = (scope: Scope): Element[] =>
  getTextIndex(scope).elements.filter(({ name }) => name === 'script')

const textLeaves = (values: JSONValue[]): TextLeaf[] =>
  values
    .flatMap((value) => listLeaves(value))
    .filter(({ value }) => String(value).length <= MAX_LEAF_LENGTH)
    .map((leaf) => ({ ...leaf, text: cleanText(String(leaf.value)) }))

export const findJsonDocuments = memoizeWeakly((scope: Scope): JsonDocument[] => {
  const { json, open } = scope
  if (json || open.page.kind === 'json') return [{ leaves: textLeaves([json ? json.value : open.json]) }]
  const read = (script: Element): TextLeaf[] => textLeaves(open.embedded.getValues(script))
  return findScripts(scope).map((script) => ({
    script,
    leaves: open.memo(textLeaves, () => memoize(read))(script),
  }))
})

function documentCost(script: Element | undefined): number {
  const type = script?.attribs.type ?? ''
  return !script
    ? JSON_COST.response
    : type.includes('ld+json')
      ? JSON_COST.jsonLd
      : type.includes('json')
        ? JSON_COST.dataScript
        : JSON_COST.codeScript
}

/** Paths that choose an item of an array by its `@type` or its name rather than by its position. */
function filteredPaths({ keys, holders }: JsonLeaf, hints: FieldHints): string[] {
  const at = keys.findLastIndex((key) => typeof key === 'number')
  const item = holders[at + 1]
  if (at < 0 || !isObject(item)) return []
  return ['name', 'key', 'label', 'type', '@type'].flatMap((key) => {
    const mark = item[key]
    // A `name` is a label only in a pair of name and value; elsewhere it is the page's own data.
    const isLabel = key.endsWith('type') || /^(?:value|text|content)/i.test(String(keys[at + 1]))
    if (typeof mark !== 'string' || !isLabel || key === keys[at + 1] || sharesWordWithData(mark, hints))
      return []
    return writeJsonPath(keys.slice(at + 1), writeJsonPath(keys.slice(0, at)) + writeJsonFilter([key], mark))
  })
}

function leafSources(leaf: JsonLeaf, { script }: JsonDocument, hints: FieldHints): RuleOption[] {
  const { keys, holders } = leaf
  const isNamed = keys.slice(-2).some((key) => mentionsField(String(key), hints.words))
  const baseCost = documentCost(script) + keys.length * JSON_COST.perKey - (isNamed ? NAME_BONUS : 0)
  const counted = keys.filter((key) => typeof key === 'number' && key > 0).length
  const risk = keys.some((key) => /\d{3}/.test(String(key))) ? JSON_COST.idInKeyRisk : 0
  // A page may describe its site and its breadcrumbs too, each in a script of its own.
  const type = isObject(holders[0]) && holders[0]['@type']
  const option = (json: string, extra: number, containing?: string): RuleOption => ({
    rule: { ...(script && { css: writeScriptSelector(script, containing) }), json },
    cost: baseCost + extra,
    risk,
  })
  const isItem = Array.isArray(holders.at(-1))
  return [
    ...(script && typeof type === 'string'
      ? [option(writeJsonPath(keys), JSON_COST.byType + counted * JSON_COST.perIndex, type)]
      : []),
    { ...option(writeJsonPath(keys), counted * JSON_COST.perIndex), byPosition: counted > 0 },
    option(writeJsonPath(withAnyItem(keys)), isItem ? JSON_COST.anyValue : JSON_COST.anyItem),
    ...filteredPaths(leaf, hints).map((path, rank) => option(path, rank / 10 - JSON_COST.filterBonus)),
  ]
}

/** Values that a script's code assigns, as in `price: '12.50'`. */
function assignmentSources(scope: Scope, expected: ExpectedValue, hints: FieldHints): RuleOption[] {
  return findScripts(scope).flatMap((script) =>
    [...rawText(script).matchAll(ASSIGNMENT)].flatMap(([, quote, key = '', double, single, bare]) => {
      if (!expected.is(double ?? single ?? bare ?? '')) return []
      const value = double ? '"([^"]*)"' : single ? "'([^']*)'" : '([\\d.]+)'
      const regex = `${quote || '\\b'}${escapeRegExp(key)}${quote}\\s*[:=]\\s*${value}`
      return { rule: { regex }, cost: JSON_COST.assignment - nameBonus(key, hints) }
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
  const holdsValue = ({ text }: TextLeaf): boolean => expected.findIn(text).length > 0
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
