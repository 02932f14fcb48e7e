import { selectAll } from 'css-select'
import { isTag, isText } from 'domhandler'
import { filter } from 'domutils'
import { skimHtml } from '../../../src/document/document.ts'
import { buildEagerDocument } from '../../../src/document/fast-html/eager-nodes.ts'
import { createLazyDocument } from '../../../src/document/fast-html/lazy-nodes.ts'
import { searchElements } from '../../../src/document/nodes.ts'
import { parseHtml } from '../../../src/document/parse-html.ts'
import { compileSelector } from '../../../src/document/select.ts'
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
    skimHtml(
      () => bytes,
      (open) => String(read(open())),
      stepBytes,
    )
  return ways.find(([, read]) => skim(read) !== String(read(full)))?.[0]
}

function labelsIn(document, random) {
  const texts = filter((node) => isText(node) && isTag(node.parent), document.children).map(({ data }) =>
    cleanText(data),
  )
  const labels = texts.map((text) => text.split(':')[0]).filter((text) => text && text.length < 30)
  return labels.length > 0 ? [random.pick(labels), random.pick(labels).toUpperCase(), 'Price'] : ['Price']
}

/** How the shortcut differs from parse5's tree, and our selectors from css-select's, if at all. */
export function compare(outline, random, selectorCount) {
  const source = outline.source.toString()
  const full = parseHtml(source)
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
  const lazy = createLazyDocument(outline)
  const found = selectors.map((css) => compileSelector(css).all(lazy))

  const [lazyNumbers, fullNumbers] = [numbered(lazy), numbered(full)]
  const wrong = selectors.find((css, index) => {
    const wanted = selectAll(css, full).map((element) => fullNumbers.get(element))
    return String(found[index].map((element) => lazyNumbers.get(element))) !== String(wanted)
  })
  return (
    firstDifference(lazy, full) ??
    firstDifference(buildEagerDocument(outline), full) ??
    wrongWhenSkimming(outline.source, full, selectors, labels, random.pick([1, 1, 30, 1000])) ??
    (wrong && `other matches for ${wrong}`) ??
    (read(createLazyDocument(outline)) === read(full) && read() === read(full)
      ? undefined
      : `other records for ${selectors.slice(0, 3)}`)
  )
}
