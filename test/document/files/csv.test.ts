import { readFileSync } from 'node:fs'
import t from 'tap'
import { parse } from 'yaml'
import { openResponse } from '../../../src/document/open.ts'
import { seeded } from '../../support/random.ts'
import { clean, columns, readFile } from './support.ts'

const group = columns('Code', 'Buy', 'Sell')
const plain = 'Code,Buy,Sell\nUSD,1.5,1.75\nJPY,160,162.5\nCHF,0.5,0.75\n'
const rows = [
  ['USD', 1.5, 1.75],
  ['JPY', 160, 162.5],
  ['CHF', 0.5, 0.75],
]

t.test('each example in the manual gives the records shown', async (t) => {
  const manual = readFileSync(new URL('../../../docs/files.md', import.meta.url), 'utf8')
  const examples = [...manual.matchAll(/```csv\n(.*?)```\s*```yaml\n(.*?)```\s*```json\n(.*?)```/gs)]
  t.ok(examples.length >= 3)
  for (const [, file, yaml, records] of examples)
    t.same(await readFile(file, parse(yaml)), clean(JSON.parse(records).map(Object.values)))
})

t.test('a file gives the same records however it was saved', async (t) => {
  const saved = {
    plain,
    semicolons: plain.replaceAll(',', ';'),
    tabs: plain.replaceAll(',', '\t'),
    pipes: plain.replaceAll(',', '|'),
    'a named separator': `sep=:\n${plain.replaceAll(',', ':')}`,
    'spaces and quotes': plain.replace(/,([^,\n]+)/g, ', "$1"'),
    'spaces, and quotes in some rows': plain.replaceAll(',', ', ').replace(/(1\.5|160)/g, '"$1"'),
    'a byte order mark': `\ufeff${plain}`,
    'UTF-16': Buffer.from(`\ufeff${plain}`, 'utf16le'),
    'mixed line ends': plain.replace('\n', '\r\n').replace(/\n$/, '\r'),
    titles: `Rates, March, 2027\nBank,,\nDate:,2027-03-04\nRows,3\n\n${plain}`,
    'many titles': `${'A title\n'.repeat(40)}${plain}`,
    'empty rows': plain.replaceAll('\n', '\n,,\n\n'),
    'empty columns': plain.replace(/^(.+)$/gm, ',$1,,'),
    notes: `${plain}\nSource: the bank, its branches, and others\nAll rates are indicative\n* provisional,,\n`,
    'a repeated header': plain.replace('JPY', 'Code,Buy,Sell\nJPY'),
    'a section title': plain.replace('JPY', '\nAsia,,\nJPY'),
    'a row of units': plain.replace('USD', ',per unit,per unit\nUSD'),
    'a row of dashes': plain.replace('USD', ',-,-\nUSD'),
    totals: `${plain}Total,162,165\n`,
    subtotals: `${plain.replace('CHF', 'Subtotal,161.5,164.25\nCHF')}Subtotal,0.5,0.75\nTotal,162,165\n`,
    'text kept by a formula': plain.replace('USD', '="USD"'),
    'a stray zero byte': plain.replace('USD', 'USD\0'),
    'another table': `${plain}\nMetals\nMetal,Price,Change\nGold,4000,1\n`,
  }
  for (const [how, file] of Object.entries(saved)) t.same(await readFile(file, group), clean(rows), how)
  for (const contentType of ['text/csv', 'text/html', 'application/vnd.ms-excel', 'application/octet-stream'])
    t.same(await readFile(plain, group, { contentType }), clean(rows), contentType)
})

t.test('decimal commas do not pass for the separator', async (t) => {
  const file = plain.replaceAll(',', ';').replaceAll('.', ',')
  t.same(await readFile(file, group, { locale: 'de' }), clean(rows))
})

