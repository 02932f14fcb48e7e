import { readFileSync } from 'node:fs'
import { range } from 'es-toolkit'
import t from 'tap'
import { barriersOn, needsChromium, press, startConsole } from '../support/browser.ts'
import { eventually } from '../support/client.ts'
import { serve } from '../support/site.ts'

const TREES = 'Alder Birch Cedar Damson Elder Fir Gorse Hazel Ivy Juniper Kelp Larch'.split(' ')
const SITES = { north: { code: 'EUR', rate: 1 }, south: { code: 'SEK', rate: 10 } }

/** The south is cheaper for every other hotel. */
function listHotels(site: keyof typeof SITES) {
  return TREES.map((tree, n) => {
    const euros = 100 + 10 * n + (site === 'south' ? (n % 2 ? 5 : -5) : 0)
    return {
      name: `${tree} Lodge`,
      address: `${3 + 7 * n} ${TREES.at(-n - 1)} Street`,
      city: n < 6 ? 'Oslo' : 'Riga',
      tags: [['pool'], ['spa'], ['pool', 'spa']][n % 3],
      rooms: [
        { type: 'Double', price: euros * SITES[site].rate },
        { type: 'Suite', price: 3 * euros * SITES[site].rate },
      ],
    }
  })
}

t.test('comparing sites in the console', needsChromium(), async (t) => {
  const { app, open } = await startConsole(t)
  const rates = range(149).map((n) => ({
    day: '2020-01-01',
    code: 'SEK',
    rate: 10,
    desk: `Desk ${1000 + n}`,
  }))
  const { origin } = await serve(t, ({ url }, response) => {
    const body = { '/north': listHotels('north'), '/south': listHotels('south'), '/rates': rates }[url]
    response.writeHead(body ? 200 : 404, { 'content-type': 'application/json' }).end(JSON.stringify(body))
  })
  async function crawl(name: string, extract: object[]) {
    await app.register({
      name,
      locale: 'en',
      discover: { type: 'links', start: [`${origin}/${name}`] },
      extract,
    })
    t.equal((await app.crawl(name)).status, 'done')
  }
  const field = (json: string, rest = {}) => ({ json, ...rest })
  for (const [name, { code }] of Object.entries(SITES))
    await crawl(name, [
      {
        collection: 'hotels',
        json: '$[*]',
        key: ['name'],
        fields: {
          name: field('name'),
          address: field('address'),
          city: field('city', { facet: true }),
          tags: field('$.tags[*]', { list: true, facet: true }),
        },
      },
      {
        collection: 'rooms',
        parent: 'hotels',
        json: '$.rooms[*]',
        key: ['type'],
        fields: {
          type: field('type', { facet: true }),
          price: field('price', { type: 'number', currency: code }),
        },
      },
    ])
  await crawl('rates', [
    {
      collection: 'rates',
      json: '$[*]',
      key: ['desk'],
      fields: {
        desk: field('desk', { facet: true }),
        day: field('day', { type: 'date' }),
        code: field('code', { type: 'currency' }),
        rate: field('rate', { type: 'number' }),
      },
    },
  ])

  async function isLinked(name: string) {
    const [first, second] = await app.records('hotels', `where[name]=${name}`)
    return first._entity === second._entity
  }

  async function rowsOn(page, count: string) {
    await page.getByRole('status').getByText(count, { exact: true }).waitFor()
    await page.locator('.results[aria-busy=false]').waitFor()
    return (await page.locator('.results tbody tr').allInnerTexts()).map((row) =>
      row.replace(/\s+/g, ' ').trim(),
    )
  }

  t.test('matching and exchange rates are turned on in the settings', async (t) => {
    const page = await open(t, '#/settings/rates')
    await page.getByLabel('These records are exchange rates').check()
    await page.getByLabel('One unit of').selectOption('EUR')
    await press(page, 'Save')
    await page.getByText('Choose something under “In the currency”').waitFor()
    await page.getByLabel('In the currency').selectOption('code')
    await page.getByText('on 2020-01-01, 1 EUR cost 10 SEK').waitFor()
    await press(page, 'Save')
    await page.getByText('Saved.').waitFor()
    t.same(await barriersOn(page), [])

    await page.goto(`${app.origin}/#/settings/hotels`)
    await page.getByLabel('Link the records').check()
    await page.getByRole('textbox', { name: 'Synonyms' }).fill('lodge, inn\n\n')
    await press(page, 'Save')
    await page.getByText('No pair waits').waitFor()
    await app.crawl('north')
    t.match(await app.get('/v1/collections/hotels'), { match: true, synonyms: [['lodge', 'inn']] })
  })

  t.test('each hotel shows once with its best price, and opens on the offers of each site', async (t) => {
    const page = await open(t, '#/search/hotels?view=compare')
    await page.getByText('The prices are in several currencies').waitFor()
    await page.getByLabel('Currency').selectOption('EUR')
    await page.getByRole('checkbox', { name: 'Suite' }).click()
    await page.getByLabel('rooms: price to').fill('335')
    t.same(await rowsOn(page, '2 results'), [
      'Alder Lodge EUR 285.00 (SEK 2,850.00) Suite south 2',
      'Birch Lodge EUR 330.00 Suite north 2',
    ])
    t.same(await barriersOn(page), [])

    await page.getByRole('link', { name: 'Alder Lodge' }).click()
    t.match(await page.getByRole('table', { name: 'rooms on south' }).innerText(), /Double\s+EUR\s95.00/)
    await page.getByText('As a table').click()
    t.match(await page.getByRole('table', { name: 'Charted values' }).innerText(), /north\s+south.*100\s+95/s)
    t.same(await barriersOn(page), [])
  })

  t.test('only currencies with a rate are offered, and no other gives a best price', async (t) => {
    const page = await open(t, '#/search/hotels?view=compare&currency=USD')
    t.match((await rowsOn(page, '12 results'))[0], /Lodge No exchange rate 2$/)
    const options = page.getByLabel('Currency').locator('option')
    await options.getByText('SEK').waitFor({ state: 'attached' })
    t.same((await options.allInnerTexts()).slice(1), ['EUR', 'SEK', 'USD'])
  })

  t.test('a site counts all that it lists, and not only where it is cheapest', async (t) => {
    const page = await open(t, '#/search/hotels?view=compare&currency=EUR')
    await rowsOn(page, '12 results')
    t.match(await page.getByRole('group', { name: 'Template' }).innerText(), /north\s+12\s+south\s+12/)
  })

  t.test('an order by prices in several currencies is warned of', async (t) => {
    const page = await open(t, '#/search/rooms?sort=price')
    await page.getByText('goes by its bare numbers').waitFor()
    await page.getByLabel('Currency').selectOption('EUR')
    await page.getByText('goes by its bare numbers').waitFor({ state: 'detached' })
  })

  t.test("a room names its hotel in a crawl's changes, on its page and in an export", async (t) => {
    const page = await open(t, '#/crawls/1')
    const cell = page.getByRole('cell', { name: 'Double of Alder Lodge' })
    await cell.getByRole('link').click()
    await page.getByRole('region', { name: 'Source' }).getByRole('link', { name: 'Alder Lodge' }).waitFor()
    await page.locator('.back').click()
    await press(page, 'Export')
    const [download] = await Promise.all([page.waitForEvent('download'), press(page, 'CSV')])
    t.match(readFileSync(await download.path(), 'utf8'), 'Alder Lodge')
  })

  t.test('an export of the comparison has the prices of the best offers', async (t) => {
    const page = await open(t, '#/search/hotels?view=compare&currency=EUR')
    await press(page, 'Export')
    await page.getByText('The file will hold 12 records').waitFor()
    const [download] = await Promise.all([page.waitForEvent('download'), press(page, 'CSV')])
    const lines = readFileSync(await download.path(), 'utf8')
      .trim()
      .split('\r\n')
    t.match(lines, {
      length: 25,
      0: /rooms\.price_EUR,rooms\.price_currency/,
      1: /^Alder Lodge.*Double,950,95,SEK,/,
      2: /^Alder Lodge.*Suite/,
    })
  })

  t.test('a chart of rates has a line for each currency', async (t) => {
    const page = await open(t, '#/search/rates?view=chart')
    t.equal(await page.getByLabel('A line for each').inputValue(), 'code')
  })

  t.test('rooms name their hotel, are filtered by it, and have a line for each currency', async (t) => {
    const page = await open(t, '#/search/rooms?sort=price&is.type=Double')
    await page.getByRole('checkbox', { name: 'Riga' }).click()
    t.equal((await rowsOn(page, '12 records'))[0], 'Double EUR 160.00 Gorse Lodge')
    await page.getByLabel('Chart').click()
    await page.getByText('As a table').click()
    t.match(await page.getByRole('table', { name: 'Charted values' }).innerText(), /north\s+south/)
  })

  t.test('a list needs any or all of its ticked values', async (t) => {
    const page = await open(t, '#/search/hotels?is.tags=pool&is.tags=spa')
    await rowsOn(page, '24 records')
    await page.getByLabel('All', { exact: true }).click()
    t.equal((await rowsOn(page, '8 records')).length, 8)
  })

  t.test('a long facet is searched, and an impossible date is marked', async (t) => {
    const page = await open(t, '#/search/rates')
    await page.getByLabel('Find a value of desk').fill('1148')
    await page.getByRole('checkbox', { name: 'Desk 1148' }).click()
    t.match(await rowsOn(page, '1 record'), [/^Desk 1148/])
    await page.getByLabel('day from').pressSequentially('11312026')
    await page.getByLabel('Search words').focus()
    await page.getByText('This is not a valid value').waitFor()
  })

  t.test('a doubtful pair names its sites, and its decision can be undone', async (t) => {
    const [a, b] = await app.records('hotels', 'where[name]=Alder Lodge')
    const page = await open(t, '#/settings')
    // Which pairs are doubtful is the matcher's business, and changes as it improves.
    const reasons = [{ field: 'address', a: '1 Hill Road', b: '7 Hill Road', similarity: 0.6, weight: -1 }]
    await page.route('**/matches?*', (route) =>
      route.fulfill({ json: { matches: [{ a: a._id, b: b._id, doubt: 'weak', reasons }], next: null } }),
    )
    await page.getByRole('link', { name: 'hotels' }).click()
    await page.getByRole('cell', { name: '7 Hill Road' }).waitFor()
    t.same(await barriersOn(page), [])
    await page.getByRole('columnheader', { name: 'south' }).waitFor()
    t.equal(a._entity, b._entity)
    await press(page, 'Different')
    await eventually(async () => !(await isLinked('Alder Lodge')), 'the pair to be parted')
    await press(page, 'Undo')
    await eventually(() => isLinked('Alder Lodge'), 'the pair to be linked again')
  })

  t.test('a wrong link is parted from among the offers', async (t) => {
    const [{ _id }] = await app.records('hotels', 'where[name]=Birch Lodge')
    const page = await open(t, `#/search/hotels/${_id}`)
    await page.getByRole('region', { name: 'On south' }).getByRole('button', { name: 'Not the same' }).click()
    await press(page, 'Part them')
    await page.getByRole('button', { name: 'Not the same' }).first().waitFor({ state: 'detached' })
    t.notOk(await isLinked('Birch Lodge'))
    await press(page, 'Undo')
    await page.getByRole('button', { name: 'Not the same' }).first().waitFor()
    t.ok(await isLinked('Birch Lodge'))
  })

  t.test('a decision is withdrawn later, in the settings', async (t) => {
    const [a, b] = await app.records('hotels', 'where[name]=Cedar Lodge')
    await app.post('/v1/collections/hotels/matches', { a: a._id, b: b._id, same: false })
    const page = await open(t, '#/settings/hotels')
    await page.getByRole('cell', { name: 'Cedar Lodge south' }).waitFor()
    t.same(await barriersOn(page), [])
    await press(page, 'Withdraw')
    await eventually(() => isLinked('Cedar Lodge'), 'the pair to be linked again')
    t.same((await app.get('/v1/collections/hotels/matches?decided=true')).matches, [])
  })

  t.test("a webhook's bound on a price has a currency, and is listed in words", async (t) => {
    const page = await open(t, '#/settings')
    await press(page, 'New webhook')
    await page.getByLabel('URL to call').fill(`${origin}/hook`)
    await page.getByLabel('Records change').check()
    await page.getByLabel('Records of').selectOption('rooms')
    await press(page, 'Add a condition on rooms')
    await page.getByLabel('Only rooms whose').selectOption('price')
    await page.getByLabel('Test').selectOption('lte')
    await page.getByLabel('Value').fill('99')
    await page.getByLabel('Amounts are in').selectOption('EUR')
    await press(page, 'Create')
    await page.getByText('rooms whose price is at most 99, in EUR').waitFor()
    const [webhook] = (await app.get('/v1/webhooks')).webhooks
    t.match(webhook, { where: { price: { lte: 99 } }, currency: 'EUR' })
    await app.call('DELETE', `/v1/webhooks/${webhook.id}`)
  })

  t.test('keys and webhooks are made and removed', async (t) => {
    const page = await open(t, '#/settings')
    await press(page, 'New key')
    await page.getByLabel('What it is for').fill('Guide')
    await page.getByLabel('hotels').check()
    await press(page, 'Add a condition on hotels')
    await page.getByLabel('Only hotels whose').selectOption('name')
    await page.getByLabel('Value').fill('No such hotel')
    t.same(await barriersOn(page), [])
    await press(page, 'Create')
    const key = (await page.getByText(/^gk_/).innerText()).trim()
    const ask = async (name: string) =>
      (await app.call('GET', `/v1/collections/${name}/search`, undefined, { key })).status
    t.same([await ask('hotels'), await ask('rates')], [200, 404])
    t.match(await app.call('GET', '/v1/collections/hotels/search', undefined, { key }), {
      body: { total: 0 },
    })
    await page.keyboard.press('Escape')
    await press(page, 'Revoke')
    await press(page, 'Revoke the key')
    await page.getByRole('table', { name: 'Keys' }).waitFor({ state: 'detached' })
    t.equal(await ask('hotels'), 401)

    await press(page, 'New webhook')
    await page.getByLabel('URL to call').fill(`${origin}/hook`)
    await page.getByLabel('Records change').check()
    await page.getByLabel('Records of').selectOption('rates')
    await page.getByLabel('Only when this falls').selectOption('rate')
    await press(page, 'Create')
    await page.getByText('Copy this secret now').waitFor()
    await page.keyboard.press('Escape')
    t.match((await app.get('/v1/webhooks')).webhooks, [
      { events: ['template.broken', 'records.changed'], change: { rate: { percent: { lte: -10 } } } },
    ])
    await press(page, 'Delete')
    await press(page, 'Delete the webhook')
    await page.getByRole('table', { name: 'Webhooks' }).waitFor({ state: 'detached' })
    t.same((await app.get('/v1/webhooks')).webhooks, [])
  })

  t.test('a site whose fields have other names is named, and is not compared in silence', async (t) => {
    const template = await app.get('/v1/templates/south')
    const rename = ({ name, price, ...rest }) => ({
      ...rest,
      ...(name && { title: name }),
      ...(price && { cost_per_night: price }),
    })
    const extract = template.extract.map((group) => ({
      ...group,
      key: group.parent ? group.key : ['title'],
      fields: rename(group.fields),
    }))
    await crawl('south', extract)
    const page = await open(t, '#/search/hotels?view=compare&currency=EUR')
    await page.getByText('The offers of south are not compared').waitFor()
    const [{ _id }] = await app.records('hotels', 'where[title]=Birch Lodge')
    await page.goto(`${app.origin}/#/search/hotels/${_id}`)
    t.equal(
      await page.getByRole('heading', { level: 1 }).filter({ hasText: 'Birch' }).innerText(),
      'Birch Lodge',
    )
  })

  t.test('the day of the crawl is added as a field', async (t) => {
    const page = await open(t, '#/templates/north')
    await page
      .getByRole('region', { name: 'Fields of hotels' })
      .getByRole('button', { name: 'Add the day of the crawl' })
      .click()
    await page.getByText('Other templates of this collection have title').waitFor()
    await press(page, 'Save and crawl')
    const [hotel] = await eventually(async () => {
      const dated = (await app.records('hotels')).filter(({ day }) => day)
      return dated.length > 0 && dated
    })
    t.match(hotel.day, /^\d{4}-\d\d-\d\d$/)
  })
})
