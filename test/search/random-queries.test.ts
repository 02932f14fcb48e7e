import { Readable } from 'node:stream'
import { omit, range, uniq } from 'es-toolkit'
import t from 'tap'
import { Conversion, withConversion } from '../../src/query/money.ts'
import { parseSearch } from '../../src/query/search.ts'
import { notifyCatalogChanged } from '../../src/store/catalog.ts'
import { loadExchangeRates } from '../../src/store/query/rates.ts'
import { ensureIndexFor } from '../../src/store/query/sort-indexes.ts'
import { addVersion } from '../../src/store/save-template.ts'
import type { Template } from '../../src/template/format/template.ts'
import { seeded } from '../support/random.ts'
import { collectionOf, idsOf } from '../support/records.ts'
import { onEveryEngine } from './engines.ts'
import { listFields, Model } from './model.ts'

const SEED = Number(process.env.SEED ?? 1)
const long = (end) => `${'Grand Hôtel '.repeat(60)}${end}`
const texts = [
  'Paris',
  'paris',
  ' Paris',
  'Parisé',
  'Đồng Nai',
  'dong',
  'Zürich',
  '北京',
  '東京 2',
  '5',
  '5.0',
  '',
  'a"b\'c\\',
]
texts.push(
  'back\\',
  '\\u0041',
  'line\nbreak',
  '__proto__',
  'constructor',
  '😀',
  '％',
  'ΟΔΟΣ',
  'İzmir',
  long('A'),
  long('B'),
)
const NOW = Date.parse('2027-03-04T23:00:00Z')
const domains = {
  string: texts,
  integer: [0, 1, 2, 3, -4, 2 ** 40, Number.MAX_SAFE_INTEGER],
  number: [0, 0.1 + 0.2, 0.3, -1.5, 99.99, 1 / 3, 1e21, 1e-7, 0.00003951007506914263, 123456.78901234567],
  boolean: [true, false],
  date: ['1969-12-31', '2027-03-04', '2027-03-05', '2028-01-01'],
  datetime: ['2027-03-04T06:05:00.000Z', '2027-03-04T06:05:00.001Z', '1950-01-01T00:00:00.000Z'],
  time: ['00:00:00', '09:30:00', '23:59:59'],
  currency: ['EUR', 'EUR', 'USD', 'USD', 'GBP', 'CNY', 'VND', 'JPY'],
  // Some are equal once converted.
  money: [0, 0.01, 80, 100, 125, 99.99, 887.5, 1234.567, -20],
  url: ['https://a.example/', 'https://a.example/A', 'https://a.example/a'],
}
const points = [
  { lat: 48.85, lng: 2.35 },
  { lat: 48.86, lng: 2.29 },
  { lat: 51.5, lng: -0.12 },
  { lat: -33.87, lng: 151.2 },
]
const chains = collectionOf('chains', { brand: 'string', size: 'integer', about: 'string' })
const hotels = {
  ...collectionOf(
    'hotels',
    {
      city: 'string',
      stars: 'integer',
      opened: 'date',
      perks: 'string[]',
      location: 'geo',
      about: 'string',
      a_currency: 'currency',
    },
    'chains',
  ),
  match: true,
}
const rooms = collectionOf(
  'rooms',
  {
    ...Object.fromEntries(Object.keys(omit(domains, ['money'])).map((type) => [`a_${type}`, type])),
    tags: 'string[]',
    sizes: 'number[]',
    about: 'string',
  },
  'hotels',
)
// One site has a currency field, one a fixed currency, and one gives none. The first is a day ahead of the others.
const SITES = { dong: 9, Paris: -5, other: 0 }
const ZONES = { dong: 'Asia/Tokyo', Paris: 'America/Bogota' }
for (const collection of [hotels, rooms]) {
  const [price] = collectionOf('', { price: 'number' }).fields
  collection.fields.push(Object.assign(price, { currencies: { dong: 'a_currency', Paris: 'GBP' } }))
  collection.templates = Object.keys(SITES)
}
const rates = {
  ...collectionOf('rates', { day: 'date', base: 'currency', quote: 'currency', rate: 'number' }),
  exchangeRates: { base: 'base', quote: 'quote', rate: 'rate', date: 'day' },
}
// JPY has no rate, and VND is too many steps from GBP.
const quotes = [
  ['2027-03-05', 'EUR', 'USD', 1.25],
  ['2027-03-01', 'USD', 'EUR', 0.93],
  ['2027-03-02', 'GBP', 'EUR', 1.25],
  ['2027-03-03', 'USD', 'CNY', 7.1],
  ['2027-03-05', 'CNY', 'VND', 3511.37],
].map(([day, base, quote, rate], n) => ({ _id: `q${n}`, day, base, quote, rate }))
const collections = [chains, hotels, rooms, rates]
const parentOf = ({ parent }) => collections.find(({ name }) => name === parent)
const childOf = ({ name }) => collections.find(({ parent }) => parent === name)
const comparable = (collection) => listFields(collection).filter(({ type }) => type !== 'geo')
const domainOf = ({ type, currencies }) => domains[currencies ? 'money' : type]

