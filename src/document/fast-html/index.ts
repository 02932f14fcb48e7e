// The only entry point of the fast route, which gives what cheerio gives in a fraction of the time. Each function
// returns undefined for what lies outside its subset, and the caller then uses cheerio.
//
// Pages: all HTML but what a call of `bailOut` names, such as NUL characters, HTML inside SVG or MathML, a table
// inside a template, a declarative shadow root, a frameset, a page that ends inside a tag, and one over 32 MB.
//
// Selectors: all of CSS and `:contains`. Of jQuery's positions, one that ends the selector (`tr:gt(0)`) or that
// keeps one element and is followed by a combinator (`table:eq(2) tr`), with no negative index but `:eq(-1)`.
// A list (`a, b`) only if no member has a position, or matches the scope itself or its siblings.
import type { Selector as Token } from 'css-what'
import type { Document } from 'domhandler'
import type { ElementTest, Query } from '../selector-syntax.ts'
import { buildEagerDocument } from './eager-nodes.ts'
import { FlatDom, tryScan } from './flat-dom.ts'
import { createLazyDocument } from './lazy-nodes.ts'
import { compileQuery, compileTest } from './matcher/query.ts'
import { UnsupportedMarkup } from './unsupported.ts'

export { knownTag } from './tags.ts'

/** Off, everything goes through cheerio. The tests run both ways, and users can rule the fast route out. */
const enabled = process.env.GLEANERY_FAST_HTML !== 'off'

const STEP_BYTES = 1024

/** The whole tree, as domhandler's own nodes. */
export function parseFast(utf8: Buffer): Document | undefined {
  const dom = enabled ? tryScan(utf8) : undefined
  const document = dom && buildEagerDocument(dom)
  dom?.tree.release()
  return document
}

/** The tree with its nodes built on demand. The bytes must not change while it is in use. */
export function openFast(utf8: Buffer): Document | undefined {
  const dom = enabled ? tryScan(utf8) : undefined
  return dom && createLazyDocument(dom)
}

/** Runs `work` on a page that is scanned only as far as the work reads it, `stepBytes` at a time. */
export function skimFast<Result>(
  getUtf8: () => Buffer,
  work: (open: () => Document) => Result,
  stepBytes = STEP_BYTES,
): { result: Result } | undefined {
  if (!enabled) return undefined
  let dom: FlatDom | undefined
  try {
    const result = work(() => {
      dom = new FlatDom(getUtf8(), stepBytes)
      return createLazyDocument(dom)
    })
    dom?.verifyRemainder()
    return { result }
  } catch (error) {
    if (error instanceof UnsupportedMarkup) return undefined
    throw error
  } finally {
    dom?.tree.release()
  }
}

export function compileFastQuery(list: Token[][], xml: boolean): Query | undefined {
  return enabled ? compileQuery(list, xml) : undefined
}

export function compileFastTest(list: Token[][], xml: boolean): ElementTest | undefined {
  return enabled ? compileTest(list, xml) : undefined
}
