import t from 'tap'
import { seeded } from '../support/random.ts'
import { collectionOf, idsOf } from '../support/records.ts'
import { onEveryEngine } from './engines.ts'

const hotels = collectionOf('hotels', {
  name: 'string',
  city: 'string',
  stars: 'integer',
  tags: 'string[]',
  place: 'geo',
})
const rooms = collectionOf('rooms', { type: 'string', price: 'number' }, 'hotels')
const flights = collectionOf('flights', {
  code: 'string',
  ticket: 'string',
  city: 'string',
  fare: 'number',
  gate: 'geo',
})

const manyWords = 'one two three four five six seven eight nine ten'
const names = {
  beijing: '北京国际饭店',
  tokyo: '東京ホテル',
  seoul: '서울그랜드호텔',
  bangkok: 'โรงแรมกรุงเทพ',
  danang: 'Đà Nẵng Riverside',
  lodz: 'Łódź Straße',
  moscow: 'Гостиница Москва',
  wide: 'ＡＢＣ　Ｉｎｎ',
  spot: 'EUR/USD [spot]',
  markup: '<b>Garden</b> & "Dinner" house',
  mixed: '7天Inn连锁',
  heart: 'We❤️Oslo',
  hindi: 'ताज महल होटल',
  arabic: 'فندق القاهرة',
  eleven: `${manyWords} eleven`,
  twelve: `${manyWords} twelve`,
}
const paris = [
  {
    _id: 'louvre',
    name: 'Louvre Garden',
    city: 'Paris',
    stars: 4,
    place: { lat: 48.8606, lng: 2.3376 },
    tags: ['Spa', 'Pool & bar'],
  },
  { _id: 'tower', name: 'Tower Garden View', city: 'Paris', stars: 5, place: { lat: 48.8584, lng: 2.2945 } },
  { _id: 'lyon', name: 'Garden', city: 'Lyon', stars: 2, place: { lat: 45.764, lng: 4.8357 } },
]
const random = seeded(7)
const timetable = Array.from({ length: 1250 }, (_, n) => ({
  _id: `f${n}`,
  code: `CA${1000 + n}`,
  ticket: `TK7770${50000 + n}`,
  city: n < 8 ? 'Zagreb' : `City ${n % 400}`,
  fare: random.next() * 10 ** random.int(-6, 6),
  gate: n % 10 === 9 ? null : { lat: random.next() * 160 - 80, lng: random.next() * 360 - 180 },
}))

