import t from 'tap'
import { builtInModels } from '../../src/discover/models.ts'
import { discoverWith, issuesIn } from './support.ts'

const site = 'http://site.example'
const open = { type: 'sequence', url: `${site}/{id}`, params: { id: { from: 1 } }, stopAfterMisses: 3 }
const hitsAt =
  (isHit) =>
  ({ params }) =>
    isHit(params.id, params) ? 'new' : 'nothing'

t.test('counters fill the address or join its query, with step and padding', async (t) => {
  const params = { id: { from: 10, to: 5, step: -4, pad: 3 }, p: { from: 1, to: 2 } }
  const { urls, requests } = await discoverWith(t, {
    type: 'sequence',
    url: `${site}/h{id}?p=9&x=1#top`,
    params,
  })
  t.same(
    urls.map((url) => url.slice(site.length)),
    ['/h010?x=1&p=1', '/h010?x=1&p=2', '/h006?x=1&p=1', '/h006?x=1&p=2'],
  )
  t.same(requests[0].params, { id: '010', p: 1 })
})

t.test("a query is in the site's encoding, and a path in UTF-8", async (t) => {
  const discover = { type: 'sequence', url: `${site}/北?city=北京`, params: { p: { from: 1, to: 1 } } }
  const { urls } = await discoverWith(t, discover, { template: { fetch: { charset: 'gb2312' } } })
  t.same(urls, [`${site}/%E5%8C%97?city=%B1%B1%BE%A9&p=1`])
})

t.test('an enormous range is streamed', async (t) => {
  const discover = { ...open, params: { id: { from: 1, to: 1e15 } } }
  const seeds = builtInModels.get('sequence').open(discover).seeds({ template: {}, narrowed: {} })
  t.equal((await seeds.next()).value.length, 500)
})

t.test('narrowing replaces a counter, even an open one', async (t) => {
  const discover = { ...open, params: { id: { from: 1, pad: 2 } } }
  t.same((await discoverWith(t, discover, { narrowed: { id: [7, '9'] } })).urls, [`${site}/07`, `${site}/09`])
})

t.test('an open counter passes short gaps, stops after the misses, and says so', async (t) => {
  const { urls, stops } = await discoverWith(t, open, { harvest: hitsAt((id) => [1, 2, 5, 9].includes(id)) })
  t.equal(urls.length, 8)
  t.match(stops, [{ because: /3 pages in a row gave no new record.*\/8$/, complete: true }])
})

t.test('it never stops before the last value that gave a record in the crawl before', async (t) => {
  const { notes } = await discoverWith(t, open, { harvest: hitsAt((id) => id <= 12) })
  await discoverWith(t, open, { notes, harvest: () => 'nothing' })
  const { urls } = await discoverWith(t, open, { notes, harvest: hitsAt((id) => id === 1 || id === 12) })
  t.equal(urls.length, 15)
})

t.test('nor does it when the address and the start have changed since', async (t) => {
  const { notes } = await discoverWith(t, open, { harvest: hitsAt((id) => id <= 12) })
  const moved = { ...open, url: 'http://new.example/{id}', params: { id: { from: 3 } } }
  const { urls } = await discoverWith(t, moved, { notes, harvest: hitsAt((id) => id === 12) })
  t.equal(urls.at(-1), 'http://new.example/15')
})

t.test('failed pages are not misses, yet a site that only fails ends the count as incomplete', async (t) => {
  const harvest = ({ params: { id } }) => (id === 1 || id === 10 ? 'new' : id < 10 ? 'failed' : 'nothing')
  t.equal((await discoverWith(t, open, { harvest })).urls.length, 13)
  const { urls, stops } = await discoverWith(t, open, { harvest: () => 'failed' })
  t.ok(urls.length < 30)
  t.match(stops, [{ because: /in a row failed/, complete: false }])
})

t.test('a long run is asked for far enough ahead to stay concurrent', async (t) => {
  const { urls, mostUnread } = await discoverWith(t, open, { harvest: hitsAt((id) => id <= 3000) })
  t.ok(mostUnread >= 64)
  t.ok(urls.length >= 3003 && urls.length <= 3003 + 64, `${urls.length} requests`)
})

t.test('an open counter runs anew for each value of the others', async (t) => {
  const discover = { ...open, params: { id: { from: 1 }, shop: { from: 1, to: 2 } } }
  const { requests } = await discoverWith(t, discover, { harvest: hitsAt((id, { shop }) => id <= shop) })
  t.equal(
    requests.map(({ params }) => `${params.shop}.${params.id}`).join(' '),
    '1.1 1.2 1.3 1.4 2.1 2.2 2.3 2.4 2.5',
  )
})

t.test('faults are named with their place', async (t) => {
  const params = { a: { from: 5, to: 1 }, b: { from: 1, step: 0 }, c: { from: 1 } }
  t.match(issuesIn({ ...open, params }), [
    /^discover.url: {id} is not a parameter/,
    /^discover.params.a.to: is never reached/,
    /^discover.params.b.step/,
    /^discover.params.c: needs `to`/,
  ])
  t.match(issuesIn({ ...open, url: 'site.example/{id}' }), [/absolute http/])
})
