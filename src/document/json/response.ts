// A response that is JSON as a whole: one value, JSON Lines, or a value in a wrapper such as JSONP.
import type { JSONValue } from 'json-p3'
import { pageError } from '../limits.ts'
import { findLiteralEnd, skip } from './literal.ts'
import { parseJson } from './parse.ts'

/** Comments, and what servers put first so that another site cannot load their JSON as a script. */
const PREFIX =
  /(?:\s+|\/\*.*?\*\/|\/\/[^\n]*\n|[)\]}]{2,}['"]?,?|(?:while|for) ?\([\w; ]{1,4}\) ?;(?:<\/x>)?|\{\} ?&&|throw [^;\n]{1,80};(?: ?<[^>\n]*>)?|&&&\w+&&&){0,20}/sy
const NAME = String.raw`[\w$][\w$.[\]'"]{0,200}`
const GUARD = String.raw`(?:try\s*\{\s*)?(?:if ?\([^()]{1,200}\)\s*|\w[^(){};\n]{0,200}&&\s*)?`
const LEADING_ARGUMENTS = String.raw`(?:(?:"[^"\n]{0,200}"|'[^'\n]{0,200}'|\d+)\s*,\s*){0,5}`
const CALL = new RegExp(String.raw`${GUARD}(?:${NAME} ?)?\(\s*${LEADING_ARGUMENTS}(?=[{[])`, 'y')
const ASSIGNMENT = new RegExp(String.raw`(?:(?:var|let|const) +)?${NAME}\s*=\s*(?=[{[])`, 'y')
const CALL_END = /\s*(?:,[^(){}[\]]*)?\)(?:[\s;]*\}\s*catch ?\(\w*\)\s*\{[^{}]*\})?/y
const STATEMENT_END = /[\s;]*(?:\/\/[^\n]*|\/\*[^*]*\*\/)?\s*/y
// biome-ignore lint/suspicious/noControlCharactersInRegex: RFC 7464 puts a record separator before each value.
const SEPARATOR = /[\s\x1e\ufeff]*/y
const OPENS_AS_DATA = /(?:\[\s*)*(?:\{\s*(?:"|$)|\[\s*")/y

interface Opening {
  /** Where the first value begins. */
  start: number
  wrapper?: 'call' | 'assignment'
}

function findOpening(text: string): Opening {
  const start = skip(SEPARATOR, text, skip(PREFIX, text, 0))
  const inCall = skip(CALL, text, start)
  if (inCall > start) return { start: inCall, wrapper: 'call' }
  const assigned = skip(ASSIGNMENT, text, start)
  return assigned > start ? { start: assigned, wrapper: 'assignment' } : { start }
}

const opensValue = (text: string, at: number): boolean => text[at] === '{' || text[at] === '['

function parseBetween(text: string, start: number, end: number): JSONValue {
  try {
    return parseJson(text.slice(start, end))
  } catch {
    // Again behind blanks, so that the error names the line and column in the response.
    return parseJson(text.slice(0, start).replace(/[^\n]/g, ' ') + text.slice(start, end))
  }
}

function strayText(text: string, at: number): Error {
  const line = text.slice(0, at).split('\n').length
  return pageError(`The JSON is not valid at line ${line}: other text follows a value`)
}

function parseWrapped(text: string, { start, wrapper }: Opening): JSONValue {
  const end = findLiteralEnd(text, start) ?? text.length
  const value = parseBetween(text, start, end)
  const closed = wrapper === 'call' ? skip(CALL_END, text, end) : end
  if (wrapper === 'call' && closed === end) throw pageError('The JSONP response ends before its `)`')
  const rest = skip(STATEMENT_END, text, closed)
  if (rest < text.length) throw strayText(text, rest)
  return value
}

function parseSequence(text: string, first: number): JSONValue {
  const values: JSONValue[] = []
  for (let start = first; start < text.length; ) {
    if (!opensValue(text, start)) throw strayText(text, start)
    const end = findLiteralEnd(text, start) ?? text.length
    values.push(parseBetween(text, start, end))
    start = skip(SEPARATOR, text, end)
  }
  return values.length === 1 ? values[0] : values
}

/** Several values give an array. Throws `page_failed` for any fault, so a cut response never gives some records. */
export function parseJsonResponse(text: string): JSONValue {
  const opening = findOpening(text)
  if (opening.wrapper) return parseWrapped(text, opening)
  try {
    return parseJson(text)
  } catch (error) {
    if (!opensValue(text, opening.start)) throw error
    return parseSequence(text, opening.start)
  }
}

/** A quick test of a response's first characters. */
export function mayBeJsonResponse(head: string): boolean {
  return opensValue(head, findOpening(head).start)
}

/** Whether a response of another declared type is JSON: sound, cut short, or JSON Lines with a broken line. */
export function isJsonResponse(text: string): boolean {
  const { start, wrapper } = findOpening(text)
  if (!opensValue(text, start)) return false
  try {
    parseJsonResponse(text)
    return true
  } catch {
    if (skip(OPENS_AS_DATA, text, start) === start && !wrapper) return false
    const end = findLiteralEnd(text, start)
    if (end === undefined) return true
    const next = skip(SEPARATOR, text, end)
    return wrapper ? wrapper === 'call' && next === text.length : opensValue(text, next)
  }
}
