import type { JSONValue } from 'json-p3'
import { printParseErrorCode, visit } from 'jsonc-parser'
import { checkDepth, MAX_DEPTH, pageError } from '../limits.ts'

type JsonObject = Record<string, JSONValue>

/** `JSON.parse` would round it. */
const BARE_LONG_INTEGER = /\d{16}(?<![^:,[\s-]\d{16})/
/** `JSON.parse` would move it to the front of its object, unless it is marked. */
const NUMERIC_KEY = /"(\d+"\s*:)(?<=[{,]\s*"\1)/g
const KEY_MARK = '\\u0000'
const LONG_INTEGER = /^-?\d{16,}$/

const STRING_OR_NON_FINITE = /"[^"\\]*(?:\\.[^"\\]*)*"?|\bNaN\b|-?\bInfinity\b/gs

/** Python's servers write these, `NaN` for a missing value. An infinity becomes text, which is no number. */
function replaceNonFinite(text: string): string {
  if (!/NaN|Infinity/.test(text)) return text
  return text.replace(STRING_OR_NON_FINITE, (token) =>
    token[0] === '"' ? token : token === 'NaN' ? 'null' : `"${token}"`,
  )
}

export function inWrittenOrder(entries: Map<string, JSONValue>): JsonObject {
  const object: JsonObject = Object.fromEntries(entries)
  const keys = [...entries.keys()]
  return keys.some((key) => /^\d+$/.test(key)) ? new Proxy(object, { ownKeys: () => keys }) : object
}

/** Takes comments and trailing commas. An integer too long for a number becomes a string of its digits. */
function parseExactly(source: string): JSONValue {
  const text = replaceNonFinite(source)
  const root: JSONValue[] = []
  const open: { items: JSONValue[] | Map<string, JSONValue>; key: string }[] = [{ items: root, key: '' }]
  const top = (): (typeof open)[number] => open.at(-1) as (typeof open)[number]
  const add = (value: JSONValue): void => {
    const { items, key } = top()
    if (Array.isArray(items)) items.push(value)
    else items.set(key, value)
  }
  const close = (): void => {
    const { items } = open.pop() as (typeof open)[number]
    add(Array.isArray(items) ? items : inWrittenOrder(items))
  }
  const visitor: Parameters<typeof visit>[1] = {
    onObjectBegin: () => checkDepth(open.push({ items: new Map(), key: '' })),
    onArrayBegin: () => checkDepth(open.push({ items: [], key: '' })),
    onObjectProperty(key) {
      top().key = key
    },
    onObjectEnd: close,
    onArrayEnd: close,
    onLiteralValue(value, offset, length) {
      const written =
        typeof value === 'number' && !Number.isSafeInteger(value) && text.slice(offset, offset + length)
      add(written && LONG_INTEGER.test(written) ? written : value)
    },
    onError(error, _offset, _length, line, column) {
      const cause = printParseErrorCode(error).replace(/\B[A-Z]/g, ' $&')
      throw pageError(
        `The JSON is not valid at line ${line + 1}, column ${column + 1}: ${cause.toLowerCase()}`,
      )
    },
  }
  visit(text, visitor, { allowTrailingComma: true })
  return root[0]
}

/** Checks the depth, and takes the marks off numeric keys. */
function finishValue(value: JSONValue, depth: number, hasMarks: boolean): JSONValue {
  if (typeof value !== 'object' || value === null) return value
  checkDepth(depth)
  const members = value as JsonObject
  let isMarked = false
  for (const key of Array.isArray(value) ? value.keys() : Object.keys(value)) {
    const member = members[key]
    const finished = finishValue(member, depth + 1, hasMarks)
    if (finished !== member) members[key] = finished
    isMarked ||= hasMarks && typeof key === 'string' && key[0] === '\0'
  }
  if (!isMarked) return value
  return inWrittenOrder(
    new Map(Object.entries(value).map(([key, member]) => [key.replace('\0', ''), member])),
  )
}

/** Throws `page_failed` with the place of a fault. */
export function parseJson(text: string): JSONValue {
  const marked = text.replace(NUMERIC_KEY, `"${KEY_MARK}$1`)
  const hasMarks = marked.length > text.length
  if (BARE_LONG_INTEGER.test(text) || (hasMarks && text.includes(KEY_MARK))) return parseExactly(text)
  let value: JSONValue
  try {
    value = JSON.parse(marked)
  } catch {
    return parseExactly(text)
  }
  return hasMarks || text.length > MAX_DEPTH ? finishValue(value, 1, hasMarks) : value
}
