import t from 'tap'
import { toByteSource } from '../../src/document/bytes.ts'
import { openResponse } from '../../src/document/open.ts'
import { DividedFeed, detectFeed } from '../../src/document/parts/feed.ts'
import { compileTemplate } from '../../src/extract/compile.ts'
import { locateRows } from '../../src/extract/feed/locate-rows.ts'
import { range } from '../support/mutable-site.ts'
import { seeded } from '../support/random.ts'

const TEXTS = [
  'plain',
  'a, b; c',
  'say "hi"',
  '5" disk',
  'two\nlines',
  '}],[{',
  '</item>',
  'back\\',
  'é中',
  '/* no */',
]
const escapeXml = (text: string) => text.replaceAll('<', '&lt;').replaceAll('"', '&quot;')

async function divide(text: string, groups, rows: number, contentType?: string) {
  const body = Buffer.from(text)
  const { format, head } = detectFeed({ body, contentType }, { tables: true })
  return DividedFeed.open(toByteSource(body), {
    head,
    rows: locateRows(groups, format),
    size: { rows, bytes: 1e6 },
  })
}

/** The records of a feed, read whole and in parts. */
async function readBothWays(text: string, groups, rows: number, contentType?: string) {
  const extractor = compileTemplate({ name: 'feed', discover: { type: 'links' }, extract: groups })
  async function read({ body, csvRows }) {
    const page = await openResponse({ body, contentType }, { tables: true, csvRows })
    return extractor.read(Object.assign(page, { url: 'https://shop.example/' })).records
  }
  const feed = await divide(text, groups, rows, contentType)
  const inParts = []
  for (const part of feed.parts) inParts.push(...(await read(feed.read(part))))
  const whole = await read({ body: Buffer.from(text), csvRows: undefined })
  return [inParts, whole].map((records) => records.toSorted((a, b) => a.group - b.group))
}

const groupOf = (layout: object, source: (name: string) => object, more = {}) => ({
  collection: 'items',
  key: ['id'],
  ...layout,
  fields: { id: source('id'), name: source('name'), price: { ...source('price'), type: 'number' }, ...more },
})

const writers = {
  CSV({ pick, chance }, items) {
    const [mark, end] = [pick([',', ';', '\t', '|']), pick(['\n', '\r\n', '\r'])]
    const quote = (text) =>
      /^"|[,;\n]/.test(text) || chance(0.3) ? `${pick(['', '', ' '])}"${text.replaceAll('"', '""')}"` : text
    const lines = items.map(
      ({ id, name, price }) => [id, quote(name), price].join(mark) + (chance(0.02) ? end : ''),
    )
    const total = ['Total', '', items.reduce((sum, { price }) => sum + price, 0)].join(mark)
    const head = pick([[], [`sep=${mark}`], ['Prices of 4 March', '']])
    const tail = pick([[], [''], [total, ''], ['', 'Source: the shop']])
    const text = [...head, ['id', 'name', 'price'].join(mark), ...lines, ...tail].join(end)
    const more = { note: { css: 'p', scope: 'page' } }
    return [
      pick(['', '\ufeff']) + text,
      [groupOf({ table: { headers: ['id'] } }, (column) => ({ column }), more)],
    ]
  },
  'JSON Lines': ({ pick }, items) => [
    items.map((item) => JSON.stringify(item)).join(pick(['\n', '\r\n', '\n\n'])) + pick(['', '\n']),
    [groupOf({ json: pick(['$', '$[*]']) }, (json) => ({ json }))],
  ],
  JSON({ pick }, items) {
    const indent = pick([0, 2])
    const source = (json) => ({ json })
    const more = { unit: { json: '^.unit' }, day: { json: '$.day', scope: 'page' } }
    const nested = {
      skip: [[1], { a: 1 }],
      data: { others: items.slice(0, 9), items, unit: 'EUR' },
      day: 'x',
    }
    const path = pick(['$.data.items', '$.data.items[*]', '$..items[*]', "$['data'].items[?@.price > 20]"])
    return pick([
      [JSON.stringify(items, null, indent), [groupOf({ json: '$[*]' }, source)]],
      [`show(${JSON.stringify(nested)});`, [groupOf({ json: path }, source, more)]],
      [
        JSON.stringify(nested, null, indent),
        [
          groupOf({ json: path }, source, more),
          { ...groupOf({ json: '$.data.others' }, source), collection: 'others' },
        ],
      ],
    ])
  },
  XML({ pick, chance }, items) {
    const rows = items.map(({ id, name, price }, index) => {
      const text = chance(0.5) ? `<![CDATA[${name}]]>` : escapeXml(name)
      const before = index % 70 === 0 ? `<shelf>No. ${index}</shelf>` : pick(['', '\n', '<!-- <item> -->'])
      return `${before}<item note="a > b"><id>${id}</id><name>${text}&own;</name><items/><price>${price}</price></item>`
    })
    const more = { shelf: { heading: 'shelf' }, day: { css: 'day', scope: 'page' } }
    return [
      `<?xml version="1.0"?><!DOCTYPE shop [<!ENTITY own "!">]><shop><items>${rows.join('')}</items><day>x</day></shop>`,
      [groupOf({ each: pick(['item', 'items > item', 'item:has(price)']) }, (css) => ({ css }), more)],
    ]
  },
}

