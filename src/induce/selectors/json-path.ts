import type { Element } from 'domhandler'
import type { JSONValue } from 'json-p3'
import { sampleEvenly } from '../arrays.ts'
import { escapeCssName, quoteCssString } from './escape.ts'
import { getStableId } from './stable-names.ts'

/** A member's name, or an item's index. */
export type JsonKey = string | number

/** Stands for every item in a path. */
export const ANY_ITEM = -1

/** A plain value in some JSON, and the keys that lead to it. */
export interface JsonLeaf {
  keys: JsonKey[]
  /** The objects and arrays on the way, the outermost first. */
  holders: JSONValue[]
  value: string | number | boolean
}

const MAX_LEAVES = 100_000

/** The plain values in document order. Of a longer array, only a sample of `maxItems` is visited. */
export function listLeaves(root: JSONValue, maxItems = Infinity): JsonLeaf[] {
  const leaves: JsonLeaf[] = []
  const visit = (value: JSONValue, keys: JsonKey[], holders: JSONValue[]): void => {
    if (value === null || value === undefined || leaves.length >= MAX_LEAVES) return
    if (typeof value !== 'object') return void leaves.push({ keys, holders, value })
    const inside = [...holders, value]
    const entries = Array.isArray(value)
      ? sampleEvenly([...value.entries()], maxItems)
      : Object.entries(value)
    for (const [key, item] of entries) visit(item, [...keys, key], inside)
  }
  visit(root, [], [])
  return leaves
}

/** `['offers', 0, 'price']` gives `$.offers[0].price`. */
export function writeJsonPath(keys: JsonKey[], from = '$'): string {
  const step = (key: JsonKey): string => {
    if (typeof key === 'number') return `[${key === ANY_ITEM ? '*' : key}]`
    return /^[A-Za-z_]\w*$/.test(key) ? `.${key}` : `[${JSON.stringify(key)}]`
  }
  return from + keys.map(step).join('')
}

export const withAnyItem = (keys: JsonKey[]): JsonKey[] =>
  keys.map((key) => (typeof key === 'number' ? ANY_ITEM : key))

/** The step to the items of an array that have this value under these keys. */
export const writeJsonFilter = (keys: JsonKey[], value: string): string =>
  `[?${writeJsonPath(keys, '@')} == ${JSON.stringify(value)}]`

/** Selects a script that holds JSON. A page often has several of JSON-LD, which a string in the right one tells apart. */
export function writeScriptSelector(script: Element, containing?: string): string {
  const { type = '' } = script.attribs
  const id = type.includes('ld+json') ? undefined : getStableId(script)
  const name = id ? `#${escapeCssName(id)}` : type.includes('json') ? `[type=${quoteCssString(type)}]` : ''
  return `script${name}${containing ? `:contains(${quoteCssString(JSON.stringify(containing))})` : ''}`
}
