import { decodeHTMLStrict, escapeUTF8 } from 'entities'
import { pageError } from './limits.ts'

const OTHER_ENTITY = /&(?!(?:amp|lt|gt|quot|apos);)([a-z_][\w.-]*);/i
const DECLARATION = String.raw`<!ENTITY\s+([\w.-]+)\s+(?:"([^"]*)"|'([^']*)')\s*>`
const TOKEN = new RegExp(
  String.raw`<!\[CDATA\[.*?(?:\]\]>|$)|<!--.*?(?:-->|$)|${DECLARATION}|${OTHER_ENTITY.source}`,
  'gis',
)
/** Entities that refer to each other can make a small response huge. */
const MAX_EXPANDED_LENGTH = 20_000_000

/**
 * Replaces the entities that the XML parser does not know: those that the response declares with a text, and
 * HTML's, such as `&nbsp;`, which feeds use without declaring them. An external entity is never fetched.
 */
export function expandEntities(xml: string): string {
  if (!OTHER_ENTITY.test(xml)) return xml
  const declared = new Map<string, string>()
  let length = 0
  function expand(text: string): string {
    return text.replace(TOKEN, (token, name?: string, double?: string, single?: string, used?: string) => {
      if (name !== undefined) {
        if (!declared.has(name)) declared.set(name, expand(double ?? single ?? ''))
        return ''
      }
      if (used === undefined) return token
      const value = declared.get(used) ?? escapeUTF8(decodeHTMLStrict(token))
      length += value.length
      if (length > MAX_EXPANDED_LENGTH)
        throw pageError(`The XML's entities expand to more than ${MAX_EXPANDED_LENGTH} characters`)
      return value
    })
  }
  return expand(xml)
}
