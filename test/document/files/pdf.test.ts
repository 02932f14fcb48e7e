import t from 'tap'
import { openResponse } from '../../../src/document/open.ts'
import { seeded } from '../../support/random.ts'
import { buildPdf, clean, columns, layOut, readFile, SCAN } from './support.ts'

const header = ['Currency', 'Buy', 'Sell']
const group = columns(...header)
const first = [
  ['US dollar', 1.5, 1.75],
  ['Yen', 160.25, null],
  ['Swiss franc', null, 0.75],
]
const second = [
  ['Krona', 11.5, 11.75],
  ['Pound', 0.25, 0.5],
]
const margins = (page) => [
  [50, 40, 'The Central Bank'],
  [50, 800, 'Printed today'],
  [480, 800, `Page ${page} of 2`],
]

t.test('a table runs over pages, with or without its header, between running heads and notes', async (t) => {
  const top = [...margins(1), [150, 70, 'Rates of 4 March 2027'], ...layOut([header, ...first])]
  const end = [...margins(2), [50, 200, 'All rates are indicative, and may change during the day.']]
  for (const [how, rest] of Object.entries({
    repeated: layOut([header, ...second]),
    'not repeated': layOut(second),
    resized: layOut(second, 100, 60),
  }))
    t.same(await readFile(buildPdf([top, [...end, ...rest]]), group), clean([...first, ...second]), how)
  const fields = { day: { heading: 'p', regex: 'of (.+)', type: 'date' }, name: { column: 0 } }
  t.same((await readFile(buildPdf([top]), { ...group, fields })).rows[0], ['2027-03-04', 'US dollar'])
})

t.test('a header over two columns belongs to both', async (t) => {
  const page = [
    [240, 82, 'Buying'],
    [440, 82, 'Selling'],
    ...layOut([
      ['Code', 'Cash', 'Wire', 'Cash', 'Wire'],
      ['USD', 1.5, 2.5, 3.5, 4.5],
    ]),
  ]
  t.same(
    await readFile(buildPdf([page]), columns('Code', 'Buying Wire', 'Selling Cash')),
    clean([['USD', 2.5, 3.5]]),
  )
})

t.test('a cell whose text wraps is one cell, above or below its numbers', async (t) => {
  const page = [
    ...layOut([header, ['Yen', 1.5, 2.5], ['Krona', 1.5, 2.5], ['United Arab', 3.5, 4.5]]),
    [50, 166, 'Emirates Dirham'],
    [50, 184, 'Special'],
    ...layOut(
      [
        ['Drawing Right', 5.5, 6.5],
        ['Pound', 7.5, 8.5],
      ],
      196,
    ),
  ]
  t.same((await readFile(buildPdf([page]), columns('Currency'))).rows.flat(), [
    'Yen',
    'Krona',
    'United Arab Emirates Dirham',
    'Special Drawing Right',
    'Pound',
  ])
})

t.test('a row with words in place of its numbers is a row, and its text may wrap', async (t) => {
  const fields = { name: { column: 'Name' }, buy: { column: 'Buy' } }
  const row = (y, name, buy = '1.5', sell = '2.5') => layOut([['Item', name, buy, sell]], y)
  const page = [
    ...layOut([['Kind', 'Name', 'Buy', 'Sell']]),
    ...row(114, 'Rouble', 'closed', 'suspended'),
    ...row(132, 'Yen'),
    ...row(150, 'Krona'),
    [184, 168, 'United'],
    ...row(174, null, 'Soon', 'Later'),
    [184, 180, 'Dirham'],
    ...row(198, 'Pound'),
    ...row(216, 'Franc'),
  ]
  t.same(
    await readFile(buildPdf([page]), { table: { headers: ['Kind'] }, fields }),
    clean([
      ['Rouble', 'closed'],
      ['Yen', '1.5'],
      ['Krona', '1.5'],
      ['United Dirham', 'Soon'],
      ['Pound', '1.5'],
      ['Franc', '1.5'],
    ]),
  )
})

t.test('a running head in small type is left out, however close it is to the rows', async (t) => {
  const head = [50, 89, 'Printed today', 7]
  const pages = [
    [[50, 40, 'Printed today', 7], ...layOut([header, ...first])],
    [head, ...layOut(second)],
  ]
  const { text } = await openResponse({ body: Buffer.from(buildPdf(pages)) }, { tables: true })
  t.equal(text.match(/Printed today/g)?.length, 1)
  t.same(await readFile(buildPdf(pages), group), clean([...first, ...second]))
})

t.test('any grid of numbers with gaps comes back as it was laid out', async (t) => {
  const { next: random } = seeded(4)
  const number = () => Number((random() * 10 ** Math.floor(random() * 5)).toFixed(3)) + 1
  for (let round = 0; round < 40; round++) {
    const names = ['Name', 'Alpha', 'Beta', 'Gamma', 'Delta'].slice(0, 3 + Math.floor(random() * 3))
    const rows = Array.from({ length: 2 + random() * 12 }, (_, y) => {
      const filled = 1 + Math.floor(random() * (names.length - 1))
      return names.map((_, x) =>
        x === 0
          ? `Row ${'abcdefghijklmno'[y]}`
          : x === filled || random() < 0.7
            ? Number(number().toFixed(3))
            : null,
      )
    })
    const cut = 1 + Math.floor(random() * rows.length)
    const pages = [layOut([names, ...rows.slice(0, cut)]), layOut(rows.slice(cut))]
    t.same((await readFile(buildPdf(pages), columns(...names))).rows, rows)
  }
})

t.test('a scanned page among others is reported, and the rest is read', async (t) => {
  t.match(await readFile(buildPdf([layOut([header, ...first]), SCAN, []]), group), {
    rows: first,
    rejected: 1,
    problems: [/page 2 of the PDF has no text layer/],
  })
})

t.test('a PDF that cannot be read says why', async (t) => {
  const table = buildPdf([layOut([header, ...first])])
  const key = `<${'ab'.repeat(32)}>`
  const lock = `/ID [<01> <01>] /Encrypt << /Filter /Standard /V 1 /R 2 /P -1 /O ${key} /U ${key} >>`
  for (const [content, message] of [
    [buildPdf([SCAN]), /scanned.*OCR/],
    [buildPdf([layOut([header])], lock), /locked with a password/],
    [table.slice(0, table.indexOf('Swiss')), /damaged or cut short/],
  ])
    await t.rejects(readFile(content, group), { code: 'page_failed', message })
})

t.test('wherever its texts stand, none is lost from the page', async (t) => {
  const { int, pick } = seeded(8)
  let serial = 100
  for (let round = 0; round < 100; round++) {
    const item = (y) => [int(0, 7) * 70 + int(0, 20), y, pick([`${++serial}.5`, `Word${++serial}x`])]
    const line = (_, at) => Array.from({ length: int(0, 4) }, () => item(60 + at * 14))
    const page = Array.from({ length: int(4, 14) }, line).flat()
    const { text } = await openResponse(
      { body: Buffer.from(buildPdf([[[50, 20, 'Title'], ...page]])) },
      { tables: true },
    )
    const lost = page.filter(([, , word]) => !text.includes(word as string))
    if (lost.length > 0) return t.same(lost, [], `round ${round}`)
  }
  t.pass()
})
