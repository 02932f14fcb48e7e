import { escapeText } from 'entities'

const VOID =
  /^(?:area|base|basefont|br|col|embed|frame|hr|img|input|keygen|link|meta|param|source|track|wbr)$/i
const ATTRIBUTES = `(?:"[^"<]*"|'[^'<]*'|[^"'<>])*`
const TOKEN = new RegExp(
  [
    '<!--.*?(?:-->|$)',
    String.raw`<!\[CDATA\[(?<cdata>.*?)(?:\]\]>|$)`,
    String.raw`<(?<empty>[a-z][\w:.-]*)(?=[\s/])${ATTRIBUTES}(?<=/)>`,
    String.raw`<(?<code>script|style)(?=[\s>])${ATTRIBUTES}>.*?(?:</\k<code>\s*>|$)`,
  ].join('|'),
  'gis',
)

/**
 * Writes what only XML understands as HTML says it. To an HTML parser `<script/>` opens a script that swallows the
 * page, `<div/>` takes in its siblings, and a CDATA section is a comment.
 */
export function convertXhtml(text: string): string {
  return text.replace(TOKEN, (token, cdata?: string, empty?: string) => {
    if (cdata !== undefined) return escapeText(cdata)
    return empty && !VOID.test(empty) ? `${token.slice(0, -2)}></${empty}>` : token
  })
}