onEveryEngine(t, [hotels, rooms, flights], async (t, { queries, put, caughtUp, engine }) => {
  await put('hotels', [
    ...Object.entries(names).map(([_id, name]) => ({ _id, name })),
    ...paris,
    { _id: 'twice', name: 'Gate XY7001', tags: ['XY7001'] },
  ])
  await put('rooms', [
    { _id: 'suite', _parent: 'louvre', type: 'Garden suite', price: 500 },
    { _id: 'double', _parent: 'louvre', type: 'Double', price: 300 },
    { _id: 'single', _parent: 'tower', type: 'Single', price: 150 },
    { _id: 'cheap', _parent: 'lyon', type: 'Single', price: 60 },
  ])
  await put('flights', timetable)
  await caughtUp()
  async function search(collection, request) {
    const answer = await queries.search(collection, request)
    if (answer.engine !== engine) t.fail(`${answer.engine} answered ${JSON.stringify(request)}`)
    return answer
  }
  const found = async (q, collection = 'hotels') => idsOf(await search(collection, { q })).sort()

  for (const [q, ids] of Object.entries({
    饭店: ['beijing'],
    京国际: ['beijing'],
    北京饭店: ['beijing'],
    '京 店': ['beijing'],
    京: ['beijing', 'tokyo'],
    店饭: [],
    東京: ['tokyo'],
    ﾎﾃﾙ: ['tokyo'],
    호텔: ['seoul'],
    กรุงเทพ: ['bangkok'],
    'da nang': ['danang'],
    'ĐÀ NẴNG river': ['danang'],
    'lodz strasse': ['lodz'],
    москва: ['moscow'],
    inn: ['mixed', 'wide'],
    '7天': ['mixed'],
    'oslo ❤️': ['heart'],
    होटल: ['hindi'],
    القاهرة: ['arabic'],
    'EUR/USD [spot]': ['spot'],
    '-garden "paris': ['louvre', 'tower'],
    'garden nowhere': [],
    'gard paris': [],
    'pool 4': ['louvre'],
  }))
    t.same(await found(q), ids, `"${q}" finds ${ids.join(', ') || 'nothing'}`)

  t.same(await found('CA1234', 'flights'), ['f234'], 'a code takes no typo')
  t.same(await found('ca1234 city', 'flights'), ['f234'], 'nor does it before another word')
  t.same(await found('XY7002'), [], 'nor one that two fields hold')
  t.equal((await queries.search('flights', { q: 'TK777' })).total, 1250, 'a beginning finds over 1,000 codes')
  t.same(await found('2249', 'flights'), ['f1249'], "a code's number finds it")
  t.equal((await search('flights', { q: 'CA12' })).total, 100, "a code's beginning finds it")
  t.same(
    idsOf(await queries.search('hotels', { q: names.twelve })),
    ['twelve'],
    'the eleventh word counts too',
  )

  t.test('a sort is strict with words to match, and nulls come last', async (t) => {
    t.same(idsOf(await search('hotels', { q: 'garden', sort: '-stars' })), [
      'tower',
      'louvre',
      'lyon',
      'markup',
    ])
    t.same(idsOf(await search('hotels', { q: 'garden', sort: 'stars' })), [
      'lyon',
      'louvre',
      'tower',
      'markup',
    ])
  })

  t.test('totals and offsets are true past 1,000', async (t) => {
    for (const q of ['', 'ca']) {
      const answer = await search('flights', { q, sort: 'code', offset: 1200, limit: 100 })
      t.same([answer.total, idsOf(answer)], [1250, idsOf({ records: timetable.slice(1200) })])
    }
    t.has(await search('flights', { q: 'city' }), { total: 1242 })
    t.has(await search('flights', { offset: 2000 }), { total: 1250 })
    t.has(await search('flights', { limit: 0 }), { total: 1250 })
  })

  t.test('a number is compared to its last digit', async (t) => {
    const fares = timetable.slice(0, 1000).map(({ fare }) => fare)
    t.has(await search('flights', { where: { fare: { in: fares } } }), { total: 1000 })
    const all = timetable.map(({ fare }) => fare)
    const { ranges } = await queries.search('flights', { facets: 'fare' })
    t.same(ranges, { fare: { min: Math.min(...all), max: Math.max(...all) } })
  })

  t.test('facets give the commonest values, with right counts', async (t) => {
    const { facets } = await search('flights', { facets: '*,_meta.template' })
    t.equal(Object.keys(facets.city).length, 100)
    t.same(Object.entries(facets.city)[0], ['Zagreb', 8])
    for (const [city, count] of Object.entries(facets.city).slice(0, 50))
      t.equal(count, timetable.filter((flight) => flight.city === city).length)
    t.same(facets['_meta.template'], { site: 1250 })
    t.has(await search('rooms', { facets: 'price' }), { ranges: { price: { min: 60, max: 500 } } })
  })

  t.test("where reaches a parent's fields, and follows their changes", async (t) => {
    const request = { where: { price: { lt: '400' }, parent: { city: { eq: 'Paris' } } }, sort: 'price' }
    t.same(idsOf(await search('rooms', request)), ['single', 'double'])
    await put('hotels', [{ ...paris[2], city: 'Paris' }])
    await caughtUp()
    t.same(idsOf(await search('rooms', request)), ['cheap', 'single', 'double'])
  })

  t.test("where takes ids and a record's origin", async (t) => {
    t.same(idsOf(await search('rooms', { where: { _id: ['cheap', 'suite'] } })), ['suite', 'cheap'])
    t.same(idsOf(await search('rooms', { where: { _parent: 'tower' } })), ['single'])
    const _meta = {
      firstSeen: { gt: '2020-01-01' },
      lastSeen: { gt: '2020-01-01' },
      url: 'https://site.example/double',
    }
    t.same(idsOf(await search('rooms', { where: { _meta } })), ['double'])
    t.equal((await search('hotels', { where: { place: { exists: true } } })).total, 3)
  })

  t.test('near orders by distance, and a radius limits it', async (t) => {
    const { records } = await search('hotels', { q: 'garden', near: '48.8584,2.2945' })
    t.same(idsOf({ records }), ['tower', 'louvre', 'lyon', 'markup'])
    t.same(
      records.map((hit) => hit._distanceM && Math.round(hit._distanceM / 1000)),
      [0, 3, 394, null],
    )
    t.same(idsOf(await search('hotels', { near: { lat: 48.8606, lng: 2.3376, radiusM: 5000 } })), [
      'louvre',
      'tower',
    ])

    const all = await search('flights', { near: '10,179.5', limit: 1000 })
    const distances = all.records.map((hit) => hit._distanceM)
    t.same(
      distances,
      distances.toSorted((a, b) => a - b),
      'across the date line too',
    )
    t.equal((await search('flights', { near: `10,179.5,${distances[99] + 1}` })).total, 100)
  })

  t.test('near orders each group of ties in a sort', async (t) => {
    const where = { city: { in: ['City 10', 'City 11', 'City 12', 'Zagreb'] } }
    const { records } = await queries.search('flights', { where, sort: 'city', near: '10,20' })
    t.equal(records.length, 20)
    t.same(
      records,
      records.toSorted((a, b) => a.city.localeCompare(b.city) || a._distanceM - b._distanceM),
    )
  })

  t.test('highlights are escaped', async (t) => {
    const highlights = async (q) => (await search('hotels', { q, highlight: 'true' })).records[0]._highlights
    t.same(await highlights('garden din'), {
      name: '&lt;b&gt;<mark>Garden</mark>&lt;/b&gt; &amp; &quot;<mark>Din</mark>ner&quot; house',
    })
    t.same(await highlights('spa'), { tags: ['<mark>Spa</mark>', 'Pool &amp; bar'] })
  })

  t.test('one search covers all collections', async (t) => {
    const answer = await queries.searchAll({ q: 'garden', limit: 10 })
    t.has(answer, { total: 5, engine })
    t.same(answer.collections, { hotels: 4, rooms: 1 })
    t.has(
      answer.records.find(({ _id }) => _id === 'suite'),
      { _collection: 'rooms', price: 500 },
    )
    t.equal((await queries.searchAll({ q: 'garden', limit: 2 })).records.length, 2)
  })

  if (engine === 'meilisearch') {
    t.same(await found('rivreside'), ['danang'], 'a word takes a typo')
    t.same(await found('danang'), ['danang'], 'and a missing space')
    t.equal(idsOf(await search('hotels', { q: 'garden' }))[0], 'lyon', 'the exact name comes first')
  }
})
