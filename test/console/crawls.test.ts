import t from 'tap'
import { barriersOn, needsChromium, startConsole } from '../support/browser.ts'
import { serve } from '../support/site.ts'

const NAMES =
  'Alder Birch Cedar Damson Elm Fir Gorse Hazel Ivy Juniper Kelp Larch Maple Nettle Oak Pine'.split(' ')

t.test('crawls in the console', needsChromium(), async (t) => {
  const { app, open } = await startConsole(t)
  const state = { nameClass: 'name', priceClass: 'price', stalls: false, fails: false, gone: 0 }
  const site = await serve(t, ({ url }, response) => {
    const id = Number(url?.slice(1))
    if (id < state.gone)
      return response.writeHead(200, { 'content-type': 'text/html' }).end('<h1>No longer listed</h1>')
    if (!NAMES[id]) return response.writeHead(404).end()
    if (id === 15 && state.stalls) return
    if (id === 15 && state.fails) return response.writeHead(403).end()
    response.setHeader('content-type', 'text/html')
    response.end(`<h1>Inns</h1><b class="code">INN-${100 + id}</b> <h2 class="${state.nameClass}">${NAMES[id]} Inn</h2>
      <p>Price: <span class="${state.priceClass}">${80 + 7 * id}</span></p>`)
  })
  await app.register({
    name: 'inns',
    locale: 'en-US',
    discover: { type: 'sequence', url: `${site.origin}/{id}`, params: { id: { from: 0, to: 15 } } },
    extract: [
      {
        collection: 'inns',
        key: ['code'],
        fields: { code: '.code', name: '.name', price: { css: '.price', type: 'number' } },
      },
    ],
  })

  const page = await open(t, '#/templates')
  const reaches = (status) => page.getByRole('status').getByText(status, { exact: true }).waitFor()
  const press = (name) => page.getByRole('button', { name }).click()

  t.test('progress is live, and a crawl can be cancelled', async (t) => {
    state.stalls = true
    await page.getByRole('link', { name: 'inns' }).waitFor()
    t.same(await barriersOn(page), [])
    await press('Crawl now')
    await page.getByRole('region', { name: 'Pages' }).getByText('15', { exact: true }).waitFor()
    await reaches('running')
    t.same(await barriersOn(page), [])

    // As when the server restarts.
    await page.route('**/events', (route) => route.abort(), { times: 1 })
    await page.reload()
    await reaches('running')

    await press('Cancel')
    await reaches('cancelled')
    await page.getByRole('button', { name: 'Crawl again' }).dispatchEvent('click', { detail: 2 })
    state.stalls = false
  })

  t.test('a failed page is listed with its cause', async (t) => {
    state.fails = true
    await press('Crawl again')
    await reaches('partial')
    t.match(
      await page.getByRole('table', { name: 'Failed pages' }).innerText(),
      /\/15.*refused to give the page \(403\)/s,
    )
    state.fails = false
    await press('Retry these pages')
    await page.getByText('failed pages only').waitFor()
    await reaches('done')
    t.match(await page.getByRole('table', { name: 'What it changed' }).innerText(), /Pine Inn\s+inns\s+Added/)
    await press('Crawl again')
    await page.getByText('failed pages only').waitFor({ state: 'detached' })
    await reaches('done')
    t.match(await page.getByRole('table', { name: 'Fill rates of inns' }).innerText(), /price\s+100%/)
  })

  t.test('after a redesign, one button accepts the repair', async (t) => {
    Object.assign(state, { nameClass: 'title', priceClass: 'amount' })
    await press('Crawl again')
    await reaches('held')
    const comparison = page.getByRole('table', { name: 'Before and after the repair' })
    t.match(await comparison.getByRole('row', { name: 'inns.name' }).innerText(), /repaired.* Inn.*–.* Inn/s)
    t.same(await barriersOn(page), [])
    await press('Accept the repair')
    await reaches('done')
    t.equal((await app.get('/v1/templates/inns')).version, 2)

    await page.getByRole('navigation').getByRole('link', { name: 'Crawls' }).click()
    await page.getByRole('table', { name: 'Crawls' }).waitFor()
    t.match(await page.locator('tbody .badge').allInnerTexts(), { length: 6, 0: 'done', 5: 'cancelled' })
    t.same(await barriersOn(page), [])
  })

  t.test('a partial crawl is flagged, shows its page, and is accepted only after a question', async (t) => {
    await page.goto(`${app.origin}/#/templates`)
    await page.getByRole('link', { name: 'inns' }).waitFor()
    state.gone = 1
    await app.crawl('inns')
    await page
      .getByRole('cell', { name: /^partial/ })
      .getByRole('link')
      .click()
    await page.getByRole('table', { name: 'Failed pages' }).getByText('Kept page').click()
    await page.getByText('<h1>No longer listed</h1>').waitFor()
    await page.keyboard.press('Escape')

    await app.crawl('inns')
    await page.reload()
    await page.getByRole('link', { name: 'A later crawl has read the site since' }).click()
    await press('The data is really gone')
    await page.getByText('This removes up to 1 record').waitFor()
    t.equal((await app.records('inns')).length, 16)
    t.same(await barriersOn(page), [])
    await press('Apply this crawl')
    await page
      .getByRole('table', { name: 'What it changed' })
      .getByRole('link', { name: 'Alder Inn' })
      .click()
    await page.getByText('This record was removed').waitFor()
    t.match(await page.getByRole('region', { name: 'Fields' }).innerText(), 'INN-100')
  })
})
