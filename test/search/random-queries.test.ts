import t from 'tap'
import { seeded } from '../support/random.ts'
import { collectionOf, idsOf } from '../support/records.ts'
import { onEveryEngine } from './engines.ts'

// Each answer is checked against a plain reading of the query, written out below.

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
const domains = {
  string: texts,
  integer: [0, 1, 2, 3, -4, 2 ** 40, Number.MAX_SAFE_INTEGER],
  number: [0, 0.1 + 0.2, 0.3, -1.5, 99.99, 1 / 3, 1e21, 1e-7, 0.00003951007506914263, 123456.78901234567],
  boolean: [true, false],
  date: ['1969-12-31', '2027-03-04', '2027-03-05', '2028-01-01'],
  datetime: ['2027-03-04T06:05:00.000Z', '2027-03-04T06:05:00.001Z', '1950-01-01T00:00:00.000Z'],
  time: ['00:00:00', '09:30:00', '23:59:59'],
  currency: ['EUR', 'USD'],
  url: ['https://a.example/', 'https://a.example/A', 'https://a.example/a'],
}
const hotels = collectionOf('hotels', { city: 'string', stars: 'integer', opened: 'date' })
const rooms = collectionOf(
  'rooms',
  {
    ...Object.fromEntries(Object.keys(domains).map((type) => [`a_${type}`, type])),
    tags: 'string[]',
    sizes: 'number[]',
  },
  'hotels',
)
const template = { name: '_meta.template', type: 'string', list: false }
const isText = ({ type }) => ['string', 'currency', 'url'].includes(type)

function randomData(random) {
  const valueFor = ({ type, list }) => {
    if (random.chance(0.2)) return null
    return list
      ? Array.from({ length: random.int(0, 3) }, () => random.pick(domains[type]))
      : random.pick(domains[type])
  }
  const recordOf = ({ fields }, _id, _parent = null) => ({
    _id,
    _parent,
    _meta: { template: _id.endsWith('1') ? 'Paris' : 'dong' },
    ...Object.fromEntries(fields.map((field) => [field.name, valueFor(field)])),
  })
  return { hotel: (n) => recordOf(hotels, `h${n}`), room: (n) => recordOf(rooms, `r${n}`, `h${n % 20}`) }
}

function randomWhere(random, collection, depth = 0) {
  const roll = random.next()
  if (depth < 2 && roll < 0.3) {
    const parts = Array.from({ length: random.int(0, 3) }, () => randomWhere(random, collection, depth + 1))
    return { [random.pick(['and', 'or'])]: parts }
  }
  if (collection.parent && roll > 0.85) return { parent: randomWhere(random, hotels, depth + 1) }
  const field = random.pick([...collection.fields, template])
  const value = () => random.pick(domains[field.type])
  const operator = random.pick(['eq', 'eq', 'ne', 'in', 'gt', 'gte', 'lt', 'lte', 'exists'])
  const operand = {
    in: () => Array.from({ length: random.int(0, 4) }, value),
    exists: () => random.chance(0.5),
  }
  return { [field.name]: { [operator]: (operand[operator] ?? value)() } }
}

const valueIn = (record, name) => (name === template.name ? record._meta.template : record[name])
const plain = (text) =>
  text.normalize('NFKD').toLowerCase().replace(/\p{M}/gu, '').replace('đ', 'd').replace('ς', 'σ')
const compare = (field, a, b) => {
  if (isText(field)) return Buffer.compare(Buffer.from(plain(a)), Buffer.from(plain(b)))
  return Number(a > b) - Number(a < b)
}

