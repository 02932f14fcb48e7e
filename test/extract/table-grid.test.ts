import t from 'tap'
import { extract, recordsOf } from './support/read.ts'

const fields = { city: { column: 'City' }, price: { column: 'Price', type: 'number' } }
const read = (rows, table = {}) =>
  recordsOf({ table: { headers: ['City', 'Price'], ...table }, fields }, `<table>${rows}</table>`)
const both = [
  { city: 'Oslo', price: 90 },
  { city: 'Bern', price: 70 },
]

t.test('a spanning cell fills its rows, and a short row shifts nothing', async (t) => {
  const markup =
    '<table><tr><th>City<th>Price<th>Unit<tr><th>Oslo<td>90<td rowspan=2>EUR<tr><th>Riga<tr><th>Bern<td>70<td>CHF'
  t.same(recordsOf({ table: { headers: ['City'] }, fields: { ...fields, unit: { column: 2 } } }, markup), [
    { city: 'Oslo', price: 90, unit: 'EUR' },
    { city: 'Riga', price: null, unit: 'EUR' },
    { city: 'Bern', price: 70, unit: 'CHF' },
  ])
})

t.test('a table as people write it reads like a clean one', async (t) => {
  const [head, oslo, bern] = ['<tr><th>City<th>Price', '<tr><td>Oslo<td>90', '<tr><td>Bern<td>70']
  for (const rows of [
    `<tr><td> CITY <td><b>price:</b>${oslo}${bern}`,
    `<tr><th colspan=99>Prices<tr><td>Updated today<td>${head}${oslo}${bern}`,
    `<tr><td><td>${head}<tr>${oslo}<tr><td>&nbsp;<td>${bern}`,
    `${head}${oslo}<tr><td colspan=2>Switzerland${head}${bern}`,
    '<tr><th>Price<sup>[1]</sup><th>City ▲<tr><td>90<td>Oslo<tr><td>70<td>Bern',
    `${head}${oslo}<tr><th>Price<th>City<tr><td>70<td>Bern`,
    `<thead>${head}<tfoot>${bern}<tbody>${oslo}`,
    `<tr><td>Menu<td><table>${head}${oslo}${bern}</table>`,
    '<tr><th colspan=2>City<th>Price<tr><td><img src=no.png><td>Oslo<td>90<tr><td><td>Bern<td>70',
    `${head}${oslo}</table><table>${head}${bern}`,
    `${head}${oslo}${bern}<tr><td><b>Total</b><td>160`,
    `${head}${oslo}${bern}<tr><td>Subtotal<td>160<tr><th>Grand total:<th>160.00`,
    `${head}${oslo}${bern}<tfoot><tr><td>Total of all pages<td>4,160`,
    '<tr><th>Rank<th>City<th>Price<tr><td>1<td>Oslo<td>90<tr><td>2<td>Bern<td>70<tr><td colspan=2>Average<td>80',
  ]) {
    t.same(read(rows), both, rows)
  }
})

t.test('a row that is only called Total is a record', async (t) => {
  const rows = '<tr><th>City<th>Price<tr><td>Oslo<td>90<tr><td>Bern<td>70<tr><td>Total<td>120'
  t.same(read(rows), [...both, { city: 'Total', price: 120 }])
})

t.test('a table is chosen by headers, selector and index', async (t) => {
  const rows =
    '<tr><th>City<th>Price<tr><td>Oslo<td>90</table><div class=late><table><tr><th>City<th>Price<tr><td>Bern<td>70'
  t.same(read(rows, { index: 0 }), [both[0]])
  t.same(read(rows, { css: '.late' }), [both[1]])
  t.same(read('<tr><th>City<th>Rate<tr><td>Oslo<td>90'), [])
  t.same(read('<tr><th>City<td>Oslo<td>Bern<tr><th>Price<td>90<td>70', { sideways: true }), both)
})

t.test('stacked headers are named together, and an ambiguous name is a problem', async (t) => {
  const markup = `<table><tr><td rowspan=2>Code<td colspan=2>Buy<td colspan=2>Sell<tr><td>Cash<td>Transfer<td>Cash<td>Cheque
    <tr><td>USD<td>1<td>2<td>3<td>4`
  const columns = {
    code: { column: 'code' },
    a: { column: 'Sell Cash' },
    b: { column: 'Transfer' },
    c: { column: 'Cash' },
  }
  t.match(extract({ table: { headers: ['Code'] }, fields: columns }, markup), {
    records: [{ values: { code: 'USD', a: '3', b: '2', c: null } }],
    problems: [{ message: /Buy Cash; Sell Cash/ }],
  })
})

t.test('spans are bounded', async (t) => {
  t.same(read('<tr><th>City<th>Price<tr><td>Oslo<td rowspan=99999999>90<tr><td colspan=-4>Bern'), [
    both[0],
    { city: 'Bern', price: 90 },
  ])
  t.throws(() => read('<tr><td colspan=1000 rowspan=0>x'.repeat(5000)), {
    code: 'page_failed',
    message: /spans/,
  })
})
