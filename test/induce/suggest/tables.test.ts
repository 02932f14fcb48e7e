import t from 'tap'
import { best, nameOf, pageOf, recordsOf, suggestChecked, times } from './support.ts'

const row = (cells, tag = 'td') => `<tr>${cells.map((cell) => `<${tag}>${cell}</${tag}>`).join('')}</tr>`
const table = (...rows) => `<table>${rows.join('')}</table>`

t.test('a title, stacked headers, a repeated header and an empty row are not data', async (t) => {
  const header =
    '<tr><th rowspan=2>货币名称</th><th colspan=2>买入价</th></tr><tr><th>现汇</th><th>现钞</th></tr>'
  const { kind, records, group } = best(
    table(
      '<tr><td colspan=3>外汇牌价 2027年3月4日</td></tr>',
      header,
      row(['美元', '7.12', '7.02']),
      row(['', '', '']),
      header,
      row(['欧元', '7.81', '-']),
      row(['日元', '4.7', '4.5']),
    ),
  )
  t.equal(kind, 'table')
  t.strictSame(records[1], { currencyName: '欧元', buyTransfer: 7.81, buyCash: null, date: '2027-03-04' })
  t.equal(records.length, 3)
  t.equal(group.fields.buyCash.label, '买入价 现钞')
})

t.test('a header of plain cells is found, and the numbers decide the locale', async (t) => {
  const { records, template, group } = best(
    table(
      row(['Mã NT', 'Giá bán']),
      row(['USD', '25.340,00']),
      row(['EUR', '27.100,50']),
      row(['GBP', '32.001,00']),
    ),
  )
  t.strictSame(records[1], { maNt: 'EUR', giaBan: 27100.5 })
  t.match(group, { key: ['maNt'], fields: { maNt: { type: 'currency' }, giaBan: { label: 'Giá bán' } } })
  t.same(recordsOf(template, pageOf(table(row(['Giá bán', 'Mã NT']), row(['1.085', 'JPY'])))), [
    { maNt: 'JPY', giaBan: 1085 },
  ])
})

t.test('a cell that spans rows belongs to each of them', async (t) => {
  const { records } = best(
    table(
      row(['City', 'Price', 'Currency'], 'th'),
      '<tr><th>Oslo<td>90<td rowspan=2>EUR',
      '<tr><th>Riga',
      '<tr><th>Bern<td>70<td>CHF',
    ),
  )
  t.same(records.map(Object.values), [
    ['Oslo', 90, 'EUR'],
    ['Riga', null, 'EUR'],
    ['Bern', 70, 'CHF'],
  ])
})

t.test('labels down the first column are read sideways', async (t) => {
  const { records, group } = best(
    `<h1>Amber</h1>${table('<tr><th>Address<td>1 Mill Lane', '<tr><th>Rooms<td>212', '<tr><th>Opened<td>2001-03-04')}`,
  )
  t.ok(group.table.sideways)
  t.strictSame(records, [{ title: 'Amber', address: '1 Mill Lane', rooms: 212, opened: '2001-03-04' }])
})

t.test('of nested tables only the innermost is data', async (t) => {
  const data = table(
    row(['Name', 'Rooms'], 'th'),
    times(4, (n) => row([nameOf(n), n + 10])),
  )
  const { candidates } = suggestChecked([
    pageOf(table(row(['Logo', 'Welcome', 'Help']), row(['Menu', data, 'Adverts']), row(['a', 'b', 'c']))),
  ])
  t.same(
    candidates.filter(({ kind }) => kind === 'table').map(({ records }) => records.length),
    [4],
  )
})

t.test('tables with the same headers are joined, each row with its section', async (t) => {
  const part = (title, from) =>
    `<h2>${title}</h2>${table(
      row(['Name', 'Rooms'], 'th'),
      times(2, (n) => row([nameOf(from + n), n + 10])),
    )}`
  t.same(
    best(part('North', 0) + part('South', 2)).records.map(({ section }) => section),
    ['North', 'North', 'South', 'South'],
  )
})

t.test('footnote marks are left out, and one odd value in a long column keeps it text', async (t) => {
  const rows = times(900, (n) =>
    row([`Inn ${n}`, `${n + 1}<sup><a href="#note">[1]</a></sup>`, n === 301 ? 'many' : n]),
  )
  const { records } = best(table(row(['Name', 'Rooms', 'Beds'], 'th'), rows))
  t.strictSame(records[301], { name: 'Inn 301', rooms: 302, beds: 'many' })
})

t.test('headers that are no valid field names still give fields', async (t) => {
  const headers = ['__proto__', 'constructor', 'parent', '2027', 'Ω', 'a"b', 'Ω']
  const { records } = best(
    table(
      row(headers, 'th'),
      times(3, (n) => row(headers.map((_, x) => `v${n}${x}`))),
    ),
    'table',
  )
  t.same(
    Object.values(records[0]),
    headers.map((_, x) => `v0${x}`),
  )
})
