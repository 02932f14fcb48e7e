// Comparing sites, keys, kept pages, files and edits, on two sites that list the same hotels in different currencies.
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { buildWorkbook } from '../../test/document/files/support.ts'
import { eventually } from '../../test/support/client.ts'
import { runCommand, spawnServer } from '../../test/support/command.ts'
import { range } from '../../test/support/mutable-site.ts'
import { seeded } from '../../test/support/random.ts'
import { serve } from '../../test/support/site.ts'
import { scratchFolder } from '../../test/support/store.ts'
import { CITIES, WORDS } from '../crawl/hotel-pages.ts'
import { crawlToEnd } from '../crawl/runners.ts'
import type { Timer } from './timer.ts'

const CURRENCIES = { north: 'EUR', south: 'USD' }
const HOTELS_PER_PAGE = 10

function writeHotel(site: string, id: number) {
  const { int, pick } = seeded(id)
  const [name, city] = [`${pick(WORDS)} ${pick(WORDS)} ${pick(WORDS)}`, pick(CITIES)]
  const street = `${int(1, 400)} ${pick(WORDS)} ${pick(WORDS)} ${site === 'north' ? 'Street' : 'St'}`
  const rooms = ['Single', 'Double'].map(
    (type) => `<li><i>${type}</i> <b>${int(40, 400) + site.charCodeAt(0)}</b></li>`,
  )
  return `<article id="h${id}"><h2>${name}</h2><p class="address">${street}</p><p class="city">${city}</p><ul>${rooms.join('')}</ul></article>`
}

function writeTemplate(name: string, origin: string, pages: number) {
  const price = { css: 'b', type: 'number', currency: CURRENCIES[name] }
  return {
    name,
    locale: 'en-US',
    fetch: { concurrency: 16, keepPages: true },
    discover: { type: 'sequence', url: `${origin}/${name}/{page}`, params: { page: { from: 1, to: pages } } },
    extract: [
      {
        collection: 'hotels',
        each: 'article',
        key: ['code'],
        fields: {
          code: { attr: 'id' },
          name: 'h2',
          address: '.address',
          city: { css: '.city', facet: true },
        },
      },
      { collection: 'rooms', parent: 'hotels', each: 'li', key: ['type'], fields: { type: 'i', price } },
    ],
  }
}

function writeFileTemplate(name: string, url: string) {
  const fields = {
    code: { column: 'Code', type: 'currency' },
    rate: { column: 'Rate', type: 'number' },
    day: { column: 'Day', type: 'date' },
  }
  return {
    name,
    locale: 'en-US',
    discover: { type: 'links', start: url, maxDepth: 0 },
    extract: [{ collection: name, table: { headers: ['Code'] }, key: ['code', 'day'], fields }],
  }
}

