// Next.js sends React's "flight" stream in pieces, as `self.__next_f.push([1, "…"])`. The stream is rows of `id:JSON`,
// in which a string that begins with `$` refers to another row or stands for what JSON cannot express.
import type { JSONValue } from 'json-p3'
import { parseJson } from '../../document/json/parse.ts'
import { errorMessage } from '../../errors.ts'
import { type EmbeddedJson, findEmbeddedJson } from './embedded.ts'
import { expandReferences, UnknownValue } from './references.ts'

const TEXT_PIECE = 1
const BASE64_PIECE = 3
/** Rows of text (T) and of binary data give their length in bytes. The others end at a line break. */
const ROW_START = /^([\da-f]*):(?:([TAOobUSsLlGgMmV])([\da-f]+),)?/
const MAX_ROW_START_LENGTH = 32
const REFERENCE = /^\$([L@QW]?)([\da-f]+)(?::(.*))?$/s
const WHOLE_ROW_REFERENCES = /(?<=(?<!\\)"\$[L@QW]?)[\da-f]+(?=")/g
const CONSTANTS = new Map<string, JSONValue>([
  ['$undefined', null],
  ['$NaN', null],
  ['$Infinity', 'Infinity'],
  ['$-Infinity', '-Infinity'],
  ['$-0', 0],
])
/** A React element is written as `["$", type, key, props]`, but references name its parts. */
const ELEMENT_PARTS = ['$', 'type', 'key', 'props']

export function isFlightScript(code: string): boolean {
  return /^\s*\(?self\.__next_f\b/.test(code)
}

interface Rows {
  values: Map<string, JSONValue>
  /** The rows that another row includes whole. */
  included: Set<string>
}

function joinPieces(pieces: JSONValue[]): Buffer {
  const parts: (string | Buffer)[] = []
  for (const [type, data] of pieces.filter(Array.isArray)) {
    if (type === BASE64_PIECE) parts.push(Buffer.from(String(data), 'base64'))
    // Joined before they are encoded, as a piece may end inside a surrogate pair.
    else if (type === TEXT_PIECE)
      parts.push(typeof parts.at(-1) === 'string' ? `${parts.pop()}${data}` : String(data))
  }
  return Buffer.concat(parts.map((part) => (typeof part === 'string' ? Buffer.from(part) : part)))
}

function readRows(stream: Buffer): Rows {
  const rows: Rows = { values: new Map(), included: new Set() }
  for (let at = 0; at < stream.length; ) {
    const [head = '', id = '', tag, length = ''] =
      ROW_START.exec(stream.toString('latin1', at, at + MAX_ROW_START_LENGTH)) ?? []
    const start = at + head.length
    const lineEnd = tag ? -1 : stream.indexOf('\n', start)
    const end = tag ? start + Number.parseInt(length, 16) : lineEnd < 0 ? stream.length : lineEnd
    if (end > stream.length) throw new Error('it ends in the middle of a text')
    const text = stream.toString('utf8', start, end)
    at = tag ? end : end + 1
    if (tag === 'T') rows.values.set(id, text.startsWith('$') ? `$${text}` : text)
    // Other tags mark modules, hints and errors, which hold no data.
    else if (tag || !head || /^(?:[A-Z#]|[rx]$)/.test(text)) rows.values.set(id, null)
    else {
      rows.values.set(id, parseJson(text))
      for (const other of text.match(WHOLE_ROW_REFERENCES) ?? []) if (other !== id) rows.included.add(other)
    }
  }
  return rows
}

function decodeRows({ values, included }: Rows): JSONValue[] {
  const maps = new Map<unknown, Map<unknown, unknown>>()

  function getMember(holder: unknown, name: string): unknown {
    if (typeof holder !== 'object' || holder === null) return undefined
    const isElement = Array.isArray(holder) && holder[0] === '$' && ELEMENT_PARTS.includes(name)
    const key = isElement ? ELEMENT_PARTS.indexOf(name) : name
    return Object.hasOwn(holder, key) ? resolve((holder as Record<string, unknown>)[key]) : undefined
  }

  function resolve(value: unknown): unknown {
    if (typeof value !== 'string' || !value.startsWith('$')) return value
    if (CONSTANTS.has(value)) return CONSTANTS.get(value)
    if (value[1] === '$') return value.slice(1)
    // A date, or a long integer.
    if (value[1] === 'D' || value[1] === 'n') return value.slice(2)
    const [, kind, id, path] = REFERENCE.exec(value) ?? []
    if (id === undefined) return value
    if (!values.has(id)) return new UnknownValue('a part that the page does not include')
    const target = (path?.split(':') ?? []).reduce(getMember, resolve(values.get(id)))
    if (kind !== 'Q' || !Array.isArray(target)) return target
    if (!maps.has(target))
      maps.set(target, new Map(target.filter(Array.isArray).map(([key, member]) => [resolve(key), member])))
    return maps.get(target)
  }

  // An included row is found through the row that includes it, and must not be found twice.
  const roots = [...values].filter(([id, value]) => value !== null && !included.has(id))
  return expandReferences(
    roots.map(([, value]) => value),
    resolve,
  ) as JSONValue[]
}

/** The data in all the flight scripts of a page. A damaged stream gives none, as any part of it may be missing. */
export function readFlightData(scripts: string[]): EmbeddedJson {
  const pieces = scripts.map(findEmbeddedJson)
  let rows: Rows
  try {
    if (pieces.some(({ isCut }) => isCut)) throw new Error('it ends in the middle of a script')
    rows = readRows(joinPieces(pieces.flatMap(({ values }) => values)))
  } catch (error) {
    return { values: [], fault: `The Next.js data cannot be read: ${errorMessage(error)}` }
  }
  return { values: decodeRows(rows) }
}
