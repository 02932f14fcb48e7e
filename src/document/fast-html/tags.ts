// The kinds of element that the HTML standard's tree construction tells apart, as bits.
export const SPECIAL = 1 << 0
/** Ends the search for an element "in scope". */
export const BOUNDARY = 1 << 1
export const FORMATTING = 1 << 2
export const VOID = 1 << 3
export const CLOSES_P = 1 << 4
export const HEADING = 1 << 5
/** Its content is text, with no tags. */
export const RAW = 1 << 6
export const HEAD_CONTENT = 1 << 7
export const TABLE_PART = 1 << 8
export const ROW_GROUP = 1 << 9
export const CELL = 1 << 10
/** What does not belong directly in it is put before the table. */
export const FOSTERS = 1 << 11
export const IMPLIED_END = 1 << 12
/** Formatting left open outside it does not reach inside. */
export const MARKER = 1 << 13
export const EXITS_FOREIGN = 1 << 14
/** In SVG or MathML, it may hold HTML. */
export const INTEGRATION_POINT = 1 << 15
/** Its start tag has a rule of its own. */
export const OWN_START = 1 << 16
/** Its end tag does more than close it. */
export const OWN_END = 1 << 17

const headings = 'h1 h2 h3 h4 h5 h6'
const blocks = `${headings} address article aside blockquote center details dir div dl fieldset figcaption figure
  footer header hgroup listing main menu nav ol p pre section summary ul`
const formatting = 'a b big code em font i nobr s small strike strong tt u'
const tableParts = 'caption col colgroup tbody td tfoot th thead tr'
const voids = 'area base basefont bgsound br col embed hr img input link meta param source track wbr'
const raws = 'iframe noembed noframes noscript script style textarea title xmp'
const objects = 'applet marquee object'

const FLAG_GROUPS: [number, string][] = [
  [
    SPECIAL,
    `${blocks} ${tableParts} ${voids} ${raws} ${objects} body button dd dt form frame frameset head html li plaintext select table template`,
  ],
  [BOUNDARY, `${objects} caption html table td template th`],
  [FORMATTING, formatting],
  [VOID, `${voids} keygen`],
  [CLOSES_P, `${blocks} dialog search`],
  [HEADING, headings],
  [RAW, raws],
  [HEAD_CONTENT, 'base basefont bgsound link meta noframes script style template title'],
  [TABLE_PART, tableParts],
  [ROW_GROUP, 'tbody tfoot thead'],
  [CELL, 'td th'],
  [FOSTERS, 'table tbody tfoot thead tr'],
  [IMPLIED_END, 'dd dt li optgroup option p rb rp rt rtc'],
  [MARKER, `${objects} caption td th`],
  [EXITS_FOREIGN, `${formatting.slice('a '.length)} ruby span sub sup var`],
  [INTEGRATION_POINT, 'annotation-xml desc foreignobject mi mn mo ms mtext title'],
  [
    OWN_START,
    `${headings} ${tableParts} ${raws} ${objects} base basefont bgsound body button dd dt form frame frameset head hr
    html image li link listing math meta nobr optgroup option param plaintext pre rb rp rt rtc select source svg
    table template track`,
  ],
  [OWN_END, `${formatting} ${tableParts} ${objects} body br form head html select table template`],
  // Ordinary, and listed only because a known name is looked up faster.
  [0, 'abbr circle cite del g ins label legend map mark path picture rect time use video'],
]

const flagsByName = new Map<string, number>()
for (const [kind, names] of FLAG_GROUPS) {
  for (const name of names.split(/\s+/)) flagsByName.set(name, (flagsByName.get(name) ?? 0) | kind)
}

/** A tag is a position in this list. Each page numbers its other names from the list's end. */
export const TAG_NAMES = ['', ...flagsByName.keys()]

const FLAGS_BY_TAG = Int32Array.from(TAG_NAMES, (name) => flagsByName.get(name) ?? 0)
const TAG_BY_NAME = new Map(TAG_NAMES.map((name, tag) => [name, tag]))

export function tagFlags(tag: number): number {
  return tag < FLAGS_BY_TAG.length ? (FLAGS_BY_TAG[tag] as number) : 0
}

export function knownTag(name: string): number | undefined {
  return TAG_BY_NAME.get(name)
}

function tagsNamed<const Name extends string>(names: Name[]): Readonly<Record<Name, number>> {
  return Object.fromEntries(names.map((name) => [name, knownTag(name)])) as Record<Name, number>
}

// biome-ignore format: a name a line would fill two screens
export const Tag = tagsNamed([
  'a', 'address', 'body', 'br', 'button', 'caption', 'col', 'colgroup', 'dd', 'div', 'dt', 'form', 'frame',
  'frameset', 'head', 'hr', 'html', 'image', 'img', 'input', 'keygen', 'li', 'listing', 'math', 'nobr',
  'noscript', 'ol', 'optgroup', 'option', 'p', 'plaintext', 'pre', 'rp', 'rt', 'rtc', 'ruby', 'script',
  'select', 'style', 'svg', 'table', 'tbody', 'template', 'textarea', 'title', 'tr', 'ul', 'xmp',
])