t.test('a row that has words in place of its numbers stays a record', async (t) => {
  const fields = { code: { column: 'Code' } }
  for (const odd of ['CUP,closed,closed', 'CUP,N/A,N/A', 'CUP,,'])
    for (const at of [1, 2, 4]) {
      const lines = plain.trim().split('\n').toSpliced(at, 0, odd)
      const codes = lines.slice(1).map((line) => [line.slice(0, 3)])
      t.same((await readFile(lines.join('\n'), { ...group, fields })).rows, codes, `${odd} in line ${at}`)
    }
})

t.test('a row of words after a gap or a title does not begin another table', async (t) => {
  const tables = {
    'a currency': ['USD', 'JPY', 'RUB,Ask at desk,By phone', 'CHF'],
    'numbers like years': ['USD', 'JPY', 'RUB,2024,2025', 'CHF'],
    'an article number': ['A-1', 'A-22', 'B-3,Soon,Later', 'B-4'],
    statuses: ['Dollar', 'Yen', 'Rouble,Closed,not quoted', 'Franc'],
  }
  for (const [how, keys] of Object.entries(tables))
    for (const before of ['\n', 'Asia\n', '\nAsia,,\n']) {
      const lines = keys.map((key) => (key.includes(',') ? before + key : `${key},1.5,2.5`))
      t.same(
        await readFile(`Code,Buy,Sell\n${lines.join('\n')}\n`, columns('Code')),
        clean(keys.map((key) => [key.split(',')[0]])),
        `${how} after ${JSON.stringify(before)}`,
      )
    }
})

t.test('a row that may be a header or data is reported, unless the template settles it', async (t) => {
  const file = 'Name,Buy,Sell\nDollar,1.5,2.5\nYen,3.5,4.5\n\nRouble,Soon,Later\nFranc,5.5,6.5\n'
  const above = [['Dollar'], ['Yen']]
  t.match(await readFile(file, columns('Name')), {
    rows: above,
    rejected: 1,
    problems: [/"Rouble \| Soon \| Later" was taken for the header/],
  })
  t.same(await readFile(file, { ...columns('Name'), table: { headers: ['Name'], index: 0 } }), clean(above))
  t.same(await readFile(file, columns('Rouble')), clean([['Franc']]))
  t.same(await readFile(file.replace('Soon', 'Buy'), columns('Name')), clean(above))
})

t.test(
  'wherever a row of words as wide as its table stands, the rows below it are read or reported',
  async (t) => {
    const { int, pick } = seeded(5)
    for (let round = 0; round < 500; round++) {
      const keys = pick(['USD JPY SDR CHF XYZ GBP', 'Tea Milk Rice Salt Oil Jam', 'A1 A2 B3 B4 C5 C6']).split(
        ' ',
      )
      const words = int(0, 5)
      const lines = keys.map((key, y) => {
        const values =
          y === words
            ? pick(['Soon,Later', 'Soon,Soon', 'closed,Ask', ',Soon'])
            : pick(['1.5,2.5', '3.5,4.5', '1.5,'])
        return `${y === words ? pick(['', '\n', 'Asia\n', '\nAsia,,,\n']) : ''}${key},${values},${pick(['', '', 'new'])}`
      })
      const file = `Code,Buy,Sell,Remark\n${lines.join('\n')}\n`
      const { rows, rejected } = await readFile(file, columns('Code'))
      if (rejected === 0 && !keys.every((key) => rows.flat().includes(key)))
        return t.same(rows.flat(), keys, JSON.stringify(file))
    }
    t.pass()
  },
)

t.test('a short line is rejected if its values have moved or the file ends in it', async (t) => {
  const file = 'Code,Name,Buy,Sell\nUSD,Dollar,1.5,1.75\nJPY,Yen,160,162.5\nCHF,Franc,0.5,0.75\n'
  t.match(await readFile(file.replace('Yen,', ''), group), { rejected: 1, problems: [/line 3 .* missing/] })
  t.match(await readFile(file.slice(0, -8), group), { rejected: 1, problems: [/line 4 .* cut short/] })
  const cutBeforeNumbers = file.slice(0, file.indexOf('anc'))
  t.match(await readFile(cutBeforeNumbers, group), { rejected: 1, problems: [/line 4 .* cut short/] })
  t.same(await readFile(file.replace(',0.75', ''), group), clean([rows[0], rows[1], ['CHF', 0.5, null]]))
})

