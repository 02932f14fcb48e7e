import t from 'tap'
import { startApp } from '../support/app.ts'
import { feedFormats, feedRows, feedTemplate, sendFeed } from '../support/feeds.ts'
import { counts, listPage, listTemplate, mutableSite, range } from '../support/mutable-site.ts'

const app = await startApp(t)
let made = 0

async function setUp(t, format: string) {
  const site = await mutableSite(t)
  const name = `export${++made}`
  await app.register({ ...feedTemplate(name, site.origin, format), repair: undefined })
  function crawl(text: string) {
    site.pages['/1'] = sendFeed(format, text)
    return app.crawl(name)
  }
  return { name, crawl, write: feedFormats[format].write }
}

for (const [size, rows] of [
  ['small', feedRows(40, 20)],
  ['large', feedRows(1600)],
] as const) {
  const most = rows.slice(0, rows.length * 0.75)
  const rest = rows.length - most.length

  t.test(`a ${size} CSV export that dies with a message removes nothing`, async (t) => {
    const { crawl, write } = await setUp(t, 'csv')
    await crawl(write(rows))
    for (const message of [
      '<br />\n<b>Fatal error</b>:  Maximum execution time of 30 seconds exceeded in <b>export.php</b><br />\n',
      'ERROR: canceling statement due to statement timeout\n',
      'java.sql.SQLException: Connection is closed\n',
    ]) {
      const held = await crawl(write(most) + message)
      t.match(held, { status: 'held', records: counts({}), stoppedBecause: /response is incomplete/ })
      t.notOk(held.repair, 'and the template is not learned again')
    }
    const footnote = 'Standard error: 0.2. Prices may contain errors\n'
    t.match(await crawl(write(most) + footnote), { status: 'done', records: { removed: rest } })
  })

  t.test(`${size} XML that is closed after breaking off in a row fails`, async (t) => {
    const { crawl, write } = await setUp(t, 'xml')
    await crawl(write(rows))
    const cut = write(most).replace('</shop>', '<item><sku>P1</sku><name>La</shop>')
    t.match(await crawl(cut), { status: 'failed', records: counts({}), stoppedBecause: /last <item> ends/ })
    const sloppy = write(rows).replaceAll('</text>', '<br>More</text>')
    t.match(await crawl(sloppy), { status: 'done', records: counts({ unchanged: rows.length }) })
  })

  for (const format of ['json', 'xml']) {
    t.test(`${size} ${format} that still gives its former total loses no record at once`, async (t) => {
      const { crawl, write } = await setUp(t, format)
      await crawl(write(rows, { total: rows.length }))
      const short = await crawl(write(most, { total: rows.length }))
      t.match(short, { records: { removed: 0 }, kept: [{ count: rest }] })
      await crawl(write(rows, { total: rows.length }))
      t.match(await crawl(write(most, { total: most.length })), { records: { removed: rest } })
    })
  }

  for (const separator of ['\t', ',']) {
    t.test(`a stray quote in a ${size} file of ${JSON.stringify(separator)} swallows no rows`, async (t) => {
      const { name, crawl, write } = await setUp(t, 'csv')
      const names = { 5: '"The best lamp I ever bou', [rows.length / 2]: 'Pipe 12"' }
      const odd = rows.map((row, at) => ({ ...row, name: names[at] ?? row.name }))
      const result = await crawl(write(odd).replaceAll(',', separator))
      t.match(result, { status: 'done', records: counts({ added: rows.length }) })
      t.same(
        (await app.records(name)).map((record) => record.name),
        odd.map((row) => row.name),
      )
    })
  }
}

t.test('of a new row and an unchanged one with one key, the earlier counts', async (t) => {
  const { name, crawl, write } = await setUp(t, 'json')
  const rows = feedRows()
  await crawl(write(rows))
  t.match(await crawl(write([{ ...rows[900], name: 'Earlier' }, ...rows])), { status: 'partial' })
  t.match(await app.records(name, 'where[sku]=P901'), [{ name: 'Earlier' }])
})

t.test('a list that ends early, and still gives its former total, keeps the rest', async (t) => {
  const site = await mutableSite(t)
  function publish(pages: number, total: number) {
    for (const page of range(1, 4)) {
      const list = listPage(range(page * 10 - 9, page * 10), page < pages ? `/list/${page + 1}` : undefined)
      site.pages[`/list/${page}`] = page <= pages ? `<p><b>${total}</b> results</p>${list}` : 404
    }
    return app.crawl('stated')
  }
  const discover = { type: 'form', url: `${site.origin}/list/1`, params: {}, next: 'a.next' }
  await app.register({ ...listTemplate('stated', site.origin), discover })
  await publish(4, 40)
  for (const _ of [1, 2]) t.match(await publish(3, 40), { status: 'partial', records: { removed: 0 } })
  await publish(3, 30)
  await publish(3, 30)
  t.equal((await app.records('stated')).length, 30)
})
