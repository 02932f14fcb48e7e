import t from 'tap'
import { startApp } from '../support/app.ts'
import { serveInns } from '../support/inns.ts'

const app = await startApp(t)
const site = await serveInns(t)
await app.register(site.template())
await app.crawl('inns')

const search = (query: string) => app.get(`/v1/collections/inns/search?${query}`)
const setSynonyms = (synonyms) => app.call('PATCH', '/v1/collections/inns', { synonyms })

t.test('synonyms count at once, outlast a template edit, and can be turned off', async (t) => {
  const synonyms = [['port', 'harbour']]
  t.equal((await search('q=port')).total, 0)
  t.match(await setSynonyms(synonyms), { status: 200, body: { synonyms } })
  await app.register({ ...site.template(), label: 'Edited' })
  t.match(await search('q=port'), { total: 1, records: [{ name: 'Harbour House' }] })
  await app.graphql('mutation { updateCollection(name: "inns", synonyms: false) { synonyms } }')
  t.equal((await search('q=port')).total, 0)
})

t.test('REST and GraphQL count facets without their own filter, and search their values', async (t) => {
  const all = (await search('facets=city')).facets
  t.ok(Object.keys(all.city).length > 1)
  t.match(await search('facets=city&facetMode=any&where[city]=Oslo'), { total: 2, facets: all })
  for (const query of ['facetQuery[city]=os', 'facetQuery={"city":"os"}'])
    t.strictSame((await search(`facets=city&${query}`)).facets, { city: { Oslo: 2 } })
  t.strictSame(
    await app.graphql(`{
      any: inns(facets: ["city"], facetMode: any, where: {city: {in: ["Oslo"]}}) { facets }
      typed: inns(facets: ["city"], facetQuery: {city: "os"}) { facets }
      search(q: "", collections: ["inns"]) { collections }
    }`),
    { any: { facets: all }, typed: { facets: { city: { Oslo: 2 } } }, search: { collections: { inns: 3 } } },
  )
  t.strictSame((await app.get('/v1/search?q=&collections=inns')).collections, { inns: 3 })
})

t.test('what cannot be answered is refused with its cause', async (t) => {
  await t.rejects(search('facetMode=some'), /facetMode/)
  await t.rejects(search('facets=city&facetQuery[name]=a'), /is not among `facets`/)
  await t.rejects(search('facets=stars&facetQuery[stars]=4'), /only text has words/)
  t.match(await setSynonyms([['a', '?!']]), { status: 400, text: /synonyms\[0\]\[1\].*1 to 10 words/ })
  t.match(await setSynonyms(['nyc', 'new york']), { status: 400, text: /synonyms/ })
})