t.test('a value in TSV that only begins with a quotation keeps its quotes', async (t) => {
  const file = 'Name\tPrice\n"Best" TV\t5\n32" TV\t6\n"A ""big""\n""new"" TV"\t7\n"Top" 40" TV\t8\n'
  const names = ['"Best" TV', '32" TV', 'A "big" "new" TV', '"Top" 40" TV']
  t.same(await readFile(file, columns('Name')), clean(names.map((name) => [name])))
})

t.test('a last row that is called Total but adds up nothing is a record', async (t) => {
  t.same(await readFile(`${plain}Total,55,56\n`, group), clean([...rows, ['Total', 55, 56]]))
})

t.test('a row among the data that is called Total is a record unless all its numbers are sums', async (t) => {
  const file = 'Name,Rank,Sales\nShell,1,300\nBP,2,250\nTotal,3,200\nEni,4,90\n'
  t.same(await readFile(file, columns('Name')), clean([['Shell'], ['BP'], ['Total'], ['Eni']]))
})

t.test('a last row that is called Total and has words of its own is a record', async (t) => {
  const file = 'Name,City,Rank\nShell,London,1\nEni,Rome,2\nTotal,Paris,3\n'
  t.same(await readFile(file, columns('Name')), clean([['Shell'], ['Eni'], ['Total']]))
})

t.test('rows that leave the last column empty below a row of words are not lost in silence', async (t) => {
  const file = 'Code,Buy,Sell\nTea,1.5,2.5\nMilk,3.5,4.5\nRice,1.5,2.5\n\nSalt,Soon,\nOil,1.5,\nJam,1.5,\n'
  const { rows, rejected } = await readFile(file, columns('Code'))
  t.ok(rows.length === 6 || rejected > 0)
})

t.test('rows of words with too many fields do not begin another table', async (t) => {
  const file = 'Name,City\nA,Oslo\nB,Rome,Italy\nC,Bern,Switzerland\nD,Riga\nE,Kyiv\n'
  t.has(await readFile(file, columns('Name')), { rows: [['A'], ['D'], ['E']], rejected: 2 })
})

t.test('the header may be any of the rows that describe the columns', async (t) => {
  const file = 'Title,Dollar,Yen\nUnits,USD,JPY\n\nUpdated,2027-03-05,2027-03-05\n2027-03-04,1.5,160\n'
  const fields = { day: { column: 0 }, code: { cell: 'header' }, rate: { cell: 'value', type: 'number' } }
  t.same(
    await readFile(file, { table: { headers: ['Units'], unpivot: true }, fields }),
    clean([
      ['2027-03-04', 'USD', 1.5],
      ['2027-03-04', 'JPY', 160],
    ]),
  )
})

t.test('a table that goes on below with other columns is unpivoted by their headers', async (t) => {
  const file = 'Code\t2027-03-01\nUSD\t1.5\n\nContinued\n\nCode\t2027-03-02\nUSD\t1.6\n'
  const fields = { code: { column: 'Code' }, day: { cell: 'header' }, rate: { cell: 'value' } }
  t.same((await readFile(file, { table: { headers: ['Code'], unpivot: true }, fields })).rows, [
    ['USD', '2027-03-01', '1.5'],
    ['USD', '2027-03-02', '1.6'],
  ])
})

t.test('a quoted address is one value, though each of its lines has as many commas as a row', async (t) => {
  const file = 'Code,Buy,Sell\nUSD,1.5,"Acme Ltd\nUnit 3, 12 High St, Soho\nLondon, W1, UK"\nJPY,160,Tokyo\n'
  const fields = { code: { column: 'Code' }, sell: { column: 'Sell' } }
  t.same((await readFile(file, { ...group, fields })).rows, [
    ['USD', 'Acme Ltd Unit 3, 12 High St, Soho London, W1, UK'],
    ['JPY', 'Tokyo'],
  ])
})

