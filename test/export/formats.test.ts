import { randomBytes } from 'node:crypto'
import { setTimeout } from 'node:timers/promises'
import { DatabaseSync } from '@photostructure/sqlite'
import * as cheerio from 'cheerio'
import ExcelJS from 'exceljs'
import { strFromU8, unzipSync } from 'fflate'
import pg from 'pg'
import { SaxesParser } from 'saxes'
import t from 'tap'
import { exportFormatNames, exportFormats } from '../../src/export/formats.ts'
import { emptyDatabase, needsPostgres } from '../support/postgres.ts'

const types = {
  name: 'string',
  Name: 'string',
  stars: 'integer',
  change: 'number',
  open: 'boolean',
  day: 'date',
  at: 'datetime',
  checkIn: 'time',
  site: 'url',
  place: 'geo',
  tags: 'string',
  constructor: 'string',
}
const fields = Object.entries(types).map(([name, type]) => ({ name, type, list: name === 'tags' }))
const seen = '2027-01-01T00:00:00.000Z'
const record = (_id, values) => ({
  ...values,
  _id,
  _parent: null,
  _meta: { url: 'https://inns.example/?a=1&b=2', template: 'inns', firstSeen: seen, lastSeen: seen },
})
const awkward = `北京 "a", 'b'); DROP TABLE inns; --\\\n<script>alert(1)</script> _x0041_ 😀`
const records = [
  record('a', { name: '=2+2' }),
  record('b', {
    stars: 5_000_000_000,
    name: awkward,
    Name: '007',
    change: -0.5,
    open: false,
    day: '2027-03-04',
    at: '2027-03-04T06:05:00.000Z',
    checkIn: '14:05:00',
    site: 'javascript:alert(1)',
    place: { lat: -33.85, lng: 151.2 },
    tags: ['Pool', 'Spa'],
  }),
  record('c', { name: 'a\0b\x0bc', day: '1850-01-01' }),
]

async function exported(format, pages = [records.slice(0, 1), [], records.slice(1)], chosen = fields) {
  const chunks = []
  for await (const chunk of exportFormats[format].write({ name: 'inns', fields: chosen, pages }))
    chunks.push(Buffer.from(chunk))
  return Buffer.concat(chunks)
}

t.test('CSV aligns columns by name, and keeps text from becoming a formula', async (t) => {
  const text = String(await exported('csv'))
  const [header, first, second] = text.split('\r\n')
  t.match(
    header,
    /^\ufeffname,Name_,stars,change,open,day,at,checkIn,site,place_lat,place_lng,tags,constructor,_id,/,
  )
  t.match(first, /^'=2\+2,{13}a,,https/)
  t.ok(second.startsWith(`"${awkward.replaceAll('"', '""')}",007,5000000000,-0.5,false,2027-03-04,`))
  for (const name of ['+1', '-1+2', '@SUM(A1)', ' =1', '\t1', '＝1'])
    t.match(String(await exported('csv', [[record('a', { name })]])).split('\r\n')[1], /^"?'/, name)
})

t.test('JSON Lines gives the records back exactly', async (t) => {
  t.strictSame(
    String(await exported('jsonl'))
      .trimEnd()
      .split('\n')
      .map((line) => JSON.parse(line)),
    records,
  )
})

t.test('XLSX has real numbers and dates, and text that stays text', async (t) => {
  const sheet = (await new ExcelJS.Workbook().xlsx.load(await exported('xlsx'))).getWorksheet('inns')
  t.equal(sheet.getCell('A2').type, ExcelJS.ValueType.String)
  t.equal(sheet.getCell('A2').value, '=2+2')
  t.strictSame(sheet.getRow(3).values.slice(2, 13), [
    '007',
    5e9,
    -0.5,
    false,
    new Date('2027-03-04'),
    new Date('2027-03-04T06:05Z'),
    new Date('1899-12-30T14:05Z'),
    'javascript:alert(1)',
    -33.85,
    151.2,
    'Pool; Spa',
  ])
  t.ok(sheet.getCell('A3').value.startsWith(awkward.slice(0, awkward.indexOf('_x'))))
  t.equal(sheet.getCell('F4').value, '1850-01-01')
})

const selection = 'select name, "Name_", stars, change, place_lat, tags from inns where not open'
const selected = {
  name: awkward,
  Name_: '007',
  stars: 5e9,
  change: -0.5,
  place_lat: -33.85,
  tags: '["Pool","Spa"]',
}

t.test('SQL loads into SQLite', async (t) => {
  const database = new DatabaseSync(':memory:')
  database.exec(
    String(await exported('sql', [Array.from({ length: 600 }, (_, id) => record(`${id}`, {})), records])),
  )
  t.same(database.prepare(selection).all(), [selected])
  t.same(database.prepare('select count(*) as count from inns').get(), { count: 603 })
})

t.test('SQL loads into PostgreSQL', needsPostgres(), async (t) => {
  const client = new pg.Client(await emptyDatabase())
  await client.connect()
  t.teardown(() => client.end())
  await client.query(String(await exported('sql')))
  t.same((await client.query(selection)).rows, [{ ...selected, stars: '5000000000' }])
})

t.test('HTML shows markup as text, and links only to the web', async (t) => {
  const $ = cheerio.load(await exported('html'))
  t.equal($('tbody tr').eq(1).children().first().text(), awkward)
  t.equal($('script').length, 0)
  t.same(
    [
      ...new Set(
        $('a')
          .toArray()
          .map(({ attribs }) => attribs.href),
      ),
    ],
    ['https://inns.example/?a=1&b=2'],
  )
})

t.test('DOCX is a table, or a table for each record when there are many fields', async (t) => {
  for (const [chosen, tables] of [
    [fields.slice(0, 3), 1],
    [fields, 3],
  ]) {
    const $ = cheerio.load(
      strFromU8(unzipSync(await exported('docx', undefined, chosen))['word/document.xml']),
      { xml: true },
    )
    t.equal($('w\\:tbl').length, tables)
    t.ok($.text().includes(awkward.replace('\n', '')))
  }
})

t.test('every part of an Office file is well-formed, with records or without', async (t) => {
  for (const format of ['xlsx', 'docx'])
    for (const pages of [[records], []])
      for (const [name, part] of Object.entries(unzipSync(await exported(format, pages))))
        t.doesNotThrow(() => new SaxesParser({ xmlns: true }).write(strFromU8(part)).close(), name)
})

t.test('records are read only as fast as the file is taken, and no more once it is dropped', async (t) => {
  for (const format of exportFormatNames) {
    let [asked, isClosed] = [0, false]
    async function* pages() {
      try {
        for (;;) yield [record(`${asked++}`, { name: randomBytes(15_000).toString('hex') })]
      } finally {
        isClosed = true
      }
    }
    for await (const _ of exportFormats[format].write({ name: 'inns', fields, pages: pages() })) {
      if (asked < 3) continue
      await setTimeout(100)
      break
    }
    await setTimeout(50)
    t.ok(asked < 30 && isClosed, `${format} asked for ${asked} pages`)
  }
})

t.test('a failing store fails the export, rather than ending the file early', async (t) => {
  async function* failing() {
    yield records
    throw new Error('store is gone')
  }
  for (const format of exportFormatNames)
    await t.rejects(exported(format, failing()), /store is gone/, format)
})
