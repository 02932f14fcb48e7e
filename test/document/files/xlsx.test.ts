import { unzipSync } from 'fflate'
import t from 'tap'
import { buildWorkbook, buildZip, clean, columns, readFile } from './support.ts'

const day = new Date('2027-03-04T00:00:00Z')

t.test('numbers and dates need no locale, while text is read by it', async (t) => {
  const file = await buildWorkbook({
    Rates: [
      ['Day', 'Rate', 'At'],
      [day, 1.085, new Date('2027-03-04T14:05:00Z')],
      [day, 0.1 + 0.2, null],
      ['05.03.2027', '1.085,5', null],
    ],
  })
  const fields = {
    day: { column: 'Day', type: 'date', format: 'dd.MM.yyyy' },
    rate: { column: 'Rate', type: 'number' },
    at: { column: 'At', type: 'datetime' },
  }
  t.same(
    await readFile(
      file,
      { table: { headers: ['Day'] }, fields },
      { locale: 'de', timezone: 'Europe/Berlin' },
    ),
    clean([
      ['2027-03-04', 1.085, '2027-03-04T13:05:00.000Z'],
      ['2027-03-04', 0.3, null],
      ['2027-03-05', 1085.5, null],
    ]),
  )
})

t.test('a duration keeps its hours beyond a day', async (t) => {
  const sheet = [
    ['Hours', 'N'],
    [0.25, 1],
    [1.25, 2],
    [4.1875, 3],
  ]
  const file = await buildWorkbook({ A: sheet }, (workbook) => {
    workbook.getWorksheet('A').getColumn(1).numFmt = '[h]:mm'
  })
  t.same(await readFile(file, columns('Hours')), clean([['06:00:00'], ['30:00:00'], ['100:30:00']]))
})

t.test('dates count from 1904 where the workbook says so, in either spelling', async (t) => {
  const file = await buildWorkbook(
    {
      A: [
        ['Day', 'N'],
        [day, 1],
      ],
    },
    (workbook) => {
      workbook.properties.date1904 = true
    },
  )
  const parts = unzipSync(file)
  const spelled = Buffer.from(parts['xl/workbook.xml']).toString().replace('date1904="1"', 'date1904="true"')
  t.match(spelled, 'date1904="true"')
  for (const each of [file, buildZip({ ...parts, 'xl/workbook.xml': spelled })])
    t.same((await readFile(each, columns('Day'))).rows, [['2027-03-04']])
})

t.test(
  'merged headers are stacked, merged cells repeat, and remarks across numbers are no values',
  async (t) => {
    const sheet = [
      ['Rates'],
      [],
      ['Day', 'Buy', null, 'Sell'],
      [null, 'USD', 'EUR', 'USD'],
      [day, 1, 2, 3],
      [null, 4, null, 5],
      [day, 'Public holiday'],
      [],
      ['Email:', 'rates@bank.example'],
    ]
    const file = await buildWorkbook({ A: sheet }, ({ worksheets: [worksheet] }) => {
      for (const range of ['A1:D1', 'A3:A4', 'B3:C3', 'A5:A6', 'B7:D7']) worksheet.mergeCells(range)
    })
    const fields = {
      day: { column: 'Day' },
      side: { cell: 'header', line: 0 },
      code: { cell: 'header', line: -1 },
      rate: { cell: 'value', type: 'number' },
    }
    const cells = [
      ['Buy', 'USD', 1],
      ['Buy', 'EUR', 2],
      ['Sell', 'USD', 3],
      ['Buy', 'USD', 4],
      ['Sell', 'USD', 5],
    ]
    t.same(
      await readFile(file, { table: { headers: ['Day'], unpivot: true }, fields }),
      clean(cells.map((cell) => ['2027-03-04', ...cell])),
    )
  },
)

t.test('all visible sheets are read, or those that are named', async (t) => {
  const sheet = (rate) => [
    ['Code', 'Rate'],
    ['USD', rate],
  ]
  const file = await buildWorkbook(
    { 'Y 2026': sheet(1), 'Y 2027': sheet(2), Old: sheet(3) },
    ({ worksheets }) => {
      worksheets[2].state = 'hidden'
    },
  )
  const read = (sheet) =>
    readFile(file, {
      table: { headers: ['Code'], sheet },
      fields: { sheet: { heading: 'h2' }, rate: { column: 'Rate' } },
    })
  t.same(
    await read(undefined),
    clean([
      ['Y 2026', '1'],
      ['Y 2027', '2'],
    ]),
  )
  t.same(await read('y *'), await read(undefined))
  t.same(await read('Old'), clean([['Old', '3']]))
  t.match(await read(['Y 2027', 'Y 2028']), {
    rows: [['Y 2027', '2']],
    rejected: 1,
    problems: [/no sheet "Y 2028", only Y 2026/],
  })
})

t.test('leading zeros stay, and a formula without a value is a problem', async (t) => {
  const sheet = [
    ['Zip', 'Rate'],
    [1234, { formula: '1+1', result: 2 }],
    [98765, { formula: '1/0', result: { error: '#DIV/0!' } }],
    [5, { formula: 'B2*2' }],
  ]
  const file = await buildWorkbook({ A: sheet }, ({ worksheets }) => {
    worksheets[0].getColumn(1).numFmt = '00000'
  })
  const { rows, problems } = await readFile(file, columns('Zip', 'Rate'))
  t.same(rows, [
    ['01234', 2],
    ['98765', null],
    ['00005', null],
  ])
  t.equal(problems.length, 2)
})

t.test('a workbook that cannot be read says why', async (t) => {
  const compound = Buffer.from('d0cf11e0a1b11ae10000', 'hex')
  const file = await buildWorkbook({ A: [['Code', 'Rate']] })
  const far = await buildWorkbook({ A: [] }, ({ worksheets }) => {
    worksheets[0].getCell('XFD9000').value = 1
  })
  for (const [content, message] of [
    [compound, /old binary Office format such as \.xls/],
    [Buffer.concat([compound, Buffer.from('EncryptedPackage', 'utf16le')]), /locked with a password/],
    [file.subarray(0, 2000), /damaged or cut short/],
    [far, /more than 1500000 cells/],
  ])
    await t.rejects(readFile(content, columns('Code')), { code: 'page_failed', message })
})

t.test('without a locale, only text that has one reading is a number', async (t) => {
  const file = await buildWorkbook({
    A: [
      ['Code', 'Rate'],
      ['A', 1.085],
      ['B', '1.5'],
      ['C', '1,085'],
      ['D', '1.085'],
    ],
  })
  const { rows, problems } = await readFile(file, columns('Code', 'Rate'), { locale: undefined })
  t.same(
    rows.map(([, rate]) => rate),
    [1.085, 1.5, null, null],
  )
  t.match(problems, [/set `locale`/, /set `locale`/])
})