for (const [format, write] of Object.entries(writers)) {
  t.test(`the parts of ${format} give the records of the whole`, async (t) => {
    for (const seed of range(1, 20)) {
      const random = seeded(seed)
      const items = range(1, random.int(400, 450)).map((id) => ({
        id: `P${id}`,
        name: random.pick(TEXTS),
        price: random.int(1, 99),
      }))
      const [text, groups] = write(random, items)
      const [inParts, whole] = await readBothWays(text, groups, random.int(20, 90))
      t.ok(whole.length > 250 && JSON.stringify(inParts) === JSON.stringify(whole), `seed ${seed}`)
    }
  })

  t.test(`in ${format}, a row may lie across the blocks in which it is scanned`, async (t) => {
    const items = range(1, 260).map((id) => ({
      id: `P${id}`,
      name: `"${id},\n`.repeat(id === 100 ? 9e4 : 900),
      price: 50,
    }))
    const [text, groups] = write(seeded(1), items)
    const [inParts, whole] = await readBothWays(text, groups, 20)
    t.ok(whole.length >= 260 && JSON.stringify(inParts) === JSON.stringify(whole))
  })
}

t.test('rows that lie scattered are divided by the elements around them', async (t) => {
  const products = range(1, 3000).map(
    (id) => `<product><text>${'x'.repeat(800)}</text><size><id>${id}</id></size></product>`,
  )
  const groups = [groupOf({ each: 'product size' }, (css) => ({ css }))]
  const [inParts, whole] = await readBothWays(`<all>${products.join('')}</all>`, groups, 1000, 'text/xml')
  t.equal(whole.length, 3000)
  t.same(inParts, whole)
})

t.test('a template that needs the whole feed is refused, with the reason', async (t) => {
  const refusals: [string, object, RegExp][] = [
    ['json', { json: '$.items[0:5]' }, /one by one/],
    ['json', { json: '$.items[?@.price > $.items[0].price]' }, /one by one/],
    ['json', { json: '$.items[*]', limit: 5 }, /`limit`/],
    ['json', { json: '$.items[*]', fields: { at: { json: '~' } } }, /position/],
    ['json', { json: '$.items[*]', fields: { day: { json: '^.days[~]' } } }, /position/],
    ['json', { json: '$.items[*]', fields: { first: { json: '^.items[0].id' } } }, /other rows/],
    ['json', { regex: 'id' }, /`json`/],
    ['xml', { each: 'item:nth-child(2n)' }, /position/],
    ['xml', { each: 'list:has(sale) item' }, /position or their neighbours/],
    ['xml', { each: 'item', fields: { next: '+ item' } }, /neighbours/],
    ['xml', { each: '[id]' }, /name the element/],
    ['csv', { table: { headers: [], fillDown: true } }, /`fillDown`/],
    ['csv', { fields: { title: 'p' } }, /no group of rows/],
  ]
  for (const [format, group, reason] of refusals)
    t.throws(() => locateRows([{ collection: 'items', ...group }], format), reason, JSON.stringify(group))
  const groups = ['$.meta', '$.items'].map((json) => ({ collection: json, json }))
  await t.rejects(divide('{"meta":{"a":1},"items":[1,2,3,4]}', groups, 2), /"meta", which is not an array/)
})

t.test('a feed that ends inside a row is refused before any part is read', async (t) => {
  const json = [{ collection: 'items', json: '$' }]
  for (const text of ['[{"a":1},{"a":2},{"a":3},{"a":4}', '{"a":1}\n{"a":2}\n{"a":3}\n{"a":"x'])
    await t.rejects(divide(text, json, 2, 'application/json'), /cut short/)
  await t.rejects(
    divide('<a><b/><b/><b/><b>x', [{ collection: 'items', each: 'b' }], 2, 'text/xml'),
    /ends before/,
  )
})
