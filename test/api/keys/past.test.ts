import { range } from 'es-toolkit'
import t from 'tap'
import { seeded } from '../../support/random.ts'
import { collectionOf } from '../../support/records.ts'
import { onBothDatabases } from '../../support/store.ts'
import { createKey, startStockedApp } from './support.ts'

onBothDatabases(t, async (t, engine) => {
  const app = await startStockedApp(t, { engine, rateLimit: 0 })

  t.test('a key is told only the versions that passed its filter', async (t) => {
    await app.define(collectionOf('posts', { state: 'string', price: 'number' }))
    const { get, call } = await createKey(app, {
      collections: ['posts'],
      where: { posts: { state: 'public' } },
    })
    const write = (state: string, price: number) => app.put('posts', [{ _id: 'p', state, price }])
    for (const [state, price] of [
      ['draft', 666],
      ['public', 10],
      ['public', 11],
      ['draft', 667],
      ['draft', 668],
    ] as const)
      await write(state, price)
    t.equal((await call('GET', '/v1/collections/posts/records/p/history')).status, 404, 'while it is hidden')
    await write('public', 12)
    await app.remove(['p'])

    const expected = [
      ['added', 10, undefined],
      ['changed', 11, 10],
      ['removed', undefined, undefined],
      ['added', 12, undefined],
      ['removed', 12, undefined],
    ]
    const summarize = ({ kind, fields, previous }) => [kind, fields.price, previous?.price]
    t.same((await get('/v1/collections/posts/records/p/history')).versions.map(summarize), expected)
    const { changes } = await get('/v1/changes')
    t.same(changes.map(summarize), expected)
    t.equal(changes[2].reason, 'unmatched')
    const { points } = (await get('/v1/collections/posts/series?field=price')).series[0]
    t.same([points[0].min, points.at(-1).max], [10, 12])
  })

  t.test("a copy kept by the feed equals the key's records, and never meets a hidden value", async (t) => {
    await app.define(
      collectionOf('shops', { isOpen: 'boolean', note: 'string' }),
      collectionOf('goods', { size: 'integer', note: 'string' }, 'shops'),
    )
    const where = { shops: { isOpen: true }, goods: { size: { lt: 5 }, parent: { isOpen: true } } }
    const { get } = await createKey(app, { collections: ['shops', 'goods'], where })
    const random = seeded(7)
    const putShop = (_id: string, isOpen = random.chance(0.6)) =>
      app.put('shops', [{ _id, isOpen, note: `${isOpen ? 'fine' : 'secret'} ${random.int(0, 999)}` }])
    const putGood = (number: number, size = random.int(0, 8)) =>
      app.put('goods', [
        { _id: `g${number}`, _parent: `s${number % 3}`, size, note: size < 5 ? 'fine' : 'secret' },
      ])
    for (const number of range(3)) await putShop(`s${number}`)
    await app.put('goods', [{ _id: 'secret', _parent: 's0', size: 9 }])

    const copy = new Map()
    let cursor = ''
    for (const round of range(20)) {
      for (const _ of range(4))
        await (random.chance(0.4) ? putShop(`s${random.int(0, 2)}`) : putGood(random.int(0, 8)))
      const told = []
      for (let more = true; more; ) {
        const page = await get(`/v1/changes?limit=2&cursor=${cursor}`)
        told.push(...page.changes)
        cursor = page.next
        more = page.more
      }
      for (const { kind, _id, fields } of told)
        kind === 'removed' ? copy.delete(_id) : copy.set(_id, fields.note)
      t.notMatch(JSON.stringify(told), /secret/)
      const pages = await Promise.all(
        ['shops', 'goods'].map((name) => get(`/v1/collections/${name}/records`)),
      )
      const stored = pages.flatMap(({ records }) => records.map(({ _id, note }) => [_id, note]))
      t.strictSame(Object.fromEntries(copy), Object.fromEntries(stored), `round ${round}`)
    }
  })

  t.test('the feed never names a record whose ancestors were not all visible at once', async (t) => {
    await app.define(
      collectionOf('lands', { isOpen: 'boolean' }),
      collectionOf('towns', { isOpen: 'boolean' }, 'lands'),
      collectionOf('parks', { name: 'string' }, 'towns'),
    )
    const { get } = await createKey(app, {
      collections: ['lands', 'towns', 'parks'],
      where: { lands: { isOpen: true }, towns: { isOpen: true } },
    })
    const putLand = (isOpen: boolean) => app.put('lands', [{ _id: 'land', isOpen }])
    const putTown = (_id: string, isOpen: boolean) => app.put('towns', [{ _id, _parent: 'land', isOpen }])
    await putLand(true)
    for (const name of ['seen', 'unseen']) {
      await putTown(name, name === 'seen')
      await app.put('parks', [{ _id: `${name}-park`, _parent: name, name }])
    }
    const first = await get('/v1/changes?collection=parks')
    t.match(first.changes, { length: 1, 0: { _id: 'seen-park', kind: 'added' } })

    await putTown('seen', false)
    await putLand(false)
    await putTown('unseen', true)
    await putTown('unseen', false)
    const { changes } = await get(`/v1/changes?collection=parks&cursor=${first.next}`)
    t.match(changes, { length: 1, 0: { _id: 'seen-park', kind: 'removed' } })
  })
})
