// Nuxt 3 writes its payload in the format of the devalue library: one flat array, whose arrays and objects hold
// positions in it. Nuxt 2 writes a function call, which javascript.ts reads.
import type { Element } from 'domhandler'
import { chunk, memoize } from 'es-toolkit'
import type { JSONValue } from 'json-p3'
import { expandReferences, UnknownValue } from './references.ts'

/** Negative positions are constants. The others (undefined, a hole, NaN) are null. */
const CONSTANTS: Record<number, JSONValue> = { '-4': 'Infinity', '-5': '-Infinity', '-6': 0 }
/** What an empty ref holds, which Nuxt writes as text. */
const EMPTY_VALUES = new Map<unknown, JSONValue>([
  ['false', false],
  ['0', 0],
  ['0n', 0],
  ['""', ''],
])
const WRAPPERS = /^(?:(?:Shallow)?(?:Reactive|Ref)|NuxtError|Island|skipHydrate)$/

export function isNuxtPayload({ attribs }: Element): boolean {
  return attribs.id === '__NUXT_DATA__' || attribs['data-nuxt-data'] !== undefined
}

export function decodeNuxtPayload(table: JSONValue): JSONValue {
  if (!Array.isArray(table)) return table
  const resolve = memoize((position: unknown): unknown => {
    if (typeof position !== 'number') return null
    const entry = position < 0 ? CONSTANTS[position] : table[position]
    if (!Array.isArray(entry) || typeof entry[0] !== 'string') return entry
    const [type, ...items] = entry as [string, ...unknown[]]
    if (WRAPPERS.test(type)) return resolve(items[0])
    switch (type) {
      case 'EmptyRef':
      case 'EmptyShallowRef':
        return EMPTY_VALUES.get(resolve(items[0]))
      case 'Date':
      case 'BigInt':
      case 'URL':
        return items[0]
      case 'Set':
        return items
      case 'Map':
        return new Map(chunk(items, 2).map(([key, member]) => [resolve(key), member]))
      case 'null':
        return new Map(chunk(items, 2) as [string, unknown][])
      default:
        return new UnknownValue(`a ${type}`)
    }
  })
  return expandReferences(0, resolve)
}