function passes(record, where, collection, parents) {
  const [[key, value]] = Object.entries(where)
  if (key === 'and') return value.every((part) => passes(record, part, collection, parents))
  if (key === 'or') return value.some((part) => passes(record, part, collection, parents))
  if (key === 'parent') return passes(parents.get(record._parent), value, hotels, parents)
  const field = [...collection.fields, template].find(({ name }) => name === key)
  const items = [valueIn(record, key) ?? []].flat()
  const [[operator, operand]] = Object.entries(value)
  if (operator === 'exists') return items.length > 0 === operand
  if (operator === 'ne') return items.length > 0 && !items.includes(operand)
  if (operator === 'eq' || operator === 'in') return items.some((item) => [operand].flat().includes(item))
  const signs = { gt: [1], gte: [0, 1], lt: [-1], lte: [-1, 0] }[operator]
  return items.some((item) => signs.includes(compare(field, item, operand)))
}

/** Texts that differ only in case, accents or past 100 characters may come in either order. */
function isInOrder(a, b, sort) {
  for (const { field, descending } of sort) {
    const [x, y] = [a, b].map((record) => valueIn(record, field.name))
    if (x === y) continue
    if (x === null || y === null) return y === null
    const order = isText(field) ? compare(field, x.slice(0, 100), y.slice(0, 100)) : compare(field, x, y)
    return descending ? order >= 0 : order <= 0
  }
  return Number(a._id.slice(1)) < Number(b._id.slice(1))
}

const orders = new Map()

onEveryEngine(t, [hotels, rooms], async (t, { queries, put, remove, caughtUp, engine }) => {
  const random = seeded(SEED)
  const data = randomData(random)
  const records = { hotels: new Map(), rooms: new Map() }
  const write = async (name, batch) => {
    for (const record of batch) records[name].set(record._id, record)
    await put(name, batch)
    await caughtUp()
  }
  await write(
    'hotels',
    Array.from({ length: 20 }, (_, n) => data.hotel(n)),
  )
  await write(
    'rooms',
    Array.from({ length: 200 }, (_, n) => data.room(n)),
  )
  await write('hotels', [3, 7, 11].map(data.hotel))
  await write(
    'rooms',
    Array.from({ length: 30 }, (_, n) => data.room(n * 5)),
  )
  const gone = ['r0', 'r17', 'r150']
  for (const id of gone) records.rooms.delete(id)
  await remove(gone)
  await caughtUp()

  const fields = [...rooms.fields, template]
  for (let round = 0; round < 80; round++) {
    const where = randomWhere(random, rooms)
    const sort = random
      .shuffle(fields.filter(({ list }) => !list))
      .slice(0, random.int(0, 3))
      .map((field) => ({ field, descending: random.chance(0.5) }))
    const request = {
      where,
      sort: sort.map(({ field, descending }) => (descending ? '-' : '') + field.name).join(),
    }
    const { name: facet, type: facetType } = random.pick(fields)
    const expected = [...records.rooms.values()].filter((record) =>
      passes(record, where, rooms, records.hotels),
    )
    const counts = new Map()
    for (const record of expected)
      for (const item of new Set([valueIn(record, facet) ?? []].flat()))
        counts.set(`${item}`, (counts.get(`${item}`) ?? 0) + 1)

    const answer = await queries.search('rooms', { ...request, facets: facet, limit: 1000 })
    const paged = []
    for (let cursor = ''; cursor !== null; ) {
      const page = await queries.records('rooms', { ...request, limit: 45, cursor })
      paged.push(...idsOf(page))
      cursor = page.next
    }
    if (!orders.has(round)) orders.set(round, paged)
    const isSorted = answer.records.every(
      (record, place, all) => place === 0 || isInOrder(all[place - 1], record, sort),
    )
    t.strictSame(
      {
        engine: answer.engine,
        total: answer.total,
        ids: idsOf(answer).sort(),
        isSorted,
        order: idsOf(answer),
        paged,
        facet: answer.facets[facet],
      },
      {
        // The store counts long fractions, which the index cannot give back.
        engine: facetType === 'number' ? answer.engine : engine,
        total: expected.length,
        ids: idsOf({ records: expected }).sort(),
        isSorted: true,
        order: orders.get(round),
        paged: orders.get(round),
        facet: Object.fromEntries(counts),
      },
      `${JSON.stringify(request).slice(0, 300)} by ${facet}`,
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
