import { sql } from 'kysely'
import t from 'tap'
import { openStore } from '../../src/store/store.ts'
import { emptyLocation, emptyStore, onBothDatabases } from '../support/store.ts'

onBothDatabases(t, async (t, engine) => {
  t.test('a failed write leaves nothing and signals nothing', async (t) => {
    const store = await emptyStore(t, engine)
    let signals = 0
    store.on('records', () => signals++)
    const write = store.write(async (writer) => {
      await writer.reserve('seq', 5)
      writer.signal('records')
      throw new Error('changed its mind')
    })
    await t.rejects(write, /changed its mind/)
    t.equal(await store.counter('seq'), 0)
    t.equal(signals, 0)
  })

  t.test('two processes open one new store at once, take turns to write and hear each other', async (t) => {
    const location = await emptyLocation(engine)
    const stores = await Promise.all([openStore(location), openStore(location)])
    t.teardown(() => Promise.all(stores.map((store) => store.close())))
    const heard = new Promise((resolve) => stores[1].on('records', () => resolve(true)))
    const append = (store, index) =>
      store.write(async (writer) => {
        const { count } = await writer.db
          .selectFrom('notes')
          .select(sql`count(*)`.as('count'))
          .executeTakeFirstOrThrow()
        await writer.insertRows('notes', ['key', 'value'], [[`note ${count}`, String(index)]])
        if (store === stores[0]) writer.signal('records')
      })
    await Promise.all(Array.from({ length: 20 }, (_, index) => append(stores[index % 2], index)))
    const keys = Array.from({ length: 20 }, (_, index) => `note ${index}`)
    t.equal(
      (await stores[0].db.selectFrom('notes').selectAll().where(stores[0].isIn('key', keys)).execute())
        .length,
      20,
    )
    t.ok(await heard)
  })

  t.test('a store of a later format is refused', async (t) => {
    const location = await emptyLocation(engine)
    const store = await openStore(location)
    await store.write(({ db }) => sql`insert into migrations values (99)`.execute(db))
    await store.close()
    await t.rejects(openStore(location), /Upgrade Gleanery/)
  })
})
