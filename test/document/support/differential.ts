import { load } from 'cheerio'
import { isTag, isText } from 'domhandler'
import { filter } from 'domutils'
import { parseWithCheerio } from '../../../src/document/cheerio/parse.ts'
import { compileCheerioQuery } from '../../../src/document/cheerio/select.ts'
import { buildEagerDocument } from '../../../src/document/fast-html/eager-nodes.ts'
import { skimFast } from '../../../src/document/fast-html/index.ts'
import { createLazyDocument } from '../../../src/document/fast-html/lazy-nodes.ts'
import { searchElements } from '../../../src/document/nodes.ts'
import { compileSelector } from '../../../src/document/select.ts'
import { parseSelectorList } from '../../../src/document/selector-syntax.ts'
import { cleanText, rawText } from '../../../src/document/text.ts'
import { compileTexts } from '../../../src/extract/fields/rule.ts'
import { OpenPage } from '../../../src/extract/open-page.ts'
import { extractorOf, pageUrl } from '../../extract/support/read.ts'
import { selectorsFor } from './selectors.ts'
import { firstDifference } from './trees.ts'

function numbered(document) {
  const numbers = new Map()
  searchElements(document, {}, (element) => !numbers.set(element, numbers.size))
  return numbers
}

/** Where a match stands, and what it holds, told without a look at anything after it. */
function describe(element) {
  const path = []
  for (let node = element; isTag(node); node = node.parent) path.push(node.name, { ...node.attribs })
  return JSON.stringify([path, rawText(element)])
}

/** A selector or a label that gives another result when the page is scanned only as far as it is read. */
function wrongWhenSkimming(bytes, full, selectors, labels, stepBytes) {
  const ways = [
    ...selectors.flatMap((css) => {
      const selector = compileSelector(css)
      return [
        [`first ${css}`, (document) => [selector.first(document) ?? []].flat().map(describe)],
        [
          `all ${css}`,
          (document) => selector.all(document).map((match, index) => (index < 20 ? describe(match) : 0)),
        ],
      ]
    }),
    ...labels.map((label) => [
      `label ${label}`,
      (document) => compileTexts({ afterLabel: label })({ open: new OpenPage({ kind: 'html' }, document) }),
    ]),
  ]
  const skim = (read) =>
    skimFast(
      () => bytes,
      (open) => String(read(open())),
      stepBytes,
    )?.result ?? String(read(full))
  return ways.find(([, read]) => skim(read) !== String(read(full)))?.[0]
}

function labelsIn(document, random) {
  const texts = filter((node) => isText(node) && isTag(node.parent), document.children).map(({ data }) =>
    cleanText(data),
  )
  const labels = texts.map((text) => text.split(':')[0]).filter((text) => text && text.length < 30)
  return labels.length > 0 ? [random.pick(labels), random.pick(labels).toUpperCase(), 'Price'] : ['Price']
}

/** Selectors that are not given to cheerio as they are written: see the cases in select.test.ts. */
const REWRITTEN =
  /^[>+~]|^:(?:first|last|eq|lt|gt|even|odd|not\(:first)|:scope|contains|\(-|:has\([^)]*[ >+~]|:(?:is|not)\([^)]* |:(?:first|last|even|odd|eq|lt|gt)(?!-).*[+~]|(?::even|:odd|:[lg]t\(\d\)|:first\)).* |,/

/** Compares the matches, from the document or from an element, with those that cheerio finds in its own tree. */
function findWrongSelector(dom, full, selectors, random) {
  const $ = load(full)
  const fullNumbers = numbered(full)
  const fullElements = [...fullNumbers.keys()]
  const lazy = createLazyDocument(dom)
  const lazyNumbers = numbered(lazy)
  const lazyElements = [...lazyNumbers.keys()]
  return selectors.find((css) => {
    const at = random.chance(0.5) ? random.int(0, fullElements.length - 1) : -1
    const [lazyScope, fullScope] = [lazyElements[at] ?? lazy, fullElements[at] ?? full]
    const found = String(
      compileSelector(css)
        .all(lazyScope)
        .map((element) => lazyNumbers.get(element)),
    )
    const references = [compileCheerioQuery(parseSelectorList(css, 'search'), false)(fullScope, Infinity)]
    if (!REWRITTEN.test(css)) references.push($(fullScope).find(css).toArray())
    return references.some((wanted) => String(wanted.map((element) => fullNumbers.get(element))) !== found)
  })
}

/** How the fast route differs from cheerio in its tree, its matches or its records, if at all. */
export function compare(dom, random, selectorCount) {
  const source = dom.source.toString()
  const full = parseWithCheerio(source)
  const selectors = selectorsFor(full, random, selectorCount)

  const [each, inner = each, other = each] = selectors
  const labels = labelsIn(full, random)
  const fields = Object.fromEntries(
    labels.map((label, n) => [`label${n}`, { afterLabel: label, list: true }]),
  )
  const extractor = extractorOf([
    { fields: { ...fields, text: inner, loose: { after: other, until: 'br' } } },
    {
      each,
      limit: 10,
      fields: {
        ...fields,
        line: { line: 0 },
        inner,
        number: { css: other, type: 'number' },
        source: { regex: '<(\\w+ .{9})' },
      },
    },
    { table: { headers: [] }, limit: 5, fields: { cell: { column: 1 } } },
  ])
  const read = (document) =>
    JSON.stringify(extractor.read({ url: pageUrl, kind: 'html', text: source }, { links: true, document }))
  const lazy = createLazyDocument(dom)
  const wrong = findWrongSelector(dom, full, selectors, random)
  return (
    firstDifference(lazy, full) ??
    firstDifference(buildEagerDocument(dom), full) ??
    wrongWhenSkimming(dom.source, full, selectors, labels, random.pick([1, 1, 30, 1000])) ??
    (wrong && `other matches for ${wrong}`) ??
    (read(createLazyDocument(dom)) === read(full) && read() === read(full)
      ? undefined
      : `other records for ${selectors.slice(0, 3)}`)
  )
}