/** Money comes more often than the other fields. */
function pickField(random, fields) {
  const money = fields.filter(({ currencies }) => currencies)
  return random.pick(money.length > 0 && random.chance(0.3) ? money : fields)
}

function randomRecord(random, { name, fields, parent }, n) {
  const valueFor = (field) => {
    const { name, list } = field
    if (random.chance(0.2)) return null
    if (name === 'about') return random.pick(['garden', 'terrace', 'garden terrace'])
    const pick = () => random.pick(domainOf(field) ?? points)
    return list ? Array.from({ length: random.int(0, 3) }, pick) : pick()
  }
  return {
    _id: `${name[0]}${n}`,
    // Some records have no children, and the parent of some is not stored.
    _parent: { chains: `c${n % 6}`, hotels: n % 50 === 49 ? 'h99' : `h${n % 20}` }[parent] ?? null,
    _meta: { template: { 1: 'Paris', 2: 'Paris', 3: 'other' }[n % 10] ?? 'dong' },
    ...Object.fromEntries(fields.map((field) => [field.name, valueFor(field)])),
  }
}

function randomWhere(random, collection, byChildren, depth = 0) {
  const nested = (owner) => randomWhere(random, owner, byChildren, depth + 1)
  const roll = depth < 3 ? random.next() : 0.6
  if (depth < 2 && roll < 0.25)
    return {
      [random.pick(['and', 'or'])]: Array.from({ length: random.int(0, 3) }, () => nested(collection)),
    }
  const child = childOf(collection)
  if (byChildren && child && roll < 0.58) {
    const kinds = random.pick([['some'], ['some'], ['none'], ['some', 'none']])
    return {
      [child.name]: Object.fromEntries(kinds.map((kind) => [kind, random.chance(0.1) ? {} : nested(child)])),
    }
  }
  if (collection.parent && roll > 0.85) return { parent: nested(parentOf(collection)) }
  const field = pickField(random, comparable(collection))
  const value = () =>
    random.pick(
      field.type.startsWith('date') && random.chance(0.4)
        ? ['today', 'today+1', 'today-400']
        : domainOf(field),
    )
  const operator = random.pick(['eq', 'eq', 'ne', 'in', 'gt', 'gte', 'lt', 'lte', 'exists'])
  const operand = {
    in: () => Array.from({ length: random.int(0, 4) }, value),
    exists: () => random.chance(0.5),
  }
  return { [field.name]: { [operator]: (operand[operator] ?? value)() } }
}

function randomSort(random, fields) {
  const single = fields.filter(({ list }) => !list)
  return uniq(range(random.int(0, 3)).map(() => pickField(random, single)))
    .map(({ name }) => (random.chance(0.5) ? '-' : '') + name)
    .join()
}

const prefixed = (prefix, fields) => fields.map((field) => ({ ...field, name: `${prefix}.${field.name}` }))
const withAncestors = (collection) =>
  collection ? [...comparable(collection), ...prefixed('parent', withAncestors(parentOf(collection)))] : []

/** A query that may use all that reaches across collections. */
function randomRelational(random, collection) {
  const child = childOf(collection)
  const fields = withAncestors(collection)
  const sort = randomSort(random, [...fields, ...(child ? prefixed(child.name, comparable(child)) : [])])
  const group = pickField(
    random,
    fields.filter(({ list }) => !list),
  ).name
  const includes = {
    chains: ['hotels'],
    hotels: ['rooms', 'rooms', 'parent', '_matches'],
    rooms: ['parent', 'parent.parent'],
  }
  const isNear = collection === rooms && random.chance(0.4)
  return {
    // The model knows no relevance.
    q: sort && random.chance(0.3) ? random.pick(['garden', 'terrace']) : undefined,
    where: random.chance(0.15) ? {} : randomWhere(random, collection, true),
    sort,
    distinct: random.chance(0.5) ? (collection.match && random.chance(0.4) ? '_entity' : group) : undefined,
    include: random.chance(0.7) ? random.pick(includes[collection.name]) : undefined,
    facets: pickField(random, fields).name,
    currency: random.pick([undefined, 'EUR', 'EUR', 'GBP', 'CNY']),
    near: isNear
      ? { field: 'parent.location', lat: 49, lng: 2, radiusM: random.pick([undefined, 1e5, 1e6]) }
      : undefined,
  }
}

