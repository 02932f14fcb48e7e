// How often corpus pages take the shortcut, and the CPU time of reading a page with it and without.
import { isTag } from 'domhandler'
import { compileTemplate } from '../src/extract/compile.ts'
import { parseDocument } from '../src/extract/document.ts'
import { parseHtml } from '../src/extract/markup/html.ts'
import { closest, searchTexts } from '../src/extract/nodes.ts'
import { outlineOf } from '../src/extract/outline/outline.ts'
import { cleanText } from '../src/extract/text.ts'
import { corpusPages } from '../test/extract/support/pages.ts'
import { truthOf } from '../test/support/corpus.ts'

const ROUNDS = 7
const ROUND_MS = 250

/** The median of several rounds, after one to warm up. */
function cpuMsPerPage(pages, work) {
  const rounds = Array.from({ length: ROUNDS + 1 }, () => {
    const before = process.cpuUsage()
    for (let done = pages.length; ; done += pages.length) {
      for (const page of pages) work(page)
      const { user, system } = process.cpuUsage(before)
      if (user + system > ROUND_MS * 1000) return (user + system) / 1000 / done
    }
  })
  return Number(
    rounds
      .slice(1)
      .sort((a, b) => a - b)
      [ROUNDS >> 1].toFixed(3),
  )
}

/** A selector such as people write: the value's tag, below the nearest id or class. */
function selectorOf(value, document) {
  let holder
  searchTexts(document, '', ({ data, parent }) => {
    if (cleanText(data) === value && isTag(parent) && parent.name !== 'title') holder = parent
    return holder !== undefined
  })
  const nameOf = ({ attribs }) =>
    attribs.id?.match(/^[a-z][\w-]*$/i)?.map((id) => `#${id}`)[0] ??
    attribs.class?.match(/^[a-z][\w-]*/i)?.map((name) => `.${name}`)[0]
  const named = holder && closest(holder, (element) => nameOf(element) !== undefined)
  return named && (named === holder ? nameOf(named) : `${nameOf(named)} ${holder.name}`)
}

function extractorOf(group) {
  return compileTemplate({
    name: 'bench',
    discover: { type: 'links' },
    extract: [{ collection: 'items', ...group }],
  })
}

function swdeWork(pages) {
  const extractors = new Map()
  return truthOf('swde').pages.map(({ file, site, fields }) => {
    const page = pages.find(({ name }) => name === `swde/${file}`)
    if (!extractors.has(site)) {
      const document = parseDocument(page.text)
      const rules = Object.entries(fields).map(([name, [value]]) => [name, selectorOf(value, document)])
      extractors.set(site, extractorOf({ fields: Object.fromEntries(rules.filter(([, css]) => css)) }))
    }
    return { ...page, extractor: extractors.get(site) }
  })
}

function measure(work, pages, options = {}) {
  const read = ({ extractor, text }, document?) =>
    extractor.read({ url: 'https://example.com/a/b', kind: 'html', text }, { ...options, document })
  return {
    work,
    'mean KB': Math.round(pages.reduce((sum, { text }) => sum + text.length, 0) / pages.length / 1000),
    'shortcut ms': cpuMsPerPage(pages, read),
    'all nodes ms': cpuMsPerPage(pages, (page) => read(page, parseDocument(page.text))),
    'parse5 ms': cpuMsPerPage(
      pages.filter((_, index) => index % 10 === 0),
      (page) => read(page, parseHtml(page.text)),
    ),
  }
}

const pages = [...corpusPages()]
const sets = [...new Set(pages.map(({ set }) => set)), 'all']
console.table(
  sets.map((set) => {
    const own = pages.filter((page) => set === 'all' || page.set === set)
    return { set, pages: own.length, 'take the shortcut': own.filter(({ text }) => outlineOf(text)).length }
  }),
)

const swde = swdeWork(pages)
const readBy = (set, group) => {
  const extractor = extractorOf(group)
  return pages.filter((page) => page.set === set).map((page) => ({ ...page, extractor }))
}
const structured = { css: 'script[type="application/ld+json"]', json: '$..price' }
console.table([
  measure('swde, CSS fields', swde),
  measure(
    'swde, labels',
    readBy('swde', { fields: { a: { afterLabel: 'Price' }, b: { afterLabel: 'Location' } } }),
  ),
  measure('swde, links', swde, { records: false, links: true }),
  measure('products, JSON-LD', readBy('products', { fields: { name: 'h1', price: structured } })),
])
