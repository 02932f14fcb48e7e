import t from 'tap'
import { startApp } from '../support/app.ts'
import {
  counts,
  innPage,
  innPages,
  innTemplate,
  listPage,
  listTemplate,
  mutableSite,
  range,
} from '../support/mutable-site.ts'
import { onBothDatabases } from '../support/store.ts'

onBothDatabases(t, async (t, engine) => {
  const app = await startApp(t, { engine })
  const site = await mutableSite(t, { ...innPages(4), '/list/1': listPage(range(1, 20)) })
  async function crawled(
    name: string,
    adjust = (_template) => {},
    template = innTemplate(name, site.origin, 4),
  ) {
    adjust(template)
    await app.register(template)
    await app.crawl(template.name)
    return template
  }
  const patch = (name: string, fields, rest = {}) =>
    app.call('PATCH', `/v1/collections/${name}`, { fields, ...rest })
  const historyOf = async (collection: string, { _id }) =>
    (await app.get(`/v1/collections/${collection}/records/${_id}/history`)).versions
  const fieldNames = async (name: string) =>
    (await app.get(`/v1/collections/${name}`)).fields.map(({ name }) => name)
  const ids = (records) => records.map(({ _id }) => _id)

  t.test(
    'a field that the template no longer reads leaves the records, and stays in their history',
    async (t) => {
      const template = await crawled('dropped', ({ extract }) => {
        extract[0].fields.street = { css: '.street', track: false }
      })
      delete template.extract[0].fields.stars
      delete template.extract[0].fields.street
      await app.register(template)
      t.same(await fieldNames('dropped'), ['id', 'name'])
      const [inn] = await app.records('dropped')
      t.same(Object.keys(inn), ['_id', '_parent', 'id', 'name', '_meta'])
      t.same((await historyOf('dropped', inn)).at(-1).previous, { stars: 2, street: '1 Mill Lane' })
      t.same((await app.crawl('dropped')).records, counts({ unchanged: 12 }))

      template.extract[0].fields.stars = '.stars'
      await app.register(template)
      t.equal((await app.records('dropped'))[0].stars, null, 'it does not come back stale')
    },
  )

  t.test("a dropped field stays in another template's records", async (t) => {
    const template = await crawled('shared')
    await crawled('shared', (other) => Object.assign(other, { name: 'shared_too' }))
    delete template.extract[0].fields.stars
    await app.register(template)
    t.same(
      (await app.records('shared')).map(({ stars }) => stars),
      [null, null, null, null, 2, 3, 4, 5],
    )
  })

  t.test(
    'a field that is read as before under a new name takes its values along, also in a rollback',
    async (t) => {
      const template = await crawled('moved')
      const { stars, ...others } = template.extract[0].fields
      template.extract[0].fields = { ...others, rating: { ...stars, label: 'Rating' } }
      await app.register(template)
      t.same(
        (await app.records('moved')).map(({ rating, stars }) => [rating, stars]),
        range(2, 5).map((n) => [n, undefined]),
      )
      await app.post('/v1/templates/moved/rollback', { version: 1 })
      t.same(
        (await app.records('moved')).map(({ rating, stars }) => [stars, rating]),
        range(2, 5).map((n) => [n, undefined]),
      )
    },
  )

  t.test('a dropped child group leaves no orphans, and its records return with their ids', async (t) => {
    const template = await crawled('childless', ({ extract }) =>
      Object.assign(extract[1], { accumulate: true }),
    )
    const rooms = await app.records('childless_rooms')
    await app.register({ ...template, extract: template.extract.slice(0, 1) })
    t.same(await app.records('childless_rooms'), [])
    t.match(await historyOf('childless_rooms', rooms[0]), [
      { kind: 'added' },
      { kind: 'removed', fields: { price: 51 } },
    ])
    await app.register(template)
    await app.crawl('childless')
    t.same(ids(await app.records('childless_rooms')), ids(rooms))
  })

  t.test(
    "a dropped group's records follow their parents' new key, and so return with their history",
    async (t) => {
      const template = await crawled('returning')
      template.extract[0].key = ['name']
      await app.register({ ...template, extract: template.extract.slice(0, 1) })
      await app.register(template)
      await app.crawl('returning')
      const [room] = await app.records('returning_rooms')
      t.same(
        (await historyOf('returning_rooms', room)).map(({ kind }) => kind),
        ['added', 'removed', 'added'],
      )
    },
  )

  t.test('a renamed collection takes its records, their children and their history along', async (t) => {
    const template = await crawled('before')
    const [old] = await app.records('before')
    template.extract[0].collection = template.extract[1].parent = 'after'
    await app.register(template)
    t.equal((await app.call('GET', '/v1/collections/before')).status, 404)
    const [inn] = await app.records('after')
    t.same([inn.name, inn._meta], [old.name, old._meta])
    t.equal((await app.records('before_rooms', `where[parent][name]=${inn.name}`)).length, 2)
    t.match(await historyOf('after', inn), [{ kind: 'added', crawl: String }])
    t.same(await historyOf('before', old), await historyOf('after', inn), 'its old id still leads there')
    t.same((await app.crawl('before')).records, counts({ unchanged: 12 }))
  })

  t.test('a template that leaves a shared collection takes only its own records out', async (t) => {
    const template = await crawled('common')
    await crawled('common', (other) => Object.assign(other, { name: 'common_too' }))
    template.extract[1].collection = 'own_rooms'
    await app.register(template)
    await app.crawl('common')
    t.same(
      (await app.records('common_rooms')).map(({ _meta }) => _meta.template),
      Array(8).fill('common_too'),
    )
    t.equal((await app.records('own_rooms')).length, 8)
  })

  t.test("a group that gets a parent is linked to its page's record, and unlinked again", async (t) => {
    const template = await crawled('adopting', ({ extract }) =>
      Object.assign(extract[1], { parent: undefined, key: ['type', 'price'], accumulate: true }),
    )
    for (const parent of ['adopting', undefined]) {
      template.extract[1].parent = parent
      await app.register(template)
      const inns = parent ? ids(await app.records('adopting')) : Array(4).fill(null)
      t.same(
        (await app.records('adopting_rooms')).map(({ _parent }) => _parent),
        inns.flatMap((id) => [id, id]),
      )
      t.same((await app.crawl('adopting')).records, counts({ unchanged: 12 }))
    }
  })

  t.test('records whose new parent is not known go, and are not kept beside their successors', async (t) => {
    const template = await crawled(
      'parented',
      undefined,
      listTemplate('parented', site.origin, { accumulate: true }),
    )
    template.extract.unshift({ collection: 'parented_lists', fields: { first: 'a' } })
    template.extract[1].parent = 'parented_lists'
    await app.register(template)
    t.same(await app.records('parented'), [])
    await app.crawl('parented')
    const [list] = await app.records('parented_lists')
    t.same(
      (await app.records('parented')).map(({ _parent }) => _parent),
      Array(20).fill(list._id),
    )
  })

  t.test('PATCH renames and drops fields everywhere, and keeps ids and series', async (t) => {
    await crawled('patched', ({ extract: [inn, rooms] }) => {
      inn.fields.title = { join: '{name} ({id})' }
      rooms.fields.inn = { from: 'parent.name' }
    })
    const discover = {
      type: 'form',
      url: `${site.origin}/inn/{id}`,
      params: { id: { collection: 'patched', field: 'id' } },
    }
    await app.register({
      name: 'dependent',
      discover,
      extract: [{ collection: 'dependent', fields: { name: 'h1' } }],
    })
    const where = { or: [{ price: { lt: 0 } }, { parent: { name: 'None' } }] }
    const hook = await app.post('/v1/webhooks', {
      url: site.origin,
      events: ['records.changed'],
      collection: 'patched_rooms',
      where,
    })
    const [inns, rooms] = [await app.records('patched'), await app.records('patched_rooms')]

    t.equal(
      (await patch('patched', { id: { rename: 'code' }, name: { rename: 'street' }, street: null })).status,
      200,
    )
    const { updateCollection } = await app.graphql(
      'mutation($fields: JSON!) { updateCollection(name: "patched_rooms", fields: $fields) { fields { name } } }',
      { fields: { price: { rename: 'cost' } } },
    )
    t.same(
      updateCollection.fields.map(({ name }) => name),
      ['type', 'cost', 'inn'],
    )
    t.same((await app.records('patched'))[0], {
      _id: inns[0]._id,
      _parent: null,
      code: 1,
      street: 'Inn 1',
      stars: 2,
      title: 'Inn 1 (1)',
      _meta: inns[0]._meta,
    })
    t.match(await historyOf('patched', inns[0]), [
      { fields: { street: 'Inn 1', _street: '1 Mill Lane' } },
      { kind: 'changed' },
    ])
    t.same(ids(await app.records('patched_rooms', 'sort=_meta.firstSeen')).sort(), ids(rooms).sort())
    t.match((await historyOf('patched_rooms', rooms[0]))[0], { kind: 'added', fields: { cost: 51 } })
    t.match(await app.get(`/v1/collections/patched_rooms/series?field=cost&record=${rooms[0]._id}`), {
      series: [{ points: [{ first: 51 }] }],
    })
    t.same((await app.get(`/v1/webhooks/${hook.id}`)).where, {
      or: [{ cost: { lt: 0 } }, { parent: { street: 'None' } }],
    })
    t.equal((await app.get('/v1/templates/dependent')).discover.params.id.field, 'code')
    t.same((await app.crawl('patched')).records, counts({ unchanged: 12 }))
    await app.call('DELETE', `/v1/webhooks/${hook.id}`)
  })

  t.test("PATCH rewrites a regex's named groups and a detail link", async (t) => {
    const extract = [
      {
        collection: 'captured',
        regex: 'href="(?<path>[^"]+)">(?<word>Inn) (?<n>[1-4])<',
        key: ['n'],
        detail: { link: '{path}', fields: { street: '.street' } },
      },
    ]
    await crawled('captured', undefined, { ...listTemplate('captured', site.origin), extract })
    t.equal(
      (
        await patch('captured', {
          path: { rename: 'href' },
          word: null,
          n: { rename: 'number', type: 'integer' },
          street: { rename: 'road' },
        })
      ).status,
      200,
    )
    t.same((await app.crawl('captured')).records, counts({ unchanged: 4 }))
    t.match((await app.records('captured'))[0], { href: '/inn/1', number: 1, road: '1 Mill Lane' })
  })

  t.test('a PATCH that cannot be made is refused with its cause, and changes nothing', async (t) => {
    await crawled('refusing', ({ extract }) => Object.assign(extract[0].fields, { title: { from: 'name' } }))
    const before = await app.records('refusing')
    for (const [fields, status, detail] of [
      [{ id: null }, 422, /template "refusing".*key/],
      [{ name: null }, 422, /title\.from/],
      [{ name: { rename: 'stars' } }, 400, /another field/],
      [{ name: { rename: 'x' }, stars: { rename: 'x' } }, 400, /another field/],
      [{ name: { rename: '_id' } }, 400, /ASCII letter/],
      [{ nmae: null }, 400, /"name"/],
      [{ name: {} }, 400, /needs `type` or `rename`/],
    ]) {
      t.match((await patch('refusing', fields)).body, { status, detail })
    }
    t.same(await app.records('refusing'), before)
    t.equal((await app.get('/v1/templates/refusing')).version, 1)
  })

  t.test('a retype that would make values null is refused with their count, unless forced', async (t) => {
    await crawled('lossy', undefined, listTemplate('lossy', site.origin))
    const before = await app.records('lossy')
    t.match((await patch('lossy', { price: { type: 'date' } })).body, {
      code: 'template_conflict',
      issues: [{ path: 'fields.price', message: /^20 records .* date/ }],
    })
    t.same(await app.records('lossy'), before)
    t.equal((await patch('lossy', { price: { type: 'date' } }, { force: true })).status, 200)
    t.same(
      (await app.records('lossy')).map(({ price }) => price),
      Array(20).fill(null),
    )
    t.same((await historyOf('lossy', before[0])).at(-1).previous, { price: 10 })
  })

  t.test('a list that would lose one item counts as a loss', async (t) => {
    site.pages['/inn/5'] = innPage(5, { rooms: { Single: 50, Twin: 'ask us' } })
    await crawled('listed', (template) => {
      template.discover.params.id.to = 5
      template.extract[0].fields.prices = { css: '.price', list: true }
    })
    t.match((await patch('listed', { prices: { type: 'number' } })).body.detail, /1 record has .*ask us/)
  })

  t.test('a template is not saved over a version that its editor has not seen', async (t) => {
    const template = innTemplate('guarded', site.origin, 1)
    const put = (label: string, tag: string) =>
      app.call('PUT', '/v1/templates/guarded', { ...template, label }, { headers: { 'if-match': tag } })
    t.equal((await put('None yet', '*')).status, 412)
    await app.register(template)
    const tag = (await app.call('GET', '/v1/templates/guarded')).headers.get('etag') as string
    const answers = await Promise.all([put('Mine', tag), put('Yours', tag)])
    t.same(answers.map(({ status }) => status).sort(), [200, 412])
    const saved = answers.find(({ status }) => status === 200)
    t.same(await app.get('/v1/templates/guarded'), saved.body)
    t.equal((await put('Weak', `W/${saved.headers.get('etag')}`)).status, 412)
    t.equal((await put('Listed', `${tag}, ${saved.headers.get('etag')}`)).status, 200)
    t.equal((await put('Any', '*')).status, 200)

    const query =
      'mutation($template: JSON!, $v: Int) { putTemplate(template: $template, ifVersion: $v) { version } }'
    await t.rejects(app.graphql(query, { template, v: 3 }), /precondition_failed/)
    t.same(await app.graphql(query, { template, v: 4 }), { putTemplate: { version: 5 } })
  })

  t.test('a rollback starts no schedule that has been stopped', async (t) => {
    const template = innTemplate('scheduled', site.origin, 1)
    const rollBack = (version: number) => app.post('/v1/templates/scheduled/rollback', { version })
    await app.register({ ...template, label: 'First', schedule: '0 3 1 1 *' })
    await app.register(template)
    t.match(await rollBack(1), { label: 'First', schedule: undefined, nextRunAt: null })
    await app.register({ ...template, schedule: '0 4 1 1 *' })
    t.match(await rollBack(1), { label: 'First', schedule: '0 3 1 1 *', nextRunAt: /T03:00/ })
  })
})