/** Only the id and the converted amounts of a record, and of those that it embeds. */
function outline(record) {
  if (Array.isArray(record)) return record.map(outline)
  const related = ['parent', 'hotels', 'rooms', '_matches'].filter((name) => record && name in record)
  return record && [record._id, record._converted, ...related.map((name) => outline(record[name]))]
}

onEveryEngine(t, collections, async (t, { store, queries, put, remove, caughtUp, engine }) => {
  // The clock runs on, from a day that the records have.
  const shift = NOW - Date.now()
  const { now } = Date
  t.intercept(Date, 'now', { value: () => now() + shift })
  const random = seeded(SEED)
  const model = new Model(collections, SITES)
  await store.write(async (writer) => {
    for (const [name, timezone] of Object.entries(ZONES))
      await addVersion(writer, { name, timezone } as Template, 'edit')
    await notifyCatalogChanged(writer)
  })
  for (const quote of quotes) model.records.rates.set(quote._id, quote)
  await put('rates', quotes)
  const write = async (collection, numbers) => {
    const batch = numbers.map((n) => randomRecord(random, collection, n))
    for (const record of batch) model.records[collection.name].set(record._id, record)
    await put(collection.name, batch)
  }
  await write(chains, range(5))
  await write(hotels, range(24))
  await write(rooms, range(200))
  await caughtUp()
  await write(hotels, [3, 7, 11])
  await write(rooms, range(0, 150, 5))
  await store.write(async ({ db }) => {
    for (const hotel of model.all('hotels')) {
      const entity = 1e6 + random.int(1, 10)
      hotel._entity = `e${entity}`
      await db.updateTable('records').set({ entity }).where('id', '=', hotel._id).execute()
    }
  })
  const gone = { rooms: ['r0', 'r17', 'r150'], hotels: ['h22'] }
  for (const [name, ids] of Object.entries(gone)) for (const id of ids) model.records[name].delete(id)
  await remove(Object.values(gone).flat())
  await caughtUp()

  async function check(name, request, expectedEngine?) {
    const { q, near, facets, ...selection } = request
    model.currency = request.currency
    const expect = (query) => model.select(name, query).map((record) => model.embed(name, record, request))
    const hits = expect(request)
    const listed = expect(selection)

    const answer = await queries.search(name, { ...request, limit: 1000 })
    const middle = await queries.search(name, { ...request, limit: 4, offset: 3 })
    const pages = []
    for (let cursor = ''; cursor !== null; cursor = pages.at(-1).next)
      pages.push(
        await queries.records(name, { ...selection, limit: Math.ceil(listed.length / 3) || 1, cursor }),
      )
    const exported = await Readable.from(queries.recordPages(name, { q, ...selection })).toArray()
    t.strictSame(
      {
        engine: answer.engine,
        totals: [answer.total, middle.total, pages[0].total],
        hits: outline(answer.records),
        middle: outline(middle.records),
        facet: middle.facets[facets],
        range: middle.ranges[facets],
        unconverted: [middle.unconverted, pages[0].unconverted],
        distances: near && answer.records.map(({ _distanceM }) => _distanceM),
        paged: outline(pages.flatMap(({ records }) => records)),
        exported: outline(exported.flat()),
      },
      {
        engine: expectedEngine ?? answer.engine,
        totals: [hits.length, hits.length, listed.length],
        hits: outline(hits),
        middle: outline(hits.slice(3, 7)),
        facet: model.countFacet(name, hits, facets),
        range: model.findRange(name, hits, facets),
        unconverted: [request, selection].map(
          (query) => request.currency && model.countUnconverted(name, query),
        ),
        distances:
          near &&
          hits.map((hit) => model.distanceTo(name, hit, near)).map((metres) => metres && Math.round(metres)),
        paged: outline(listed),
        exported: outline(expect({ q, ...selection })),
      },
      `${name} ${JSON.stringify(request).slice(0, 600)}`,
    )
  }

  for (let round = 0; round < 60; round++) {
    const facet = random.pick(comparable(rooms))
    const request = {
      where: randomWhere(random, rooms, false),
      sort: randomSort(random, comparable(rooms)),
      facets: facet.name,
    }
    // The store counts long fractions, which the index cannot give back.
    await check('rooms', request, facet.type === 'number' ? undefined : engine)
  }
  for (let round = 0; round < 120; round++) {
    const collection = random.pick([chains, hotels, hotels, rooms, rooms])
    const request = randomRelational(random, collection)
    // Some are run with the indexes that a large collection would get.
    if (round % 15 === 0) {
      const conversion = new Conversion(request.currency ?? '', await loadExchangeRates(store, [rates]))
      const seen = collections.map((each) => (request.currency ? withConversion(each, conversion) : each))
      await ensureIndexFor(store, parseSearch(request, seen[collections.indexOf(collection)], seen), 1)
    }
    await check(collection.name, request, request.q && request.distinct ? engine : undefined)
  }
  for (let round = 0; round < 25; round++) {
    const { where, sort, distinct, q, currency, facets: other } = randomRelational(random, rooms)
    const field = pickField(random, withAncestors(rooms))
    const testOwn = () =>
      field.name
        .split(/(?<=parent)\./)
        .reduceRight((inner, key) => ({ [key]: inner }), { eq: random.pick(domainOf(field)) } as object)
    const own = random.pick([testOwn(), { or: [testOwn(), testOwn()] }, { and: [testOwn(), testOwn()] }])
    // A condition that also tests another field stays.
    const rest = { or: [where, { a_time: { eq: '12:34:56' }, a_boolean: { eq: true } }] }
    const request = { where: { and: [own, rest] }, sort, distinct, q, currency }
    model.currency = currency
    const answer = await queries.search('rooms', {
      ...request,
      facets: [other, field.name],
      facetMode: 'any',
    })
    const [hits, counted] = [request, { ...request, where: rest }].map((query) =>
      model.select('rooms', { ...query, distinct: '' }),
    )
    t.strictSame(
      [answer.total, answer.facets[field.name], answer.ranges[field.name], answer.facets[other]],
      [
        model.select('rooms', request).length,
        model.countFacet('rooms', counted, field.name, distinct),
        model.findRange('rooms', counted, field.name),
        model.countFacet('rooms', other === field.name ? counted : hits, other, distinct),
      ],
      `any ${field.name} ${JSON.stringify(request).slice(0, 600)}`,
    )
  }
  for (let round = 0; round < 10; round++) {
    const currency = random.pick(['EUR', 'GBP', 'CNY'])
    const where = round === 0 ? {} : randomWhere(random, rooms, false)
    const request = { field: 'price', dateField: 'a_date', where, currency }
    model.currency = currency
    const { series, unconverted } = await queries.series('rooms', request)
    const points = series
      .flatMap((one) => one.points)
      .map(({ date, min, max, count }) => [date, min, max, count])
    t.strictSame(
      { points, unconverted },
      model.series('rooms', request),
      `series ${JSON.stringify(request).slice(0, 600)}`,
    )
  }
})

