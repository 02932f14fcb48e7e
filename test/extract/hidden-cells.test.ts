import t from 'tap'
import { fieldOf, recordsOf } from './support/read.ts'

const fields = { code: { column: 'Code' }, rate: { column: 'Rate' }, second: { column: 1 } }
const read = (rows) =>
  recordsOf({ table: { headers: ['Code'] }, fields }, `<table>${rows}</table>`).map((row) =>
    Object.values(row).join(' '),
  )

t.test('a hidden cell takes no column', async (t) => {
  for (const [head, cell] of [
    ['', '<td style="display:none">9931'],
    ['', '<td hidden colspan=2>9931'],
    ['', '<td class="id hidden">9931'],
    ['<th hidden>Id', '<td style="color: red; DISPLAY: none !important">9931'],
    ['<th hidden>Rate', ''],
    ['<th class=d-none>Id', '<td style="display:none">9931'],
  ]) {
    const rows = `<tr><th>Code${head}<th>Rate<tr><td>USD${cell}<td>1<tr><td>JPY${cell}<td>2`
    t.strictSame(read(rows), ['USD 1 1', 'JPY 2 2'], head + cell)
  }
})

t.test('a hidden cell is not the value of a label', async (t) => {
  for (const rows of [
    '<tr><td>Rate<td hidden>9931<td>1',
    '<tr><th>Code<th>Rate<tr><td>USD<td hidden>9931<td>1',
  ])
    t.equal(fieldOf({ afterLabel: 'Rate' }, `<table>${rows}</table>`), '1', rows)
})

t.test('a class alone hides no column of an even table', async (t) => {
  const rows =
    '<tr><th>Code<th class="hidden md:table-cell">Rate<tr><td>USD<td class="hidden md:table-cell">1'
  t.strictSame(read(rows), ['USD 1 1'])
})

t.test('a collapsed <col> takes no column, and display: none on it changes nothing', async (t) => {
  const rows = '<tr><th>Code<th>Id<th>Rate<tr><td>USD<td>9931<td>1'
  t.strictSame(read(`<col><col style="visibility:collapse"><col>${rows}`), ['USD 1 1'])
  t.strictSame(read(`<col><col style="display:none"><col>${rows}`), ['USD 1 9931'])
})

t.test('a hidden row keeps its record, and shifts no other row', async (t) => {
  const head = '<tr><th>Code<th>Rate'
  t.strictSame(read(`${head}<tr><td rowspan=2>USD<td>1<tr hidden><td>JPY<td>2<tr><td>3`), [
    'USD 1 1',
    'JPY 2 2',
    'USD 3 3',
  ])
  t.strictSame(read(`${head}<tr><td rowspan=2>USD<td>1<tr hidden><td>2<tr><td>JPY<td>3`), [
    'USD 1 1',
    'USD 2 2',
    'JPY 3 3',
  ])
})
