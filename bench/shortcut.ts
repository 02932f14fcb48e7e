// How often corpus pages take the fast route, and the CPU time of reading a page with it and without.
// Arguments choose parts: coverage, costs, growth, retention.
import { setFlagsFromString } from 'node:v8'
import { runInNewContext } from 'node:vm'
import { parseWithCheerio } from '../src/document/cheerio/parse.ts'
import { parseDocument } from '../src/document/document.ts'
import { tryScan } from '../src/document/fast-html/flat-dom.ts'
import { compileTemplate } from '../src/extract/compile.ts'
import { corpusPages } from '../test/extract/support/pages.ts'
import { extractorOf, pageUrl } from '../test/extract/support/read.ts'
import { hotelPage } from './crawl/hotel-pages.ts'
import { swdeSelectors } from './crawl/swde-selectors.ts'
import { hotelSequence, templateOf } from './crawl/workloads.ts'
import { percentile, printTable } from './support/report.ts'

const ROUNDS = 3
const ROUND_MS = 200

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
  return percentile(rounds.slice(1), 0.5)
}

const pagesOf = (texts: string[], extractor) => texts.map((text) => ({ text, extractor }))

function read({ extractor, text }, options = {}) {
  return extractor.read({ url: pageUrl, kind: 'html', text }, options)
}

function measure(work: string, pages, options = {}) {
  const cpuWith = (parse) =>
    cpuMsPerPage(pages, (page) => read(page, { ...options, document: parse?.(page.text) }))
  return {
    work,
    'mean KB': pages.reduce((sum, { text }) => sum + text.length, 0) / pages.length / 1000,
    'fast route, ms': cpuWith(undefined),
    'every node made, ms': cpuWith(parseDocument),
    'cheerio, ms': cpuWith(parseWithCheerio),
  }
}

function printCoverage(corpus) {
  printTable(
    [...new Set(corpus.map(({ set }) => set)), 'all'].map((set) => {
      const own = corpus.filter((page) => set === 'all' || page.set === set)
      return {
        set,
        pages: own.length,
        'take the fast route': own.filter(({ text }) => tryScan(Buffer.from(text))).length,
      }
    }),
  )
}

function printCosts(corpus) {
  const textsOf = (set: string) => corpus.filter((page) => page.set === set).map(({ text }) => text)
  // Through bytes, as a fetched page comes.
  const hotels = Array.from({ length: 60 }, (_, id) => Buffer.from(hotelPage(id, 8906)).toString())
  const hotel = compileTemplate(templateOf(hotelSequence('https://hotels.example')[0], 'hotels'))
  const rooms = {
    table: { headers: ['Room'] },
    fields: { room: { column: 'Room' }, price: { column: 'Price', type: 'number' } },
  }
  const swde = Object.entries(swdeSelectors).flatMap(([site, fields]) => {
    const texts = corpus.filter(({ name }) => name.startsWith(`swde/${site}/`)).map(({ text }) => text)
    return pagesOf(texts, extractorOf({ fields }))
  })
  const labelled = { fields: { price: { afterLabel: 'Price' }, place: { afterLabel: 'Location' } } }
  const structured = {
    fields: { name: 'h1', price: { json: '$..price', css: 'script[type="application/ld+json"]' } },
  }
  const linksOnly = { records: false, links: true }
  printTable([
    measure('hotels, CSS', pagesOf(hotels, hotel)),
    measure('hotels, table group', pagesOf(hotels, extractorOf(rooms))),
    measure('hotels, links', pagesOf(hotels, hotel), linksOnly),
    measure('swde, CSS', swde),
    measure('swde, labels', pagesOf(textsOf('swde'), extractorOf(labelled))),
    measure('swde, links', swde, linksOnly),
    measure('products, JSON-LD', pagesOf(textsOf('products'), extractorOf(structured))),
  ])
}

/** Pages that grow by one piece, and the group that reads them. */
const GROWING: [string, string, (n: number) => string, object][] = [
  [
    'table',
    '<table><tr><th>A<th>B',
    (n) => `<tr><td>${n}<td>x`,
    { table: { headers: ['A'] }, fields: { a: { column: 'A' } } },
  ],
  [
    'positions',
    '<table>',
    (n) => `<tr><td>${n}<td>x`,
    { each: 'tr:nth-child(odd):not(.x ~ tr)', fields: { a: 'td:eq(0)' } },
  ],
  [
    'runs',
    '<h2>T</h2>',
    (n) => `<dt>${n}<dd>A: 1`,
    { each: 'dt', until: 'dt', fields: { a: { afterLabel: 'A' }, b: { heading: 'h2' } } },
  ],
  [
    'page scope',
    '',
    (n) => `<p>${n}`,
    { each: 'p', fields: { a: ':scope', b: { css: 'h1', scope: 'page' } } },
  ],
  ['repeated labels', '<p>', () => '<b>A</b> ', { fields: { a: { afterLabel: 'A', list: true } } }],
  ['labels in one row', '<table><tr>', () => '<td>A', { fields: { a: { afterLabel: 'A', list: true } } }],
  ['raised digits', '<p>', () => '1<sup>2</sup>', { fields: { a: { css: 'p', type: 'number' } } }],
  ['misnested tags', '', () => '<b><p>x</b></p>', { fields: { a: 'p' } }],
  ['text astray in a table', '<table>', () => 'x<b><p></b></p><tr>', { fields: { a: 'p' } }],
  ['the same, by cheerio', '\0<table>', () => 'x<br><tr>', { fields: { a: 'p' } }],
  ['attributes of one tag', '<p ', (n) => `a${n}=1 `, { fields: { a: 'p' } }],
  ['the same, by cheerio', '\0<p ', (n) => `a${n}=1 `, { fields: { a: 'p' } }],
  [
    'unclosed comments in a script',
    '<script>',
    () => '<!--<script>={"',
    { json: '$.a', fields: { a: { json: 'a' } } },
  ],
]

function printGrowth() {
  printTable(
    GROWING.map(([page, start, piece, group]) => {
      const [small, large] = [5000, 50_000].map((count) => {
        const text = `${start}${Array.from({ length: count }, (_, n) => piece(n)).join('')}>`
        return cpuMsPerPage(pagesOf([text], extractorOf(group)), (each) => read(each))
      })
      return { page, '5,000 pieces, ms': small, '50,000 pieces, ms': large }
    }),
  )
}

/** Results must not keep their pages in memory. */
function printRetention() {
  setFlagsFromString('--expose-gc')
  const heapUsed = () => runInNewContext('gc')() ?? process.memoryUsage().heapUsed
  const extractor = extractorOf({
    fields: { text: 'h1', number: { css: 'h1', type: 'number' }, link: { css: 'a', type: 'url' } },
  })
  const start = '<h1>A heading of some length</h1><a href="/a/path/of/some/length">'
  const before = heapUsed()
  const kept = Array.from({ length: 200 }, () =>
    read({ extractor, text: start + 'x'.repeat(500_000) }, { links: true }),
  )
  printTable([
    {
      'results of 500 KB pages': kept.length,
      'heap kept, MB': (heapUsed() - before) / 1e6,
      links: kept[0].links.length,
    },
  ])
}

const wanted = (part: string) => process.argv.length === 2 || process.argv.includes(part)
const corpus = wanted('coverage') || wanted('costs') ? [...corpusPages()] : []
if (wanted('coverage')) printCoverage(corpus)
if (wanted('costs')) printCosts(corpus)
if (wanted('growth')) printGrowth()
if (wanted('retention')) printRetention()