// Words have too many rules for a second reading of them. So a record must be found by any respelling of its own
// words, and the engines, which match in quite different ways, must agree on everything else that is found.

const parts = collectionOf('parts', { name: 'string', notes: 'string[]' })
const PIECES = ['a', 'xk', 'mq', 'zvw', '3жк5', '7', '12', '120', '4050', '98765', 'xk12', '7mq', '京都']
const GAPS = ['-', '-', '.', '/', ' ', ' ', '', ', ', '++ ', '# ', '&', ' .']
const matches = new Map()

onEveryEngine(t, [parts], async (t, { queries, put, caughtUp, engine }) => {
  const random = seeded(SEED)
  const writeText = (most) =>
    Array.from({ length: random.int(1, most) }, () => random.pick(GAPS) + random.pick(PIECES)).join('')
  const records = Array.from({ length: 300 }, (_, n) => {
    const code = [random.pick(['xk', 'zvw']), String(random.int(10, 999)), random.pick(['m', 'mq', '44'])]
    const name = code.reduce((text, piece) => text + random.pick(['-', '/', ' ', '']) + piece)
    return { _id: `p${n}`, code, name, notes: [writeText(5), writeText(3)] }
  })
  await put(
    'parts',
    records.map(({ code, ...record }) => record),
  )
  await caughtUp()

  for (let round = 0; round < 150; round++) {
    const { _id, code, notes } = random.pick(records)
    const respelled = code.join(random.pick(['-', '/', ''])).replace(/\d/g, (digit) => '۰۱۲۳۴۵۶۷۸۹'[digit])
    const own = await queries.search('parts', { q: respelled, limit: 1000 })
    t.ok(idsOf(own).includes(_id), `${respelled} finds its record`)

    // Meilisearch alone takes typos, among them a space between letters, so such queries are left out.
    const q = random.pick([writeText(3), notes[0].slice(0, random.int(2, 12)), notes[1].replace(/[-./]/, '')])
    if (/[a-zжк]{3}|[жк]{2}[a-z]|[a-z][жк]|[a-zжк][^a-zжк\d京都]+[a-zжк]/.test(q.replaceAll('zvw', 'z')))
      continue
    const answer = await queries.search('parts', { q, limit: 1000 })
    if (!matches.has(q)) matches.set(q, idsOf(answer).sort())
    t.strictSame(
      [answer.engine, idsOf(answer).sort(), answer.total],
      [engine, matches.get(q), matches.get(q).length],
      q,
    )
  }
})
