// Highlights as InstantSearch reads them.
import type { SearchParams } from './request.ts'

export interface Highlight {
  value: string
  matchLevel: 'none' | 'full'
  matchedWords: string[]
}

export interface Highlights {
  [field: string]: Highlight | Highlights | (Highlight | Highlights)[]
}

const ENTITIES: Record<string, string> = {
  '&': '&amp;',
  '<': '&lt;',
  '>': '&gt;',
  '"': '&quot;',
  "'": '&apos;',
}
const CHARACTERS = Object.fromEntries(
  Object.entries(ENTITIES).map(([character, entity]) => [entity, character]),
)

function escapeHtml(text: string): string {
  return text.replace(/[&<>"']/g, (character) => ENTITIES[character] as string)
}

function unescapeHtml(html: string): string {
  return html.replace(/&\w+;/g, (entity) => CHARACTERS[entity] ?? entity)
}

/**
 * `html` is escaped, with `<mark>` round its matches. InstantSearch asks for placeholders as tags and then escapes the
 * text itself. Whoever asks for real tags will show the text as HTML, so there it stays escaped.
 */
function toHighlight(
  html: string,
  { highlightPreTag = '<mark>', highlightPostTag = '</mark>' }: SearchParams,
): Highlight {
  const pieces = html
    .split(/<\/?mark>/)
    .map((piece) => (highlightPreTag.includes('<') ? piece : unescapeHtml(piece)))
  const isMatch = (_piece: string, index: number): boolean => index % 2 === 1
  return {
    value: pieces
      .map((piece, index) => (isMatch(piece, index) ? highlightPreTag + piece + highlightPostTag : piece))
      .join(''),
    matchLevel: pieces.length > 1 ? 'full' : 'none',
    matchedWords: pieces.filter(isMatch),
  }
}

/** Every field gets one, since a widget shows nothing of a field that has none. `marked` is a hit's `_highlights`. */
export function highlightFields(
  fields: object,
  marked: Record<string, string | string[]> | undefined,
  params: SearchParams,
): Highlights {
  const highlightValue = (value: unknown, html: string | undefined): Highlight | Highlights =>
    value && typeof value === 'object'
      ? highlightFields(value, undefined, params)
      : toHighlight(html ?? escapeHtml(String(value ?? '')), params)
  return Object.fromEntries(
    Object.entries(fields).map(([name, value]) => {
      const htmls = marked && Object.hasOwn(marked, name) ? [marked[name]].flat() : []
      return [
        name,
        Array.isArray(value)
          ? value.map((item, index) => highlightValue(item, htmls[index]))
          : highlightValue(value, htmls[0]),
      ]
    }),
  )
}

/** Marks the start of each word of a facet's value that was typed, in any letter case and with any accents. */
export function highlightFacetValue(value: string, typed: string, params: SearchParams): string {
  const plain = typed.normalize('NFD').replace(/\p{M}/gu, '')
  const words = (plain.match(/[\p{L}\p{N}]+/gu) ?? [])
    .sort((a, b) => b.length - a.length)
    .map((word) => word.replace(/./gu, '$&\\p{M}*'))
  // The last test keeps a match from ending inside a Korean syllable, which NFD takes apart too.
  const typedWord = new RegExp(`(?<![\\p{L}\\p{N}\\p{M}])(${words.join('|')})(?![\\u1160-\\u11ff])`, 'iu')
  const pieces =
    words.length > 0
      ? value
          .normalize('NFD')
          .split(typedWord)
          .map((piece) => piece.normalize())
      : [value]
  const html = pieces.map((piece, index) =>
    index % 2 === 1 ? `<mark>${escapeHtml(piece)}</mark>` : escapeHtml(piece),
  )
  return toHighlight(html.join(''), params).value
}
