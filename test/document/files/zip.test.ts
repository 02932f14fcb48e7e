import t from 'tap'
import { parsePage } from '../../../src/document/open.ts'
import { buildPdf, buildWorkbook, buildZip, clean, columns, readFile, SCAN } from './support.ts'

const group = columns('Code', 'Rate')
const csv = 'Code,Rate\nUSD,1\n'
const png = Buffer.from('89504e470d0a1a0a0000', 'hex')

t.test('the tables of all files are read, or those of the files that are named', async (t) => {
  const files = {
    'data/a.csv': csv,
    'b.xlsx': await buildWorkbook({
      B: [
        ['Code', 'Rate'],
        ['JPY', 2],
      ],
    }),
    'inner.zip': buildZip({ 'c.tsv': 'Code\tRate\nCHF\t3\n' }),
    'readme.txt': 'Rates, as published.\n',
    'logo.png': png,
    '__MACOSX/data/._a.csv': csv,
  }
  for (const level of [0, 6] as const)
    t.same(
      await readFile(buildZip(files, level), group),
      clean([
        ['USD', 1],
        ['JPY', 2],
        ['CHF', 3],
      ]),
    )
  t.same(
    await readFile(buildZip(files), { ...group, table: { headers: ['Code'], sheet: 'a.csv' } }),
    clean([['USD', 1]]),
  )
})

t.test('JSON, JSON Lines, XML and text in an archive are read as they are outside it', async (t) => {
  const json = { json: '$', fields: { id: { json: 'id' } } }
  t.same((await readFile(buildZip({ 'a.jsonl': '{"id":"1"}', 'b.json': '[{"id":"2"}]' }), json)).rows, [
    ['1'],
    ['2'],
  ])
  const xml = '<?xml version="1.0"?><Rates><Rate id="1"/></Rates>'
  t.same(
    (
      await readFile(buildZip({ 'a.xml': xml, 'b.xml': xml }), {
        each: 'Rate',
        fields: { id: { attr: 'id' } },
      })
    ).rows,
    [['1'], ['1']],
  )
  t.same((await readFile(buildZip({ 'a.csv': csv }), { regex: '(?<code>\\w+),\\d' })).rows, [['USD']])
})

t.test('a file that cannot be read is reported, unless `sheet` leaves it out', async (t) => {
  const file = buildZip({ 'a.csv': csv, 'scan.pdf': buildPdf([SCAN]) })
  t.match(await readFile(file, group), {
    rows: [['USD', 1]],
    rejected: 1,
    problems: [/scan\.pdf: The PDF has no text layer/],
  })
  t.same(
    await readFile(file, { ...group, table: { headers: ['Code'], sheet: '*.csv' } }),
    clean([['USD', 1]]),
  )
})

t.test('an archive that cannot be read says why', async (t) => {
  const edit = (change) => {
    const file = buildZip({ 'a.csv': csv.repeat(50) })
    change(file, file.indexOf('PK\x01\x02'))
    return file
  }
  const [FLAGS, CHECKSUM, SIZE] = [8, 16, 24]
  for (const [content, message] of [
    [edit((file, entry) => file.writeUInt16LE(1, entry + FLAGS)), /locked with a password/],
    [
      edit((file, entry) => file.writeUInt32LE(2 ** 30, entry + SIZE)),
      /unpacks to more than the limit of 200 MB/,
    ],
    [edit((file, entry) => file.writeUInt32LE(20, entry + SIZE)), /damaged.*too many bytes/],
    [edit((file, entry) => file.writeUInt32LE(1, entry + CHECKSUM)), /a\.csv fails its checksum/],
    [buildZip({ 'logo.png': png }), /no file that can be read: logo\.png/],
    [buildZip({ '[Content_Types].xml': '<a/>', 'word/document.xml': '<a/>' }), /office document/],
    [
      [1, 2, 3, 4].reduce((inner) => buildZip({ 'a.zip': inner }), Buffer.from(csv)),
      /nested more than 3 deep/,
    ],
  ])
    await t.rejects(readFile(content, group), { code: 'page_failed', message })
})

t.test('an unknown format is an error, never an empty document', async (t) => {
  await t.rejects(readFile(png, group), {
    code: 'page_failed',
    message: /format of this binary file .* is not known/,
  })
  t.throws(() => parsePage({ kind: 'yaml' as never, text: 'a: 1' }), { message: /"yaml" is not known/ })
})
