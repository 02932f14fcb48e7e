import { once } from 'node:events'
import { createServer } from 'node:https'
import t from 'tap'
import { cards, page as documentOf, lamps, nameOf, serveSite } from '../service/trial/support.ts'
import { barriersOn, needsChromium, press, saveAndCrawl, startConsole } from '../support/browser.ts'
import { eventually } from '../support/client.ts'
import { needsPostgres } from '../support/postgres.ts'
import { trustNewRoot } from '../support/tls.ts'

async function pickNames(page, collection: string) {
  const names = page.frameLocator('iframe').locator('.name')
  await names.first().click()
  await page.getByLabel('The page lists many').check()
  await names.nth(1).click()
  await page.getByText('Click each value').waitFor()
  await press(page, 'Learn the rules')
  await page.getByLabel('Collection').fill(collection)
}

t.test('sites that need more than a plain request', needsChromium(), async (t) => {
  const { app, open } = await startConsole(t)
  const count = async (name: string) => (await app.get(`/v1/collections/${name}`)).count

  t.test('an HTTPS site is shown in its style sheets, which may import others', async (t) => {
    const files = {
      '/': ['text/html', documentOf(`<link rel="stylesheet" href="css/site.css">${cards(lamps(4))}`)],
      '/css/site.css': ['text/css', '@import url("parts/prices.css"); .name { color: rgb(1, 2, 3) }'],
      '/css/parts/prices.css': ['text/css', '.price { color: rgb(4, 5, 6) }'],
    }
    const server = createServer(trustNewRoot(t).certify('site', 'root'), ({ url }, response) => {
      const [type = 'text/plain', body] = files[url] ?? []
      response.writeHead(body ? 200 : 404, { 'content-type': type }).end(body)
    }).listen(0, '127.0.0.1')
    await once(server, 'listening')
    t.teardown(() => server.close().closeAllConnections())
    const page = await open(t, `#/new?way=pick&url=127.0.0.1:${server.address().port}`)
    const colorOf = (selector) =>
      page
        .frameLocator('iframe')
        .locator(selector)
        .first()
        .evaluate((element) => getComputedStyle(element).color)
    await eventually(async () => (await colorOf('.price')) === 'rgb(4, 5, 6)', 'the imported sheet')
    t.equal(await colorOf('.name'), 'rgb(1, 2, 3)')
    await pickNames(page, 'secure')
    await page.getByRole('region', { name: 'Preview' }).getByText(nameOf(3)).waitFor()
    t.match(await page.getByLabel('URL', { exact: true }).inputValue(), /^https:/)
  })

  t.test('a page that a script draws is picked as it is drawn', async (t) => {
    const drawing = `<script>document.querySelector('main').innerHTML = atob('${btoa(cards(lamps(5)))}')</script>`
    const { origin } = await serveSite(t, ({ path }) => (path === '/' ? drawing : undefined))
    const page = await open(t, `#/new?way=pick&url=${origin}/`)
    await page.getByLabel("Run the site's scripts").check()
    await pickNames(page, 'drawn')
    await saveAndCrawl(page)
    t.equal(await count('drawn'), 5)
  })

  t.test(
    'a login is typed as on the site, and serves the suggestions, the preview and the crawl',
    async (t) => {
      const form = `<form method="post"><input type="hidden" name="token" value="t1"><label>Member <input name="who"></label>
      <input type="password" name="word" placeholder="Passphrase"><button>Enter</button></form>`
      const { origin } = await serveSite(t, ({ path, params, request, response }) => {
        if (path === '/login' && params.get('word') === 'open sesame' && params.get('token') === 't1')
          return response.writeHead(303, { location: '/', 'set-cookie': 'member=yes' }).end()
        if (path === '/login') return form
        if (path !== '/') return undefined
        if (request.headers.cookie !== 'member=yes') return response.writeHead(403).end()
        return params.has('page')
          ? cards(lamps(3, 8))
          : `${cards(lamps(8))}<a rel="next" href="/?page=2">Next</a>`
      })
      const page = await open(t, `#/new?url=${origin}/`)
      t.match(await page.getByRole('alert').innerText(), 'tick “Log in first”')
      await page.getByLabel('Log in first').check()
      await page.getByLabel('URL of its login page').fill(`${origin}/login`)
      await page.keyboard.press('Enter')
      await page.getByLabel('Member').fill('anna')
      await page.getByLabel('Passphrase').fill('open sesame')
      t.same(await barriersOn(page), [])
      await press(page, 'Use this login')
      await page.getByText('Tested on 2 pages').first().waitFor()
      await page.getByRole('button', { name: 'Use this' }).first().click()
      await page.getByLabel('Collection').fill('members')
      await page.getByRole('region', { name: 'Preview' }).getByText(nameOf(7)).waitFor()
      await saveAndCrawl(page)
      t.equal(await count('members'), 11)
    },
  )
})

t.test('on PostgreSQL, from a URL to a changed record', needsChromium(), async (t) => {
  t.test('in a browser', needsPostgres(), async (t) => {
    const { app, open } = await startConsole(t, { engine: 'postgres' })
    const rows = lamps(6)
    const { origin } = await serveSite(t, ({ path }) => (path === '/lamps' ? cards(rows) : undefined))
    const page = await open(t, `#/new?url=${origin}/lamps`)
    await page.getByRole('button', { name: 'Use this' }).first().click()
    await page.getByLabel('name is part of the key').check()
    await saveAndCrawl(page)
    rows[0].price = 12.25
    await press(page, 'Crawl again')
    await page.getByText('12.25').waitFor()
    await page.getByRole('link', { name: 'Template', exact: true }).click()
    await page.getByLabel('Name of field 2', { exact: true }).fill('cost')
    await press(page, 'Save')
    await press(page, 'Save and change them')
    await page.getByText('Version 2').waitFor()
    await page.goto(`${app.origin}/#/search/lamps?q=amber+amber`)
    await page.getByRole('link', { name: nameOf(0) }).click()
    await page.getByText('10.5').first().waitFor()
    t.match(await app.records('lamps', 'sort=name'), [{ cost: 12.25 }])
  })
})