export async function timeSeveralSites(scope, time: Timer, scale: number) {
  const pages = Math.ceil(250 * scale)
  const rates = [
    ['Code', 'Rate', 'Day'],
    ...range(0, pages * 2).flatMap((back) =>
      ['USD', 'GBP', 'JPY', 'CHF'].map((code) => [
        code,
        1.1,
        new Date(Date.now() - back * 86_400_000).toJSON().slice(0, 10),
      ]),
    ),
  ]
  const files = {
    'rates.csv': rates.map((row) => `${row}\n`).join(''),
    'rates.xlsx': await buildWorkbook({ Rates: rates }),
  }
  const { origin } = await serve(scope, ({ url }, response) => {
    const [, name, page] = url.split('/')
    if (files[name]) return response.end(files[name])
    if (!CURRENCIES[name] || Number(page) > pages) return response.writeHead(404).end()
    const hotels = range(1, HOTELS_PER_PAGE).map((row) =>
      writeHotel(name, Number(page) * HOTELS_PER_PAGE + row),
    )
    response.end(
      `<!doctype html><html lang="en"><h1>Hotels</h1>${hotels.join('')}<a rel="next" href="${Number(page) + 1}">Next</a></html>`,
    )
  })
  const [cwd, DATA] = [scratchFolder(), scratchFolder()]
  const server = await spawnServer(scope, { DATA, MEILI_URL: '' })
  const cli = (...args: string[]) => runCommand(args, { DATA }, { cwd })
  async function send(method: string, path: string, body?, options?) {
    const answer = await server.call(method, path, body, options)
    if (answer.status >= 300 || answer.body.errors) throw new Error(`${path}: ${answer.text}`)
    return answer.body
  }
  const patch = (name: string, body) => send('PATCH', `/v1/collections/${name}`, body)
  async function crawl(request) {
    const { id } = await server.post('/v1/crawls', request)
    await server.get(`/v1/crawls/${id}/events`)
  }
  const north = writeTemplate('north', origin, pages)
  writeFileSync(join(cwd, 'north.json'), JSON.stringify(north))
  for (const template of [north, writeTemplate('south', origin, pages)]) await server.register(template)

  await time('crawl two sites, keeping pages', 'REST', () => crawlToEnd(server, ['north', 'south']), 1)
  for (const [name, file] of Object.entries({ rates: 'rates.csv', sheet: 'rates.xlsx' })) {
    await server.register(writeFileTemplate(name, `${origin}/${file}`))
    await time(`crawl ${file}`, 'REST', () => crawlToEnd(server, [name]), 1)
  }
  await patch('rates', { exchangeRates: { base: 'EUR', quote: 'code', rate: 'rate', date: 'day' } })
  async function match() {
    await patch('hotels', {
      match: { fields: ['name', 'address', 'city'] },
      synonyms: [[WORDS[0], WORDS[1]]],
    })
    await eventually(async () => (await server.get('/v1/collections/hotels')).matching.pending === 0)
  }
  await time('turn matching on', 'REST', match, 1)
  await eventually(async () => (await server.get('/v1/collections/hotels/search')).engine === 'meilisearch')

  const keyRequest = {
    name: 'bench',
    collections: ['hotels', 'rooms'],
    actions: ['search', 'records', 'changes'],
    where: { hotels: { city: CITIES[0] } },
  }
  const { key } = await server.post('/v1/keys', keyRequest)
  async function both(
    feature: string,
    path: (run: number) => string,
    query: (run: number) => string,
    options = {},
  ) {
    await time(feature, 'REST', (run) => send('GET', path(run), undefined, options))
    await time(feature, 'GraphQL', (run) =>
      send('POST', '/graphql', { query: `{ ${query(run + 3)} }` }, options),
    )
  }
  const hotels = '/v1/collections/hotels'
  const offers = (run: number) => ({
    city: CITIES[run],
    rooms: { some: { type: 'Double', price: { lt: 300 } } },
  })
  await both(
    'best offers',
    (run) =>
      `${hotels}/search?where=${JSON.stringify(offers(run))}&sort=rooms.price&distinct=_entity&currency=EUR&include=rooms`,
    (run) =>
      `hotels(where: {city: {eq: "${CITIES[run]}"}, rooms: {some: {type: {eq: "Double"}, price: {lt: 300}}}}, sort: "rooms.price", distinct: "_entity", currency: "EUR") { records { name rooms { price } } }`,
  )
  const exporting = (run: number) => [
    '-w',
    JSON.stringify(offers(run)),
    '--sort',
    'rooms.price',
    '--distinct',
    '_entity',
    '--currency',
    'EUR',
  ]
  await time('best offers', 'CLI', (run) =>
    cli('export', 'hotels', ...exporting(run), '-o', `offers${run}.csv`),
  )
  await both(
    'synonyms, and facets to tick',
    (run) => `${hotels}/search?q=${WORDS[0]}&where[city]=${CITIES[run]}&facets=city&facetMode=any`,
    (run) =>
      `hotels(q: "${WORDS[0]}", where: {city: {eq: "${CITIES[run]}"}}, facets: ["city"], facetMode: any) { facets }`,
  )
  await both(
    'doubtful pairs',
    (run) => `${hotels}/matches?limit=${20 + run}`,
    (run) => `collectionMatches(name: "hotels", limit: ${20 + run}) { matches { score } }`,
  )
  await both(
    'search with a filtered key',
    (run) => `/v1/collections/rooms/search?q=double&where[price][gt]=${run}`,
    (run) => `rooms(q: "double", where: {price: {gt: ${run}}}) { total records { price } }`,
    { key },
  )
  await both(
    'changes with a filtered key',
    (run) => `/v1/changes?limit=${100 + run}`,
    (run) => `changes(limit: ${100 + run}) { changes { kind } }`,
    { key },
  )
  const [{ id: last }] = (await server.get('/v1/crawls?template=sheet')).crawls
  await both(
    "a crawl's changes",
    (run) => `/v1/changes?crawl=${last}&limit=${20 + run}`,
    (run) => `changes(crawl: "${last}", limit: ${20 + run}) { changes { kind } }`,
  )
  const ids = (await server.get(`${hotels}/records?limit=10`)).records.map(({ _id }) => _id)
  await both(
    'a kept page',
    (run) => `${hotels}/records/${ids[run]}/page`,
    (run) => `keptPage(record: "${ids[run]}") { text }`,
  )
  await time('a kept page', 'CLI', (run) => cli('page', `--record=${ids[run]}`))

  await time('crawl one URL', 'REST', (run) => crawl({ template: 'north', urls: [`${origin}/north/${run}`] }))
  await time('crawl one URL', 'CLI', (run) => cli('crawl', 'north.json', '--urls', `${origin}/north/${run}`))
  await time('crawl a site from its kept pages', 'REST', () => crawl({ template: 'north', offline: true }), 1)
  await time('suggest with a trial', 'REST', () =>
    server.post('/v1/suggest', { pages: [{ url: `${origin}/north/1` }] }),
  )
  await time('suggest with a trial', 'CLI', () => cli('suggest', `${origin}/north/1`), 1)
  await time('try a template', 'REST', () => server.post('/v1/trial', { template: 'north' }))
  await time('try a template', 'CLI', () => cli('try', 'north.json'), 1)

  const renamed = JSON.parse(JSON.stringify(north).replace('"address":', '"street":'))
  await time('the effects of a rename', 'REST', () => server.post('/v1/templates/north/effects', renamed), 1)
  await time('rename a field', 'REST', () => server.register(renamed), 1)
  for (const name of Object.keys(CURRENCIES)) await send('DELETE', `/v1/templates/${name}`)
  await time('delete the collections', 'REST', () => send('DELETE', hotels), 1)
}
