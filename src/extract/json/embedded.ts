import { decodeHTMLStrict } from 'entities'
import type { JSONValue } from 'json-p3'
import { findLiteralEnd, STRING_OR_BRACKET, skip } from '../../document/json/literal.ts'
import { parseJson } from '../../document/json/parse.ts'
import { errorMessage } from '../../errors.ts'

export interface EmbeddedJson {
  values: JSONValue[]
  /** Why a text that should be JSON could not be read. */
  fault?: string
  /** The text ends inside a literal. */
  isCut?: boolean
  /** The values may be scraps of JavaScript data: one is a property's value, or one that looks like JSON is not. */
  hasScraps?: boolean
  /** The text around the values. */
  rest?: string
}

const LEADING_COMMENTS = /^(?:\s*(?:\/\/[^\n{[]*\n|\/\*.*?\*\/|<!--[^{[]*?-->))+/s
const WRAPPING = /^\s*(?:\/[/*]\s*)?(?:<!--|<!\[CDATA\[)(?:\s*\*\/)?/
const BEGINS_AS_JSON = /^\s*(?:\{\s*["}]|\[)/
const LITERAL_START = /(?:^|[=(,:;])\s*(?=\{\s*"|\[\s*[{["\d])/g
const QUOTED_KEY = /[[\s]*\{\s*"/y
const NEXT_OBJECT = /\s*(?=\{\s*")/y
const BETWEEN_VALUES = /[\s,;]*/y
const STRING_FAULTS = /\\["\\/bfnrt]|\\u[\da-f]{4}|\\'|[\\\t\n\r]/gi

/** Pages often have raw line breaks and tabs inside strings, and JavaScript's `\'`. */
function repairString(token: string): string {
  return token.replace(STRING_FAULTS, (found) => {
    if (found === "\\'") return "'"
    return found === '\\' ? '\\\\' : found.length > 1 ? found : ' '
  })
}

function parseLeniently(literal: string, repair: (token: string) => string): JSONValue {
  try {
    return parseJson(literal)
  } catch {
    return parseJson(literal.replace(STRING_OR_BRACKET, repair))
  }
}

/** In code, an escape that JSON lacks, such as `\x26`, has a meaning, so it is not taken for a backslash. */
const repairCodeString = (token: string): string =>
  token.replace(/\\x([\da-f]{2})|\\.|[\t\n\r]/gis, (found, hex) =>
    hex ? `\\u00${hex}` : found === "\\'" ? "'" : found.length > 1 ? found : ' ',
  )

const unwrap = (source: string): string => source.replace(LEADING_COMMENTS, '').replace(WRAPPING, '')

/** The JSON in a script or an attribute: all of it, or the literals in its code, as in `var data = {"a": 1}`. */
export function findEmbeddedJson(source: string): EmbeddedJson {
  const text = unwrap(source)
  const found: EmbeddedJson = { values: [] }
  let [rest, restStart] = ['', 0]
  LITERAL_START.lastIndex = 0
  for (let lead = LITERAL_START.exec(text); lead; lead = LITERAL_START.exec(text)) {
    found.hasScraps ||= lead[0].startsWith(':')
    let start = LITERAL_START.lastIndex
    do {
      const end = findLiteralEnd(text, start)
      if (end === undefined) found.isCut = true
      LITERAL_START.lastIndex = end ?? text.length
      try {
        found.values.push(parseLeniently(text.slice(start, end), repairCodeString))
        rest += text.slice(restStart, start)
        restStart = LITERAL_START.lastIndex
      } catch (error) {
        found.hasScraps ||= skip(QUOTED_KEY, text, start) > start
        if (BEGINS_AS_JSON.test(text)) found.fault ??= errorMessage(error)
      }
      start = skip(NEXT_OBJECT, text, LITERAL_START.lastIndex)
    } while (start > LITERAL_START.lastIndex)
  }
  found.rest = rest + text.slice(restStart)
  return found
}

/** In place, which keeps the written order of keys. An entity needs its `;`, so that a URL's `&copy=1` stays. */
function decodeEntities(value: JSONValue): JSONValue {
  if (typeof value === 'string') return decodeHTMLStrict(value)
  if (typeof value === 'object' && value !== null) {
    const members = value as Record<string, JSONValue>
    for (const key of Object.keys(members)) members[key] = decodeEntities(members[key])
  }
  return value
}

/**
 * The values of a JSON-LD script. Unlike code, it is not searched for literals, since an inner object of a broken
 * block, such as a product's brand, would pass for the item itself.
 */
export function readJsonLd(source: string): EmbeddedJson {
  const written = unwrap(source)
  const text = written.includes('"') ? written : decodeHTMLStrict(written)
  const hasEntities = /&|\\u0026/.test(text)
  const values: JSONValue[] = []
  try {
    let start = skip(BETWEEN_VALUES, text, 0)
    while (text[start] === '{' || text[start] === '[') {
      const end = findLiteralEnd(text, start) ?? text.length
      const value = parseLeniently(text.slice(start, end), repairString)
      values.push(hasEntities ? decodeEntities(value) : value)
      start = skip(BETWEEN_VALUES, text, end)
    }
    // A stray bracket or the end of a comment holds no data.
    const rest = text.slice(start)
    return /[\w"]/.test(rest) && rest.trim() !== 'null'
      ? { values, fault: 'The JSON is not valid: it holds other text' }
      : { values }
  } catch (error) {
    return { values, fault: errorMessage(error) }
  }
}
