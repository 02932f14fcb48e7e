// Hotels in one city with a double under 150 EUR on one date: one for each entity, cheapest first, with facets.
// KEEP=folder keeps the data and its indexes, so that a later run takes seconds.
import { deepStrictEqual } from 'node:assert'
import { mkdirSync } from 'node:fs'
import { resolve } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { chunk, range } from 'es-toolkit'
import pg from 'pg'
import { request } from 'undici'
import { openStore } from '../../src/store/store.ts'
import { eventually, keys } from '../../test/support/client.ts'
import { spawnServer } from '../../test/support/command.ts'
import { startPostgres } from '../../test/support/postgres.ts'
import { seeded } from '../../test/support/random.ts'
import { collectionOf, stocker } from '../../test/support/records.ts'
import { scratchFolder } from '../../test/support/store.ts'
import { percentile, printTable } from '../support/report.ts'
import { hotelBatches } from './hotels.ts'

const HOTELS = Number(process.env.RECORDS ?? 100_000)
const ENGINE = process.env.ENGINE ?? 'sqlite'
const HOTELS_A_CITY = 1000
const SITES = ['north', 'south', 'west']
const RATES = { EUR: 1, USD: 1.08, GBP: 0.86, CHF: 0.94, CNY: 7.8 }
const TYPES = ['double', 'single']
const DAYS = range(1, 6).map((day) => `2027-03-0${day}`)
const QUERIES = 300
const PAGE_SIZE = 20

const GRAPHQL = `query($where: hotels_Where) {
  hotels(where: $where, currency: "EUR", sort: "offers.price", distinct: "_entity", facets: ["stars", "_meta.template"]) {
    total facets records { _id name address city stars } } }`

const TABLES = `
  create schema by_hand;
  create table hotels (num int primary key, id text, entity text, site text, name text, address text, city text, stars int);
  create table offers (hotel int, type text, day date, price float8, currency text);
  create table rates (currency text primary key, rate float8)`
const INDEXES = [
  'create index on hotels (city)',
  'create index on offers (hotel, type, day, price) include (currency)',
  'vacuum analyze',
]
const BY_HAND = `
  with best as materialized (
    select distinct on (entity) hotels.*, cheapest from hotels, lateral (
      select min(round(price / rate * 1e6) / 1e6) as cheapest from offers join rates using (currency)
      where hotel = num and type = 'double' and day = $2
    ) as offer where city = $1 and cheapest < $3 order by entity, cheapest, num)
  select (select count(*)::int from best) as total,
    (select json_agg(page) from (
      select id as _id, name, address, city, stars from best order by cheapest, num limit ${PAGE_SIZE}) as page) as records,
    json_build_object(
      'stars', (select json_object_agg(stars, count) from (select stars, count(*) from best group by 1) as counts),
      '_meta.template', (select json_object_agg(site, count) from (select site, count(*) from best group by 1) as counts)
    ) as facets`

/** Each place is on all three sites. As in a crawl, the sites come one after another, and the cities are mixed. */
function listHotels() {
  const places = [...hotelBatches(Math.ceil(HOTELS / SITES.length))].flat()
  const cities = Math.ceil(HOTELS / HOTELS_A_CITY)
  return SITES.flatMap((template) =>
    places.map(({ _id, name, address, stars }, n) => ({
      _id: `${template}-${_id}`,
      _meta: { template },
      name,
      address,
      city: `City ${n % cities}`,
      stars,
    })),
  ).slice(0, HOTELS)
}

/** Fills a store, and the table of offers beside it. */
async function stock(location, hotels, database) {
  const random = seeded(3)
  const store = await openStore(location)
  const { define, put } = stocker(store)
  const hotelFields = { name: 'string', address: 'string', city: 'string', stars: 'integer' }
  const priced = collectionOf(
    'offers',
    { type: 'string', day: 'date', price: 'number', currency: 'currency' },
    'hotels',
  )
  Object.assign(priced.fields[2], { currencies: { site: 'currency' } })
  await define({ ...collectionOf('hotels', hotelFields), templates: SITES, match: true }, priced, {
    ...collectionOf('rates', { day: 'date', code: 'currency', rate: 'number' }),
    exchangeRates: { base: 'EUR', quote: 'code', rate: 'rate', date: 'day' },
  })
  for (const [code, rate] of Object.entries(RATES)) {
    await put('rates', [{ _id: code, day: DAYS[0], code, rate }])
    await database.query('insert into rates values ($1, $2)', [code, rate])
  }
  for (const nums of chunk(range(hotels.length), 1000)) {
    const offers = nums.flatMap((hotel) => {
      const currency = random.pick(Object.keys(RATES))
      return TYPES.flatMap((type) =>
        DAYS.map((day) => ({
          hotel,
          type,
          day,
          price: Math.round(random.int(4000, 40_000) * RATES[currency]) / 100,
          currency,
        })),
      )
    })
    await put(
      'hotels',
      nums.map((num) => hotels[num]),
    )
    await put(
      'offers',
      offers.map(({ hotel, ...offer }, n) => ({
        _id: `offer-${hotel}-${n}`,
        _parent: hotels[hotel]._id,
        ...offer,
      })),
    )
    await database.query('insert into offers select * from json_populate_recordset(null::offers, $1)', [
      JSON.stringify(offers),
    ])
  }
  await store.close()
}

