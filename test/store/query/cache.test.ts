import t from 'tap'
import { openStore } from '../../../src/store/store.ts'
import { collectionOf, queriesOn, stocker } from '../../support/records.ts'
import { emptyLocation, onBothDatabases } from '../../support/store.ts'

onBothDatabases(t, async (t, engine) => {
  const location = await emptyLocation(engine)
  const [writing, reading] = [await openStore(location), await openStore(location)]
  t.teardown(() => Promise.all([writing.close(), reading.close()]))
  // As when a signal is lost.
  const queries = await queriesOn(t, { ...reading, on: () => () => {} })
  const { define, put } = stocker(writing)

  await define(collectionOf('hotels', { name: 'string' }))
  const search = () => queries.search('hotels', { q: 'inn' })
  t.equal(await search(), await search(), 'a repeated search comes from the cache')

  const totals = []
  for (let count = 1; count <= 20; count++) {
    const underWay = search()
    await put('hotels', [{ _id: `h${count}`, name: 'Inn' }])
    totals.push((await search()).total - count, (await queries.count('hotels')) - count)
    await underWay
  }
  t.same(new Set(totals), new Set([0]), "no answer is from before another server's last write")
})
