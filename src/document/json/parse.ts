import type { JSONValue } from 'json-p3'
import { printParseErrorCode, visit } from 'jsonc-parser'
import { checkDepth, MAX_DEPTH, pageError } from '../limits.ts'

type JsonObject = Record<string, JSONValue>

/** What `JSON.parse` would alter: it rounds long numbers, and moves keys that are numbers to the front. */
const NEEDS_EXACT_PARSE = /\d{16}|"\d+"\s*:/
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

function checkNesting(value: JSONValue, depth: number): void {
  if (typeof value !== 'object' || value === null) return
  checkDepth(depth)
  for (const child of Object.values(value)) checkNesting(child, depth + 1)
}

/** Throws `page_failed` with the place of a fault. */
export function parseJson(text: string): JSONValue {
  if (NEEDS_EXACT_PARSE.test(text)) return parseExactly(text)
  let value: JSONValue
  try {
    value = JSON.parse(text)
  } catch {
    return parseExactly(text)
  }
  if (text.length > MAX_DEPTH) checkNesting(value, 1)
  return value
}
