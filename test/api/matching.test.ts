import { range } from 'es-toolkit'
import t from 'tap'
import { startApp } from '../support/app.ts'
import { eventually, keys } from '../support/client.ts'
import { describeHotel } from '../support/hotels-on-sites.ts'
import { needsMeili } from '../support/meili.ts'
import { needsPostgres } from '../support/postgres.ts'
import { serve } from '../support/site.ts'

const path = '/v1/collections/hotels'
// Site 1 lists hotel 0 twice, and only site 0 has hotel 11.
const listings = [range(12), [...range(11), 0]]
const { origin } = await serve(t, (request, response) => {
  const site = Number(/^\/(\d)$/.exec(request.url ?? '')?.[1])
  if (!listings[site]) return response.writeHead(404).end()
  const hotels = listings[site].map((id, row) => ({ row: `${site}-${row}`, ...describeHotel(id, site) }))
  response.setHeader('content-type', 'application/json').end(JSON.stringify(hotels))
})
const template = (site: number) => ({
  name: `site${site}`,
  discover: { type: 'sequence', url: `${origin}/{site}`, params: { site: { from: site, to: site } } },
  extract: [
    {
      collection: 'hotels',
      json: '$[*]',
      key: ['row'],
      fields: Object.fromEntries(['row', 'name', 'address', 'city'].map((name) => [name, { json: name }])),
    },
  ],
})

async function suite(t, options) {
  const app = await startApp(t, options)
  const patch = (body) => app.call('PATCH', path, body)
  const byRow = async () => Object.fromEntries((await app.records('hotels')).map((each) => [each.row, each]))
  const decide = (a, b, same, options?) =>
    app.call('POST', `${path}/matches`, { a: a._id, b: b._id, same }, options)
  const caughtUp = () => eventually(async () => (await app.get(path)).matching.pending === 0, 'matching')
  await app.register(template(0))
  await app.crawl('site0')

  t.test('without `match` there is no `_entity`, and asking for one says why', async (t) => {
    t.notOk('_entity' in (await byRow())['0-1'])
    for (const query of ['records?where[_entity][eq]=e1', 'matches'])
      t.match(await app.call('GET', `${path}/${query}`), { status: 400, text: /hotels is not matched/ })
    t.match(await patch({ match: { fields: ['nmae'] } }), { status: 400, text: /match.fields\[0\].*name/ })
    t.equal((await patch({ match: { fields: [] } })).status, 400)
  })

  t.test('a crawl ends with its records matched, in every way of reading them', async (t) => {
    const match = { fields: ['name', 'address', 'city'] }
    t.match((await patch({ match })).body, { match, matching: { pending: Number } })
    await app.register(template(1))
    t.equal((await app.crawl('site1')).status, 'done')
    t.match(await app.get(path), { match, matching: { pending: 0 } })

    const hotels = await byRow()
    const { _entity } = hotels['0-1']
    t.equal(new Set(Object.values(hotels).map((each) => each._entity)).size, 14)
    const found = await app.post(`${path}/search`, {
      where: { _entity: { eq: _entity } },
      facets: ['_entity'],
      sort: '_entity,row',
    })
    t.match(found, {
      total: 2,
      records: [
        { row: '0-1', _entity },
        { row: '1-1', _entity },
      ],
      engine: options.meili ? 'meilisearch' : 'store',
    })
    t.same(found.facets, { _entity: { [_entity]: 2 } })
    t.equal((await app.post(`${path}/search`, { q: _entity })).total, 0)
    for (const format of ['csv', 'jsonl', 'sql', 'html'])
      t.match((await app.call('GET', `${path}/export?format=${format}`)).text, new RegExp(`\\b${_entity}\\b`))
    t.same(
      await app.graphql(`{ hotels(where: {_entity: {in: ["${_entity}", "${hotels['0-11']._entity}"]}}, sort: "row") {
        records { row _matches { row _entity } } } }`),
      {
        hotels: {
          records: [
            { row: '0-1', _matches: [{ row: '1-1', _entity }] },
            { row: '0-11', _matches: [] },
            { row: '1-1', _matches: [{ row: '0-1', _entity }] },
          ],
        },
      },
    )
  })

  t.test('pairs are listed with their reasons, a page at a time', async (t) => {
    const hotels = await byRow()
    const { matches } = await app.get(`${path}/matches?status=unsure`)
    t.match(matches, [
      { a: hotels['0-0']._id, b: hotels['1-0']._id, status: 'unsure', doubt: 'rival', same: null },
      { a: hotels['0-0']._id, b: hotels['1-11']._id },
    ])
    t.match(
      matches[0].reasons.find(({ field }) => field === 'city'),
      { a: hotels['0-0'].city, similarity: 1 },
    )
    const first = await app.get(`${path}/matches?status=linked&limit=7`)
    t.match(await app.get(`${path}/matches?status=linked&cursor=${first.next}`), {
      matches: { length: 3 },
      next: null,
    })
    const { collectionMatches } = await app.graphql(
      '{ collectionMatches(name: "hotels") { matches { doubt reasons { field a } } } }',
    )
    t.match(collectionMatches.matches, [{ doubt: 'rival' }, { doubt: 'rival' }])
  })

  t.test('a decision takes effect at once, lasts, and can be withdrawn', async (t) => {
    const hotels = await byRow()
    t.equal((await decide(hotels['0-0'], hotels['1-11'], true, { key: keys.read })).status, 403)
    t.equal((await decide(hotels['0-0'], { _id: 'none' }, true)).status, 404)
    t.match(await decide(hotels['0-0'], hotels['0-1'], true), { status: 400, text: /another template/ })
    t.equal((await decide(hotels['1-11'], hotels['0-0'], true)).status, 200)
    t.match(await decide(hotels['0-0'], hotels['1-0'], true), { status: 400, text: /one template/ })
    await decide(hotels['0-1'], hotels['1-1'], false)
    const decided = await byRow()
    t.equal(decided['0-0']._entity, decided['1-11']._entity)
    t.not(decided['0-1']._entity, decided['1-1']._entity)
    t.same((await app.get(`${path}/matches`)).matches, [])

    const entitiesOf = (records) => Object.values(records).map(({ _entity }) => _entity)
    t.notOk('matching' in (await patch({ match: false })).body)
    await patch({ fields: { name: { rename: 'title' } }, match: { fields: ['title', 'address'] } })
    await caughtUp()
    await app.crawl('site1')
    t.same(entitiesOf(await byRow()), entitiesOf(decided))

    await app.graphql(
      `mutation { decideMatch(name: "hotels", a: "${hotels['0-1']._id}", b: "${hotels['1-1']._id}") { same } }`,
    )
    t.equal((await byRow())['1-1']._entity, hotels['1-1']._entity)
  })

  t.test('the setting follows fields that are renamed or dropped', async (t) => {
    const { body } = await patch({ fields: { title: { rename: 'name' }, address: null } })
    t.same(body.match, { fields: ['name'] })
  })
}

t.test('on SQLite, with Meilisearch', needsMeili(), (t) => suite(t, { meili: true }))
t.test('on PostgreSQL', needsPostgres(), (t) => suite(t, { engine: 'postgres' }))
