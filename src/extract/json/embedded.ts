import type { JSONValue } from 'json-p3'
import { messageOf } from '../../errors.ts'
import { parseJson } from './parse.ts'

export interface Embedded {
  values: JSONValue[]
  /** Why a text that begins as JSON could not be read. */
  fault?: string
}

const LEADING_COMMENTS = /^(?:\s*(?:\/\/[^\n{[]*\n|\/\*.*?\*\/|<!--[^{[]*?-->))+/s
const WRAPPING = /^\s*(?:\/[/*]\s*)?(?:<!--|<!\[CDATA\[)(?:\s*\*\/)?/
const BEGINS_AS_JSON = /^\s*(?:\{\s*["}]|\[)/
const LITERAL_START = /(?:^|[=(,:;])\s*(?=\{\s*"|\[\s*[{["\d])/g
const STRING_OR_BRACKET = /"[^"\\]*(?:\\.[^"\\]*)*"?|[[\]{}]/gs

/** The end of the brackets that open at `start`, or of the text if they never close. */
function endOfLiteral(text: string, start: number): number {
  let depth = 0
  STRING_OR_BRACKET.lastIndex = start
  for (let token = STRING_OR_BRACKET.exec(text); token; token = STRING_OR_BRACKET.exec(text)) {
    if (token[0] === '{' || token[0] === '[') depth++
    else if ((token[0] === '}' || token[0] === ']') && --depth === 0) return STRING_OR_BRACKET.lastIndex
  }
  return text.length
}

function parseLeniently(literal: string): JSONValue {
  try {
    return parseJson(literal)
  } catch {
    // Pages often have raw line breaks and tabs inside strings.
    return parseJson(literal.replace(STRING_OR_BRACKET, (token) => token.replace(/[\t\n\r]/g, ' ')))
  }
}

/** The JSON in a script or an attribute: all of it, or the literals in its code, as in `var data = {"a": 1}`. */
export function jsonIn(source: string): Embedded {
  const text = source.replace(LEADING_COMMENTS, '').replace(WRAPPING, '')
  const found: Embedded = { values: [] }
  LITERAL_START.lastIndex = 0
  while (LITERAL_START.test(text)) {
    const start = LITERAL_START.lastIndex
    LITERAL_START.lastIndex = endOfLiteral(text, start)
    try {
      found.values.push(parseLeniently(text.slice(start, LITERAL_START.lastIndex)))
    } catch (error) {
      if (BEGINS_AS_JSON.test(text)) found.fault ??= messageOf(error)
    }
  }
  return found
}
