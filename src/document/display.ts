import type { Element } from 'domhandler'
import { isXml } from './xml.ts'

export function wordSet(list: string): Set<string> {
  return new Set(list.trim().split(/\s+/))
}

const BLOCKS = wordSet(`
  address article aside blockquote body br caption center dd details dialog dir div dl dt fieldset
  figcaption figure footer form h1 h2 h3 h4 h5 h6 head header hgroup hr html legend li listing main menu
  nav ol optgroup option p plaintext pre search section select summary table tbody td textarea tfoot th
  thead tr ul xmp`)

const UNRENDERED = wordSet(
  'script style template noscript noembed noframes iframe title desc datalist rp rt rtc',
)

const NO_DISPLAY = /(?:^|[;\s])display\s*:\s*none/i

/** Whether an element's text stands apart from its neighbours'. */
export function isBlock(element: Element): boolean {
  return BLOCKS.has(element.name) || isXml(element)
}

/** Whether an element holds code, fallback content or a reading aid (ruby) rather than text for the reader. */
export function isUnrendered(element: Element): boolean {
  return UNRENDERED.has(element.name) && !isXml(element)
}

/** Whether a reader sees nothing of an element, as far as the markup alone tells. */
export function isInvisible(element: Element): boolean {
  // Some pages hide their body until a script has run.
  if (isXml(element) || element.name === 'body' || element.name === 'html') return false
  if (UNRENDERED.has(element.name)) return true
  const { hidden, style } = element.attribs
  return hidden !== undefined || (style !== undefined && NO_DISPLAY.test(style))
}
