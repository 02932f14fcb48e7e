import { Readable } from 'node:stream'
import { range } from 'es-toolkit'
import t from 'tap'
import { needsMeili } from '../support/meili.ts'
import { collectionOf, idsOf } from '../support/records.ts'
import { indexedStore, onEveryEngine } from './engines.ts'

const synonyms = [
  ['NYC', 'New York', 'big apple'],
  ['wifi', 'WLAN'],
  ['hotel', 'inn'],
  ['inn', 'pub'],
  ['北京', 'Peking'],
  ['F150', 'pickup'],
]
const places = {
  ...collectionOf('places', { name: 'string', city: 'string', tags: 'string[]', size: 'number' }),
  synonyms,
}
const others = collectionOf('others', { name: 'string' })
const towns = collectionOf('towns', { city: 'string', tags: 'string[]', stars: 'integer' })
const named = Object.entries({
  long: 'New York Hotel',
  short: 'NYC Inn',
  shire: 'New Yorkshire Pub',
  wlan: 'Free WLAN',
  wifi: 'Wi-Fi',
  east: '北京饭店',
  west: 'Peking Duck',
  truck: 'Ford F-150',
}).map(([_id, name]) => ({ _id, name, city: _id === 'long' ? 'A' : 'B' }))

onEveryEngine(t, [places, others, towns], async (t, { queries, put, caughtUp, engine }) => {
  await put('places', named)
  await put('others', [{ _id: 'other', name: 'New York' }])
  await put('towns', [
    ...range(240).map((n) => ({ _id: `t${n}`, city: `Town ${n % 120}`, tags: ['old'], stars: n % 2 })),
    { _id: 'rare', city: 'São Paulo', tags: ['old', 'Sea view', 'Seafood'], stars: 1 },
    { _id: 'rarer', city: 'Zürich, Paulus', tags: ['Seafood'], stars: 0 },
  ])
  await caughtUp()

  t.test('a word or phrase finds its synonyms', async (t) => {
    for (const [q, ids] of Object.entries({
      nyc: 'long short',
      'new york hotel': 'long short',
      'Big Apple': 'long short',
      'inns in nyc': 'long short',
      // A synonym's synonym is none.
      hotel: 'long short',
      inn: 'long shire short',
      'wi-fi': 'wifi wlan',
      wlan: 'wifi wlan',
      peking: 'east west',
      北京: 'east west',
      pickup: 'truck',
      apple: '',
    })) {
      const answer = await queries.search('places', { q })
      t.strictSame(
        [idsOf(answer).sort().join(' '), answer.total, answer.engine],
        [ids, answer.records.length, engine],
        q,
      )
    }
  })

  t.test(
    'synonyms count in filters, facets, highlights and exports, of their collection alone',
    async (t) => {
      const request = { q: 'nyc', where: { city: 'A' } }
      t.match(
        await queries.search('places', { ...request, facets: 'city', facetMode: 'any', highlight: true }),
        {
          total: 1,
          facets: { city: { A: 1, B: 1 } },
          records: [{ _highlights: { name: '<mark>New</mark> <mark>York</mark> Hotel' } }],
        },
      )
      t.match(await Readable.from(queries.recordPages('places', request)).toArray(), [[{ _id: 'long' }]])
      t.strictSame((await queries.searchAll({ q: 'nyc' })).collections, { places: 2 })
    },
  )

  t.test('a query with more wordings than an index is asked for still finds them all', async (t) => {
    t.strictSame(idsOf(await queries.search('places', { q: 'nyc nyc inn inn', sort: 'city' })), [
      'long',
      'short',
    ])
  })

  t.test('a search within a facet reaches values past the first 100, and narrows nothing else', async (t) => {
    const search = (facetQuery, more = {}) =>
      queries.search('towns', { facets: 'city,tags', facetQuery, ...more })
    const plain = await search({ city: ' ' })
    t.strictSame([Object.keys(plain.facets.city).length, plain.facets.city['São Paulo']], [100, undefined])
    const found = await search({ city: 'paul', tags: 'sea' })
    t.strictSame(
      [found.total, found.facets],
      [242, { city: { 'São Paulo': 1, 'Zürich, Paulus': 1 }, tags: { Seafood: 2, 'Sea view': 1 } }],
    )
    t.strictSame((await search({ city: 'SAO p' })).facets.city, { 'São Paulo': 1 })
    t.strictSame((await search({ city: 'paul' }, { q: 'view' })).facets.city, { 'São Paulo': 1 })
    const ticked = { where: { city: 'Town 1', stars: 0 }, facetMode: 'any' }
    t.strictSame((await search({ city: 'paul' }, ticked)).facets.city, { 'Zürich, Paulus': 1 })
  })

  t.test('a search of all collections can be limited to some', async (t) => {
    const count = async (collections) => (await queries.searchAll({ q: 'york', collections })).collections
    t.strictSame(await count('others,others'), { others: 1 })
    t.strictSame(await count(['towns', 'places']), { places: 2 })
    t.strictSame(await count(''), { others: 1, places: 2 })
    await t.rejects(count('places,nothing'), { code: 'not_found', message: /"nothing"/ })
  })
})

t.test('with Meilisearch', needsMeili(), async (t) => {
  const { queries, put, caughtUp } = await indexedStore(t, 'sqlite', places)
  await put('places', [
    ...named,
    { _id: 'third', name: 'Duck Pond', size: 1 / 3 },
    { _id: 'pond', name: 'Ponds', size: 2 },
  ])
  await caughtUp()

  t.test('the words as typed rank before their synonyms', async (t) => {
    t.strictSame(idsOf(await queries.search('places', { q: 'nyc' })), ['short', 'long'])
    t.strictSame(idsOf(await queries.search('places', { q: 'new york hotel' })), ['long', 'short'])
  })

  t.test('hits and counts come from one engine', async (t) => {
    // The index cannot give back a third.
    t.match(
      await queries.search('places', { q: 'pond', where: { size: 2 }, facets: 'size', facetMode: 'any' }),
      {
        engine: 'store',
        total: 1,
        ranges: { size: { min: 1 / 3, max: 2 } },
      },
    )
  })
})