/** Waits for matching, and gives the table of hotels the same entities. */
async function copyHotels(server, database) {
  await eventually(
    async () => (await server.get('/v1/collections/hotels')).matching.pending === 0 || sleep(1000),
    'matching',
    1800,
  )
  const rows = (await server.records('hotels')).map(({ _id, _entity, _meta, ...fields }, num) => ({
    ...fields,
    num,
    id: _id,
    entity: _entity,
    site: _meta.template,
  }))
  await database.query('insert into hotels select * from json_populate_recordset(null::hotels, $1)', [
    JSON.stringify(rows),
  ])
  for (const statement of INDEXES) await database.query(statement)
}

export async function offers(scope) {
  const kept = process.env.KEEP && resolve(process.env.KEEP, `${ENGINE}-${HOTELS}`)
  if (kept) mkdirSync(resolve(kept, 'store'), { recursive: true })
  const url = `${(await startPostgres({ keptIn: kept })).address}/postgres`
  const database = new pg.Client(url)
  await database.connect()
  scope.teardown(() => database.end())
  await database.query('set jit = off; set search_path = by_hand')
  const location = {
    dataFolder: kept ? resolve(kept, 'store') : scratchFolder(),
    databaseUrl: ENGINE === 'postgres' ? url : undefined,
  }
  const isNew = (await database.query(`select to_regclass('offers') as name`)).rows[0].name === null
  if (isNew) {
    await database.query(TABLES)
    await stock(location, listHotels(), database)
  }
  const server = await spawnServer(scope, {
    DATA: location.dataFolder,
    DATABASE_URL: location.databaseUrl ?? '',
  })
  if (isNew) await copyHotels(server, database)
  const cities = (await database.query('select distinct city from hotels order by 1')).rows

  // Not the tests' client or `fetch`, whose own work would be timed too.
  async function post(path: string, body) {
    const headers = { authorization: `Bearer ${keys.admin}`, 'content-type': 'application/json' }
    const response = await request(server.origin + path, {
      method: 'POST',
      headers,
      body: JSON.stringify(body),
    })
    return JSON.parse(await response.body.text())
  }
  const toWhere = ({ city, day, below }) => ({
    city: { eq: city },
    offers: { some: { type: { eq: 'double' }, day: { eq: day }, price: { lt: below } } },
  })
  const ways = {
    REST: (query) =>
      post('/v1/collections/hotels/search', {
        where: toWhere(query),
        currency: 'EUR',
        sort: 'offers.price',
        distinct: '_entity',
        facets: 'stars,_meta.template',
      }),
    GraphQL: async (query) =>
      (await post('/graphql', { query: GRAPHQL, variables: { where: toWhere(query) } })).data.hotels,
    'By hand on PostgreSQL, with no HTTP': async ({ city, day, below }) =>
      (await database.query({ name: 'offers', text: BY_HAND, values: [city, day, below] })).rows[0],
  }

  const random = seeded(4)
  let sent = 0
  /** Runs one query in each way. The bounds differ by less than a cent, so no answer comes from a cache. */
  async function timeEach() {
    const query = { city: random.pick(cities).city, day: random.pick(DAYS) }
    const [times, answers] = [[], []]
    for (const ask of Object.values(ways)) {
      const start = performance.now()
      const { total, facets, records } = await ask({ ...query, below: 150 - ++sent / 1e8 })
      times.push(performance.now() - start)
      answers.push({ total, facets, ids: records.map(({ _id }) => _id) })
      deepStrictEqual(answers.at(-1), answers[0])
    }
    return times
  }

  const first = await timeEach()
  // The store builds its indexes in the background after the first slow query.
  if (isNew) await sleep(HOTELS / 8)
  for (const _ of range(QUERIES / 3)) await timeEach()
  const times = []
  while (times.length < QUERIES) times.push(await timeEach())
  printTable(
    Object.keys(ways).map((way, index) => {
      const own = times.map((each) => each[index])
      return {
        Through: way,
        'Median ms': percentile(own, 0.5),
        '95th percentile ms': percentile(own, 0.95),
        ...(isNew && { 'First ever ms': first[index] }),
      }
    }),
  )
}
