import t from 'tap'
import { startApp } from '../support/app.ts'
import { eventually } from '../support/client.ts'
import { needsMeili } from '../support/meili.ts'
import { serve } from '../support/site.ts'
import { onBothDatabases } from '../support/store.ts'

const shirts = [
  { name: 'Polo', variants: [{ stock: 1, colour: 'red' }, {}, { stock: 3, colour: 'blue' }] },
  { name: 'Vest', variants: [{ stock: 7, colour: 'red' }] },
]

async function checkGaps(t, options) {
  const app = await startApp(t, options)
  const { origin } = await serve(t, (_request, response) =>
    response.setHeader('content-type', 'application/json').end(JSON.stringify(shirts)),
  )
  const fields = {
    name: { json: 'name' },
    stock: { json: 'variants[*].stock', type: 'integer', list: true },
    colour: { json: 'variants[*].colour', list: true },
  }
  await app.register({
    name: 'shirts',
    locale: 'en',
    discover: { type: 'links', start: `${origin}/shirts` },
    extract: [{ collection: 'shirts', json: '$', key: ['name'], fields }],
  })
  t.equal((await app.crawl('shirts')).status, 'done')

  const search = (query) => app.get(`/v1/collections/shirts/search?${query}`)
  if (options.meili) await eventually(async () => (await search('q=blue')).engine === 'meilisearch')
  const { facets, ranges } = await search('facets=stock,colour')
  t.strictSame(facets, { stock: { 1: 1, 3: 1, 7: 1 }, colour: { red: 2, blue: 1 } })
  t.strictSame(ranges.stock, { min: 1, max: 7 })
  t.equal((await search('q=null')).total, 0)
  t.equal((await search('where[stock][lt]=1')).total, 0)
  t.equal((await search('where[colour][ne]=blue')).total, 1)

  const query = '{ shirtsRecords(where: { stock: { eq: 3 } }) { records { stock colour } } }'
  t.strictSame(await app.post('/graphql', { query }), {
    data: { shirtsRecords: { records: [{ stock: [1, null, 3], colour: ['red', null, 'blue'] }] } },
  })
  const exported = async (format) =>
    (await app.call('GET', `/v1/collections/shirts/export?format=${format}`)).text
  t.match(await exported('csv'), '1; ; 3')
  t.match(await exported('sql'), '[1,null,3]')
  t.match(await exported('jsonl'), '[1,null,3]')

  await app.call('PATCH', '/v1/collections/shirts', { fields: { stock: { type: 'string' } } })
  t.strictSame((await app.records('shirts', 'sort=name'))[0].stock, ['1', null, '3'])
}

onBothDatabases(t, (t, engine) => checkGaps(t, { engine }))
t.test('in Meilisearch', needsMeili(), (t) => checkGaps(t, { meili: true }))
