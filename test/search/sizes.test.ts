import t from 'tap'
import { needsMeili, runMeili } from '../support/meili.ts'
import { collectionOf, idsOf, queriesOn, stockedStore } from '../support/records.ts'
import { indexing, onEveryEngine, proxyTo } from './engines.ts'

const names = ['compounds', 'parts', 'long', 'blobs', 'heavy', 'wordy']
const collections = names.map((name) =>
  collectionOf(name, { name: 'string', tags: 'string[]', city: 'string' }),
)
const times = (length, make) => Array.from({ length }, (_, n) => make(n))
const spell = (n) => [...String(n).padStart(6, '0')].map((digit) => 'bcdfghjklm'[digit]).join('')

onEveryEngine(t, collections, async (t, { queries, put, caughtUp, engine }) => {
  const stock = async (name, records) => {
    await put(
      name,
      records.map((record, n) => ({ _id: `${name}${n}`, ...record })),
    )
    await caughtUp()
    return (request) => queries.search(name, request)
  }

  t.test('a prefix finds all its completions', async (t) => {
    const search = await stock('compounds', [
      ...times(3000, (n) => ({ name: `hydro${spell(n)} Garden ${n}` })),
      ...times(1100, (n) => ({
        name: `гидро${spell(n).replace(/./g, (c) => 'бвгджзклмнпр'[c.charCodeAt(0) - 98])}`,
      })),
    ])
    for (const [q, total] of Object.entries({ hydro: 3000, hyd: 3000, 'garden hydrob': 3000, гид: 1100 }))
      t.has(await search({ q }), { total }, q)
    t.has(await search({ q: 'garden' }), { total: 3000, engine }, 'a common word has few')
  })

  t.test('so does that of codes which a few records hold between them', async (t) => {
    const search = await stock(
      'parts',
      times(6, (record) => ({
        tags: times(600, (n) => `BOSCH7-${record}${1000 + n} 8800${record}${1000 + n}`),
      })),
    )
    for (const q of ['bosch7', 'BOSCH-7', '8800', '88005'])
      t.has(await search({ q }), { total: q === '88005' ? 1 : 6 }, q)
  })

  t.test('the last word of a long record is found', async (t) => {
    const han = (n) => String.fromCodePoint(0x4e00 + (n % 150), 0x5000 + Math.floor(n / 150))
    const search = await stock('long', [
      { name: `${times(6000, han).join('')}饭店` },
      { tags: [...times(10_000, (n) => `w${spell(n)}`), 'zebra'] },
      { name: `${times(40_000, (n) => `x${n}`).join(', ')}, qq77` },
      { name: 'Garden' },
    ])
    t.match(await search({ q: '饭店' }), { total: 1, engine })
    t.match(await search({ q: 'zebra' }), { total: 1, engine })
    t.same(idsOf(await search({ q: 'qq77' })), ['long2'])
    t.match(await search({ q: 'garden' }), { total: 1, engine })
  })

  t.test('an unbroken word of megabytes harms no search', async (t) => {
    const search = await stock('blobs', [
      { name: 'q'.repeat(9_000_000), city: 'Oslo' },
      { name: 'ж'.repeat(1_000_000) },
      { name: '京'.repeat(500_000) },
      { name: 'Garden' },
    ])
    t.match(await search({ q: 'garden' }), { total: 1, engine })
    const { records, ...answer } = await search({ q: 'oslo', highlight: true })
    t.match([answer, records[0]._highlights], [{ total: 1, engine }, { city: '<mark>Oslo</mark>' }])
  })

  t.test('a page of large records ends early, and says where the next begins', async (t) => {
    const search = await stock(
      'heavy',
      times(60, (n) => ({ name: '-'.repeat(900_000), city: spell(100 - n) })),
    )
    const pages = []
    for (let offset = 0; offset !== undefined; ) {
      const page = await search({ sort: 'city', limit: 1000, offset })
      t.same([page.total, page.engine], [60, engine])
      pages.push(idsOf(page))
      offset = page.nextOffset
    }
    t.ok(pages.length > 1)
    t.same(
      pages.flat(),
      times(60, (n) => `heavy${59 - n}`),
    )
  })

  t.test('every word of a long query counts, in the total and the facets', async (t) => {
    const words = times(24, (n) => 'abcdefghijklmnopqrstuvwx'[n].repeat(4))
    const search = await stock('wordy', [
      ...words.map((lacking) => ({ name: words.filter((word) => word !== lacking).join(' '), city: 'Rome' })),
      { name: words.join(' '), city: 'Oslo' },
    ])
    for (const length of [13, 24]) {
      const answer = await search({ q: words.slice(0, length).join(' '), facets: 'city' })
      const lacking = 24 - length
      t.same(
        [answer.engine, answer.total, answer.facets.city],
        [engine, lacking + 1, { Oslo: 1, ...(lacking && { Rome: lacking }) }],
      )
    }
  })
})

t.test('a Meilisearch that cuts searches off gives no wrong order', needsMeili(), async (t) => {
  const { endpoint } = await runMeili(t)
  // As version 1.8 does, with every search taking two seconds.
  let cutoff = null
  const proxy = await proxyTo(t, endpoint, {
    request(body, path) {
      if (!body || !path.endsWith('/settings')) return body
      const { searchCutoffMs, ...known } = JSON.parse(body)
      cutoff = searchCutoffMs ?? cutoff
      return JSON.stringify(known)
    },
    answer(path, answer) {
      if (path === '/version') return { ...answer, pkgVersion: '1.12.0' }
      if (path.endsWith('/settings')) return { ...answer, searchCutoffMs: cutoff }
      for (const result of path === '/multi-search' ? answer.results : []) {
        result.processingTimeMs = Math.min(2000, cutoff ?? 1500)
        if (result.processingTimeMs < 2000) result.hits.sort((a, b) => a.num - b.num)
      }
      return answer
    },
  })
  const { store, put } = await stockedStore(t, 'sqlite', collections[0])
  await put(
    'compounds',
    [...'bca'].map((name) => ({ _id: name, name })),
  )
  await indexing(t, store, proxy).caughtUp()
  const queries = await queriesOn(t, store, proxy)
  const seen = async (sort) => {
    const answer = await queries.search('compounds', { sort })
    return `${answer.engine}: ${idsOf(answer)}`
  }
  t.equal(await seen('name'), 'meilisearch: a,b,c', 'a new index has no cutoff')
  cutoff = null
  t.equal(await seen('-name'), 'store: c,b,a', 'with the default one, the store answers')
})
