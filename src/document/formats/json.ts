import { Document } from 'domhandler'
import { findLiteralEnd } from '../json/literal.ts'
import { isJsonResponse, mayBeJsonResponse } from '../json/response.ts'
import type { PageFormat } from './format.ts'

const JSON_LINES = /[/+-](?:[nl]d-?json|jsonl|json-?lines|json-seq|stream\+json)$/

function holdsAtMostOneObject(text: string): boolean {
  return text === '' || (text.startsWith('{') && findLiteralEnd(text, 0) === text.length)
}

/** JSON, JSON Lines and JSONP. Paths read its value, so its tree has no element. */
export const json: PageFormat = {
  mediaTypes: new RegExp(`[/+-]json$|${JSON_LINES.source}`),
  matches({ declared, start, readText }) {
    if (declared === 'json' || declared === 'xml') return declared === 'json'
    return !start.startsWith('<') && mayBeJsonResponse(start) && isJsonResponse(readText())
  },
  // JSON Lines opens as an array, however few its lines.
  normalize({ mediaType, readText }) {
    const text = JSON_LINES.test(mediaType) ? readText().trim() : undefined
    return text !== undefined && holdsAtMostOneObject(text) ? `[${text}]` : undefined
  },
  parse: () => new Document([]),
}
