import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import t from 'tap'
import { siteOf } from '../../fetch/support.ts'
import { startApp } from '../../support/app.ts'
import { runCommand } from '../../support/command.ts'
import { scratchFolder } from '../../support/store.ts'
import { buildPdf, buildWorkbook, buildZip, layOut, SCAN } from './support.ts'

t.setTimeout(300_000)
const app = await startApp(t)
const tableOf = (prefix) => [
  ['Code', 'Rate'],
  ...['A', 'B', 'C', 'D'].map((letter, at) => [`${prefix}${letter}`, at + 1.25]),
]
const toCsv = (rows) => `${rows.map((row) => row.join(';')).join('\n')}\n`
const files = {
  'a.csv': ['text/csv', toCsv(tableOf('CS'))],
  'b.xlsx': ['application/octet-stream', await buildWorkbook({ Rates: tableOf('XL') })],
  'c.pdf': ['application/pdf', buildPdf([layOut(tableOf('PD'))])],
  'd.zip': ['application/zip', buildZip({ 'd.csv': toCsv(tableOf('ZI')) })],
}
const serve =
  ([type, body]) =>
  (response) =>
    response.writeHead(200, { 'content-type': type }).end(body)
const links = Object.keys(files).map((name) => `<a href="${name}">file</a>`)
const site = await siteOf(t, {
  '/': `<h1>Rates</h1>${links.join('')}`,
  '/scan.pdf': serve(['application/pdf', buildPdf([SCAN])]),
  ...Object.fromEntries(Object.entries(files).map(([name, file]) => [`/${name}`, serve(file)])),
})
const fields = { code: { column: 'Code' }, rate: { column: 'Rate', type: 'number' } }
const templateOf = (name, start, group = { table: { headers: ['Code'] }, key: ['code'], fields }) => ({
  name,
  discover: { type: 'links', start: start.map((path) => site.origin + path) },
  extract: [{ collection: name, ...group }],
})

t.test('a crawl reads the files that a page links to, and the next finds them unchanged', async (t) => {
  await app.register(templateOf('linked', ['/']))
  t.has(await app.crawl('linked'), { status: 'done', pages: { fetched: 5 } })
  t.equal((await app.records('linked')).length, 16)
  t.has(await app.crawl('linked'), { status: 'done', pages: { unchanged: 5 } })
})

t.test('a template without tables leaves linked files alone', async (t) => {
  await app.register(templateOf('headings', ['/'], { each: 'h1', fields: { title: ':scope' } } as never))
  t.has(await app.crawl('headings'), { status: 'done', pages: { skipped: 3 } })
})

t.test('a file that cannot be read fails with its cause', async (t) => {
  await app.register(templateOf('scanned', ['/a.csv', '/scan.pdf']))
  const crawl = await app.crawl('scanned')
  t.equal(crawl.status, 'partial')
  t.match((await app.get(`/v1/crawls/${crawl.id}/pages?status=failed`)).pages, [{ cause: /scanned/ }])
})

t.test('what is suggested or learned from a file reads that file', async (t) => {
  for (const name of Object.keys(files)) {
    const url = `${site.origin}/${name}`
    const shown = await app.post('/v1/fetch', { url })
    t.match(shown, { kind: 'html', text: /<table>/ }, name)
    const [, prefix] = /<td>(\w\w)A/.exec(shown.text)
    const records = tableOf(prefix)
      .slice(1)
      .map(([code, rate]) => ({ code, rate }))
    const { candidates } = await app.post('/v1/suggest', { pages: [{ url }] })
    const learned = await app.post('/v1/learn', { examples: [{ url, records: records.slice(0, 2) }] })
    const picked = await app.post('/v1/learn', {
      examples: [{ url, html: shown.text, records: records.slice(0, 2) }],
    })
    for (const { template } of [candidates[0], learned, picked]) {
      const preview = await app.post('/v1/preview', { template, url })
      t.match(Object.values(preview.records)[0], records, name)
    }
  }
})

t.test("a workbook's sheets are suggested as one table, not as records", async (t) => {
  const sheets = ['USD', 'EUR', 'JPY', 'CHF', 'GBP', 'SEK'].map((name) => [
    name,
    [[name], ...tableOf(name).slice(1)],
  ])
  const base64 = (await buildWorkbook(Object.fromEntries(sheets))).toString('base64')
  const [{ template }] = (await app.post('/v1/suggest', { pages: [{ base64 }] })).candidates
  t.equal(Object.values((await app.post('/v1/preview', { template, base64 })).records).flat().length, 24)
})

t.test('the command reads files from disk', async (t) => {
  const cwd = scratchFolder()
  writeFileSync(join(cwd, 'rates.json'), JSON.stringify(templateOf('disk', ['/'])))
  for (const [name, [, body]] of Object.entries(files)) writeFileSync(join(cwd, name), body)
  const { code, stdout, stderr } = await runCommand(
    ['extract', 'rates.json', ...Object.keys(files)],
    {},
    { cwd },
  )
  t.same([code, stderr, stdout.trim().split('\n').length], [0, '', 16])
})
