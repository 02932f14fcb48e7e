import { decodeHTMLAttribute } from 'entities'
import { Tokenizer } from 'htmlparser2'

// A browser that runs scripts makes no live elements of what these hold.
const INERT = new Set(['noscript', 'template', 'iframe', 'noembed', 'noframes'])
const INVISIBLE = new Set(['script', 'style', 'title'])
// The end of `http-equiv`. Its first letter is rare, so the search runs at the speed of memory.
const NEEDLES = [Buffer.from('quiv'), Buffer.from('QUIV')]
const REFRESH_VALUE = /^quiv\s*=\s*["']?refresh/i

/** What a page's markup says about refreshing it. */
export interface RefreshMarkup {
  /** The `content` of each `<meta http-equiv=refresh>`, in order. */
  contents: string[]
  base: string | undefined
  /** How many characters of text a visitor sees, apart from white space. */
  textLength: number
}

/** The offset of the last thing in these bytes that looks like a refresh, or -1. Almost no page has one. */
export function findLastRefreshOffset(body: Buffer): number {
  let last = -1
  for (const needle of NEEDLES) {
    for (let at = body.indexOf(needle); at >= 0; at = body.indexOf(needle, at + 1)) {
      if (at > last && REFRESH_VALUE.test(body.toString('latin1', at, at + 64))) last = at
    }
  }
  return last
}

/** Reads the tags that start before the offset `end`. It builds no tree, as it runs beside the requests. */
export function scanRefreshMarkup(html: string, end: number): RefreshMarkup {
  const markup: RefreshMarkup = { contents: [], base: undefined, textLength: 0 }
  const attributes = new Map<string, string>()
  let [tag, name, value] = ['', '', '']
  let inert: string | undefined
  let inertDepth = 0

  const readName = (from: number, to: number): string => html.slice(from, to).toLowerCase()
  const ignore = (): void => {}
  function finishTag(): void {
    if (INERT.has(tag) && (!inert || (inert === 'template' && tag === inert))) {
      inert = tag
      inertDepth++
    }
    if (inert) return
    if (tag === 'base') markup.base ??= attributes.get('href')
    if (tag === 'meta' && attributes.get('http-equiv')?.toLowerCase() === 'refresh') {
      markup.contents.push(attributes.get('content') ?? '')
    }
  }

  const tokenizer: Tokenizer = new Tokenizer(
    { decodeEntities: false },
    {
      onopentagname(from, to) {
        if (from > end) tokenizer.pause()
        tag = readName(from, to)
        attributes.clear()
      },
      onattribname(from, to) {
        name = readName(from, to)
        value = ''
      },
      onattribdata(from, to) {
        value += html.slice(from, to)
      },
      onattribend() {
        const isNeeded = tag === 'meta' || tag === 'base'
        if (isNeeded && !attributes.has(name)) attributes.set(name, decodeHTMLAttribute(value))
      },
      onopentagend: finishTag,
      onselfclosingtag: finishTag,
      onclosetag(from, to) {
        tag = ''
        if (readName(from, to) === inert && --inertDepth === 0) inert = undefined
      },
      ontext(from, to) {
        if (!inert && !INVISIBLE.has(tag))
          markup.textLength += html.slice(from, to).replace(/\s+/g, '').length
      },
      onattribentity: ignore,
      ontextentity: ignore,
      oncdata: ignore,
      oncomment: ignore,
      ondeclaration: ignore,
      onprocessinginstruction: ignore,
      onend: ignore,
    },
  )
  tokenizer.write(html)
  if (tokenizer.running) tokenizer.end()
  return markup
}