t.test('a line with too many fields is rejected, and an open quote fails the file', async (t) => {
  t.match(await readFile(plain.replace('160', '1,600'), group), {
    rows: [rows[0], rows[2]],
    rejected: 1,
    problems: [/line 3 has 4 fields and the header has 3/],
  })
  await t.rejects(readFile(plain.replace('JPY', '"JPY'), group), {
    code: 'page_failed',
    message: /line 3: a quote/,
  })
})

t.test('a file that gives no record says which headers it has', async (t) => {
  t.match((await readFile(plain, columns('Currency'))).problems, [/headers: Code \| Buy \| Sell/])
  t.match((await readFile(Buffer.from('Währung;Kurs\nUSD;1\n', 'latin1'), columns('Währung'))).problems, [
    /fetch.charset/,
  ])
})

t.test("regexes read the file's own text, and lines stay lines without a table", async (t) => {
  const file = 'Name,Rate\nA&amp;B <x>,1\n'
  t.same((await readFile(file, { regex: '(?m)^(?<name>.+),\\d$' })).rows, [['A&amp;B <x>']])
  t.same((await readFile(file, { fields: { first: { line: 0 } } })).rows, [['Name,Rate']])
  const fields = { name: { column: 'Name' }, line: { scope: 'page', regex: '\\n(.+)' } }
  t.same((await readFile(file, { table: { headers: [] }, fields })).rows, [['A&amp;B <x>', 'A&amp;B <x>,1']])
})

t.test('without a template, only text that looks like a table becomes one', async (t) => {
  const kindOf = async (text) => (await openResponse({ body: Buffer.from(text) }, { tables: 'auto' })).kind
  t.equal(await kindOf(plain), 'html')
  t.equal(await kindOf(`${plain}\nChecked by,Ann\nPrinted by,Bo\n`), 'html')
  t.equal(
    await kindOf('Dear all,\nthe talk is at 4, in room 5, as usual.\nBring pens, paper\nand "ideas.\n'),
    'text',
  )
})

t.test('any quoted values come back whole, with any separator', async (t) => {
  const { next: random, pick } = seeded(17)
  const pieces = ['a', 'Zoë', '1', ',', ';', '|', '"', '<b>', '&lt;', ' x', '北', "'", '=']
  const group = {
    table: { headers: ['Id'] },
    fields: { id: { column: 'Id' }, a: { column: 'A' }, b: { column: 'B' } },
  }
  for (let round = 0; round < 300; round++) {
    const word = () =>
      Array.from({ length: 1 + random() * 4 }, () => pick(pieces))
        .join('')
        .trim()
    const data = Array.from({ length: 1 + random() * 6 }, (_, y) => [`r${y}`, word(), word()])
    const separator = pick([',', ';', '\t', '|'])
    const quote = (text) =>
      text.includes(separator) || text.includes('"') ? `"${text.replaceAll('"', '""')}"` : text
    const file = [['Id', 'A', 'B'], ...data].map((row) => row.map(quote).join(separator)).join('\n')
    const { rows } = await readFile(file, group, { contentType: 'text/csv' })
    if (JSON.stringify(rows) !== JSON.stringify(data)) return t.same(rows, data, file)
  }
  t.pass()
})

t.test('whatever the layout, no number of a file is lost from its page', async (t) => {
  const { int, pick } = seeded(3)
  const words = ['', '', '', 'Code', 'Note:', 'Total', 'n/a', 'closed', '2027-03-04', '* a note']
  let serial = 0
  for (let round = 0; round < 1000; round++) {
    const cell = () => (int(0, 2) === 0 ? `${++serial}.5` : pick(words))
    const line = () => Array.from({ length: int(0, 5) }, cell).join(';')
    const file = `sep=;\n${Array.from({ length: int(1, 14) }, line).join('\n')}`
    const { text } = await openResponse({ body: Buffer.from(file) }, { tables: true })
    const lost = file.match(/\d+\.5/g)?.filter((number) => !text.includes(number)) ?? []
    if (lost.length > 0) return t.same(lost, [], file)
  }
  t.pass()
})
