import { exec } from 'node:child_process'
import { readFileSync } from 'node:fs'
import { promisify } from 'node:util'
import t from 'tap'
import { barriersOn, needsChromium, startConsole } from '../support/browser.ts'
import { keys } from '../support/client.ts'
import { serveInns } from '../support/inns.ts'

const HOSTILE = `<img src=x onerror="alert('1')"> & <mark>`

t.test('searching in the console', needsChromium(), async (t) => {
  const [{ app, open }, site] = await Promise.all([startConsole(t), serveInns(t)])
  site.inns[1].name = `Harbour ${HOSTILE.replaceAll('&', '&amp;').replaceAll('<', '&lt;')}`
  site.inns[1].city = 'javascript:alert(1)'
  site.inns[2].rooms = Object.fromEntries(
    Array.from({ length: 22 }, (_, room) => [`Room ${room}`, 200 + room]),
  )
  await app.register(site.template())
  await app.crawl('inns')
  site.inns[0].rooms.Single = 85
  await app.crawl('inns')

  async function titlesOn(page, count) {
    await page.getByRole('status').getByText(count, { exact: true }).waitFor()
    await page.locator('.results[aria-busy=false]').waitFor()
    return page.locator('tbody .title').allInnerTexts()
  }

  t.test('a key signs in, and the read key shows only search', async (t) => {
    const page = await open(t, '#/templates', { key: null })
    await page.getByLabel('Key').fill('wrong')
    await page.keyboard.press('Enter')
    await page.getByText('does not know that key').waitFor()
    t.same(await barriersOn(page), [])

    await page.getByLabel('Key').fill(keys.read)
    await page.keyboard.press('Enter')
    await page.getByRole('link', { name: /^inns/ }).waitFor()
    t.equal(await page.getByRole('navigation', { name: 'Sections' }).count(), 0)
    await page.getByLabel('Search words').fill('double')
    await page.getByRole('link', { name: 'See 2 records' }).waitFor()
    t.same(await barriersOn(page), [])

    await page.getByRole('button', { name: 'Sign out' }).click()
    await page.getByRole('heading', { name: 'Sign in' }).waitFor()
  })

  t.test('words, facets, ranges and order narrow the records, and live in the address', async (t) => {
    const page = await open(t, '#/search/inns')
    await page.getByLabel('Search words').pressSequentially('garden')
    await page.getByRole('button', { name: 'stars' }).click()
    t.same(await titlesOn(page, '2 records'), ['Garden Inn', 'Garden Court'])
    t.same(await page.locator('mark').allInnerTexts(), ['Garden', 'Garden'])

    await page.getByRole('checkbox', { name: 'Oslo' }).click()
    t.same(await titlesOn(page, '1 record'), ['Garden Court'])
    await page.getByRole('checkbox', { name: 'Paris' }).click()
    await titlesOn(page, '2 records')
    await page.getByLabel('stars to').fill('4')
    await page.reload()
    t.same(await titlesOn(page, '1 record'), ['Garden Inn'])
    t.match(page.url(), /#\/search\/inns\?q=garden&sort=stars&is.city=Oslo&is.city=Paris&max.stars=4$/)
    t.same(await barriersOn(page), [])

    await page.getByLabel('stars from').fill('5')
    await page.getByRole('heading', { name: 'No records match' }).waitFor()

    await page.getByRole('link', { name: 'Clear filters' }).click()
    await page.getByRole('link', { name: 'Garden Court' }).click()
    await page.locator('.back').click()
    t.same(await titlesOn(page, '2 records'), ['Garden Inn', 'Garden Court'])
    t.match(page.url(), /\?q=garden&sort=stars$/)
  })

  t.test('the words narrow an export and a chart too', async (t) => {
    const page = await open(t, '#/search/rooms?q=double&view=chart&show=max')
    await page.getByText('As a table').click()
    await page.getByRole('cell', { name: '140.5', exact: true }).waitFor()
    await page.getByRole('button', { name: 'Export' }).click()
    await page.getByText('The file will hold 2 records').waitFor()
    const [download] = await Promise.all([
      page.waitForEvent('download'),
      page.getByRole('button', { name: 'JSON Lines' }).click(),
    ])
    t.equal(
      readFileSync(await download.path(), 'utf8')
        .trim()
        .split('\n').length,
      2,
    )
  })

  t.test('pages turn, and Back returns', async (t) => {
    const page = await open(t, '#/search/rooms?sort=-price&page=99')
    await page.getByText('Page 2 of 2').waitFor()
    await page.getByRole('button', { name: 'Previous' }).click()
    await page.getByText('Page 1 of 2').waitFor()
    await page.getByRole('button', { name: 'Next' }).click()
    await page.getByText('Page 2 of 2').waitFor()
    t.same((await titlesOn(page, '25 records')).at(-1), 'Single')
    await page.goBack()
    await page.getByRole('link', { name: 'Room 21' }).waitFor()
  })

  t.test('a page that ends early goes on from its next offset', async (t) => {
    const page = await open(t, '#/search/inns')
    // The server does this to records of many megabytes, which the browser would be slow to show.
    await page.route('**/rooms/search', async (route) => {
      const answer = await (await route.fetch()).json()
      const cut = { records: answer.records.slice(0, 7), nextOffset: 7 }
      await route.fulfill({ json: route.request().postDataJSON().offset ? answer : { ...answer, ...cut } })
    })
    await page.goto(`${app.origin}/#/search/rooms?sort=-price`)
    t.equal((await titlesOn(page, '25 records')).length, 7)
    await page.getByRole('button', { name: 'Next' }).click()
    await page.getByRole('link', { name: 'Room 14' }).waitFor()
    const titles = await titlesOn(page, '25 records')
    t.same([titles[0], titles.length], ['Room 14', 13])
    await page.getByRole('button', { name: 'Next' }).click()
    await page.getByText('Page 2 of 2').waitFor()
  })

  t.test('crawled text is never markup or a link', async (t) => {
    const page = await open(t, '#/search/inns?q=harbour')
    t.same(await titlesOn(page, '1 record'), [`Harbour ${HOSTILE}`])
    await page.locator('tbody .title').click()
    await page.getByRole('heading', { name: `Harbour ${HOSTILE}` }).waitFor()
    t.equal(await page.locator('main img, [href^=javascript]').count(), 0)
  })

  t.test('a record shows its source, children, history and chart', async (t) => {
    const page = await open(t, '#/search/inns')
    await page.getByRole('link', { name: 'Garden Inn' }).click()
    t.equal(await page.getByRole('link', { name: '/inn/1' }).getAttribute('href'), `${site.origin}/inn/1`)
    await page.getByRole('link', { name: 'Single' }).click()
    await page.getByText('price: 90 → 85').waitFor()
    t.equal(await page.getByLabel('Show').inputValue(), 'last')
    await page.getByText('As a table').click()
    await page.getByRole('cell', { name: '85', exact: true }).waitFor()
    t.equal(await page.locator('.chart canvas').count(), 1)
    t.same(await barriersOn(page), [])
  })

  t.test("a chart's days are those of the browser's time zone", async (t) => {
    const [{ _meta }] = await app.records('rooms')
    const seen = new Date(_meta.firstSeen)
    // Whichever is on another day than UTC.
    const timeZone = seen.getUTCHours() < 11 ? 'Pacific/Pago_Pago' : 'Pacific/Kiritimati'
    const page = await open(t, '#/search/rooms?view=chart', { timezoneId: timeZone })
    await page.getByText('As a table').click()
    const day = await page
      .getByRole('cell', { name: /^\d{4}-/ })
      .first()
      .innerText()
    t.equal(day, seen.toLocaleDateString('sv', { timeZone }))
  })

  t.test('the export, the curl command and the GraphQL query give the same records', async (t) => {
    const page = await open(t, "#/search/rooms?min.price=100&max.price=130&is.type=Double&is.type=it's")
    async function copied(button) {
      await page.getByRole('button', { name: button }).click()
      await page.getByText('Copied to the clipboard').waitFor()
      await page.keyboard.press('Escape')
      return page.evaluate('navigator.clipboard.readText()')
    }
    t.match(await app.graphql(await copied('Copy as GraphQL')), {
      rooms: { total: 1, records: [{ price: 120 }] },
    })
    const { stdout } = await promisify(exec)(await copied('Copy as curl'), {
      env: { PATH: process.env.PATH, GLEANERY_READ_KEY: keys.read },
    })
    t.match(JSON.parse(stdout), { total: 1, records: [{ price: 120 }] })

    await page.getByRole('button', { name: 'Export' }).click()
    t.same(await barriersOn(page), [])
    const [download] = await Promise.all([
      page.waitForEvent('download'),
      page.getByRole('button', { name: 'JSON Lines' }).click(),
    ])
    t.match(JSON.parse(readFileSync(await download.path(), 'utf8')), { price: 120 })
  })

  t.test('no page is wider than a phone', async (t) => {
    const page = await open(t, '', { viewport: { width: 360, height: 700 } })
    const landmarks = {
      'search/inns': 'Garden Inn',
      'search/rooms?view=chart': 'As a table',
      templates: 'Crawl now',
      'templates/inns': 'of rooms on this page',
      crawls: 'Pages read',
      settings: 'New webhook',
      graphql: 'The templates',
    }
    for (const [address, text] of Object.entries(landmarks)) {
      await page.goto(`${app.origin}/#/${address}`)
      await page.getByText(text).first().waitFor()
      t.equal(await page.evaluate('document.documentElement.scrollWidth'), 360, address)
    }
  })

  t.test('the GraphQL explorer runs a query, marks a fault and shows the schema', async (t) => {
    const page = await open(t, '#/graphql')
    await page.getByRole('button', { name: 'Run' }).click()
    await page.getByText('"name": "Garden Inn"').waitFor()
    await page.getByRole('textbox', { name: 'Query' }).fill('{\n  inns {\n    totl\n  }\n}')
    await page.keyboard.press('Control+Enter')
    t.match(await page.getByRole('alert').innerText(), /Line 3 .*Did you mean "total"/s)
    await page.getByRole('button', { name: 'inns_Record', exact: true }).click()
    await page.getByText('licence: Long').waitFor()
    t.same(await barriersOn(page), [])

    await page.getByRole('textbox', { name: 'Variables' }).fill('{"a": 1}')
    await page.waitForURL(/variables=/)
    await page.reload()
    t.equal(await page.getByRole('textbox', { name: 'Variables' }).inputValue(), '{"a": 1}')
  })

  t.test('the API reference works with no key and no other host', async (t) => {
    const page = await open(t, 'docs', { key: null })
    await page.getByText('Register a template', { exact: true }).click()
    t.match(await page.locator('.body-param__example').innerText(), 'hotels.example')
  })
})
