import { range } from 'es-toolkit'
import t from 'tap'
import { MIN_RECORDS_TO_OMIT } from '../../src/search/index/omitted-keys.ts'
import { loadIndexState } from '../../src/search/index/state.ts'
import { eventually } from '../support/client.ts'
import { needsMeili } from '../support/meili.ts'
import { collectionOf, idsOf } from '../support/records.ts'
import { indexedStore } from './engines.ts'

const parts = collectionOf('parts', { name: 'string', code: 'string', bin: 'string' })
const part = (number) => ({
  _id: `p${number}`,
  name: `${number % 5000 === 0 ? 'Gasket' : 'Bolt'} ${String(99_999 - number)}`,
  code: `c${number}`,
  bin: `bin${number % 3}`,
})

t.test('a large index holds the keys of distinct texts once a search needs them', needsMeili(), async (t) => {
  const { store, put, queries, caughtUp } = await indexedStore(t, 'sqlite', parts)
  const omitted = async () =>
    (await loadIndexState(store)).indexes[0].omitted?.filter((name) => name[0] !== '_')
  async function search(request) {
    const answer = await queries.search('parts', { limit: 4, ...request })
    return `${answer.engine}: ${answer.total} ${idsOf(answer)}`
  }

  await put('parts', range(100).map(part))
  await caughtUp()
  t.equal(await omitted(), undefined, 'a small index has every key')
  await put('parts', range(100, MIN_RECORDS_TO_OMIT + 2).map(part))
  await caughtUp()
  t.same(await omitted(), ['name', 'code'])
  t.equal(await search({ where: { bin: 'bin1' } }), 'meilisearch: 6667 p1,p4,p7,p10')

  const byName = { q: 'gaskte', sort: 'name' }
  const sorted = 'meilisearch: 5 p20000,p15000,p10000,p5000'
  t.equal(await search(byName), sorted, 'meanwhile the store sorts what the index finds, typos and all')
  await eventually(async () => String(await omitted()) === 'code')
  t.equal(await search(byName), sorted)
  t.equal(await search({ sort: 'name', limit: 1 }), 'meilisearch: 20002 p20001')

  t.equal(
    await search({ q: 'gaskte', where: { code: { ne: 'c0' } }, sort: 'name' }),
    'meilisearch: 4 p20000,p15000,p10000,p5000',
    'so it tests a condition that too many records meet for a list of them',
  )
  const byCode = { where: { code: { in: ['c7', 'c19000'] } } }
  t.equal(await search(byCode), 'meilisearch: 2 p7,p19000')
  await eventually(async () => (await omitted()).length === 0)
  t.equal(await search(byCode), 'meilisearch: 2 p7,p19000')
})
