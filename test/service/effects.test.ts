import t from 'tap'
import { startApp } from '../support/app.ts'
import { innPage, innPages, innTemplate, mutableSite } from '../support/mutable-site.ts'
import { onBothDatabases } from '../support/store.ts'

onBothDatabases(t, async (t, engine) => {
  const app = await startApp(t, { engine })
  let made = 0
  async function crawled(t, pages = {}) {
    const site = await mutableSite(t, { ...innPages(3), ...pages })
    const template = innTemplate(`inns${++made}`, site.origin, 3)
    await app.register(template)
    await app.crawl(template.name)
    const route = `/v1/templates/${template.name}`
    const effectsOf = async () => (await app.post(`${route}/effects`, template)).effects
    return {
      template,
      name: template.name,
      route,
      effectsOf,
      inns: template.extract[0],
      rooms: template.extract[1],
    }
  }

  t.test('the effects of an edit are told, and nothing changes', async (t) => {
    const { template, name, route, effectsOf, inns } = await crawled(t)
    const before = await app.records(name)
    t.same(await effectsOf(), [])
    const { name: title, street: _, ...others } = inns.fields
    Object.assign(inns, { key: ['title'], fields: { ...others, title, phone: '.phone' } })
    template.extract.pop()
    t.same(await effectsOf(), [
      { kind: 'removed', collection: `${name}_rooms`, records: 6 },
      { kind: 'renamed', collection: name, field: 'name', to: 'title', records: 3 },
      { kind: 'dropped', collection: name, field: 'street', records: 3 },
      { kind: 'rekeyed', collection: name, records: 3 },
    ])
    const { templateEffects } = await app.graphql(
      'query ($t: JSON!) { templateEffects(template: $t) { kind } }',
      { t: template },
    )
    t.equal(templateEffects.length, 4)
    t.same([await app.records(name), (await app.get(route)).version], [before, 1])
  })

  t.test('a key field that is only renamed gives no new ids', async (t) => {
    const { name, effectsOf, rooms } = await crawled(t)
    const { type: kind, ...others } = rooms.fields
    Object.assign(rooms, { key: ['kind'], fields: { ...others, kind } })
    t.same(await effectsOf(), [
      { kind: 'renamed', collection: `${name}_rooms`, field: 'type', to: 'kind', records: 6 },
    ])
  })

  t.test('children get new ids if their parents move, and are removed if those cannot', async (t) => {
    const { template, name, effectsOf, inns, rooms } = await crawled(t)
    const twin = structuredClone({ ...template, name: `${name}_twin`, extract: [inns] })
    inns.collection = `${name}_new`
    rooms.parent = inns.collection
    t.same(await effectsOf(), [
      { kind: 'moved', collection: name, to: `${name}_new`, records: 3 },
      { kind: 'rekeyed', collection: `${name}_rooms`, records: 6 },
    ])
    await app.register(twin)
    t.same(await effectsOf(), [
      { kind: 'removed', collection: name, records: 3 },
      { kind: 'removed', collection: `${name}_rooms`, records: 6 },
    ])
  })

  t.test('an edit that would be refused is refused here too', async (t) => {
    const { template, route, rooms } = await crawled(t, {
      '/inn/1': innPage(1, { rooms: { Single: 5, Twin: 5 } }),
    })
    rooms.key = ['price']
    t.match(await app.call('POST', `${route}/effects`, template), { status: 409, text: /same key/ })
  })

  t.test('`convert` retypes a renamed field by the new locale, and the loss is told first', async (t) => {
    const names = ['1.250,5', '7', 'Closed']
    const pages = Object.fromEntries(names.map((name, at) => [`/inn/${at + 1}`, innPage(at + 1, { name })]))
    const { template, name, route, effectsOf, inns } = await crawled(t, pages)
    const ids = (await app.records(name, 'sort=id')).map(({ _id }) => _id)
    const { name: css, ...others } = inns.fields
    inns.fields = { ...others, area: { css, type: 'number' } }
    template.locale = 'de'
    t.same(await effectsOf(), [
      {
        kind: 'retyped',
        collection: name,
        field: 'name',
        type: 'number',
        records: 3,
        lost: 1,
        example: '"Closed"',
      },
      { kind: 'renamed', collection: name, field: 'name', to: 'area', records: 3 },
    ])
    t.equal((await app.call('PUT', `${route}?convert=true`, template)).status, 200)
    t.same(
      (await app.records(name, 'sort=id')).map(({ _id, area }) => [_id, area]),
      [1250.5, 7, null].map((area, at) => [ids[at], area]),
    )
  })

  t.test('a new type needs `convert`, and reaches the templates that share the collection', async (t) => {
    const { template, name, route, effectsOf, inns } = await crawled(t)
    await app.register({ ...template, name: `${name}_twin` })
    inns.fields.stars = '.stars'
    t.match(await app.call('PUT', route, template), { status: 409, text: /convert=true/ })
    t.match(await effectsOf(), [{ kind: 'retyped', type: 'string', templates: [`${name}_twin`] }])
    await app.graphql('mutation ($t: JSON!) { putTemplate(template: $t, convert: true) { version } }', {
      t: template,
    })
    t.match(await app.records(name, 'sort=id'), [{ stars: '2' }])
    t.match((await app.get(`${route}_twin`)).extract[0].fields.stars, { type: 'string' })
  })

  t.test('a rename names the templates that keep the old name', async (t) => {
    const { template, name, effectsOf, inns } = await crawled(t)
    await app.register({ ...template, name: `${name}_twin` })
    const { street, ...others } = inns.fields
    inns.fields = { ...others, road: street }
    t.match(await effectsOf(), [
      { kind: 'renamed', field: 'street', to: 'road', templates: [`${name}_twin`] },
    ])
  })

  t.test('a template that does not read the retyped field is not named', async (t) => {
    const { template, name, effectsOf, inns } = await crawled(t)
    const { stars: _, ...fields } = inns.fields
    await app.register({ ...template, name: `${name}_twin`, extract: [{ ...inns, fields }] })
    inns.fields.stars = '.stars'
    t.same(await effectsOf(), [
      { kind: 'retyped', collection: name, field: 'stars', type: 'string', records: 3 },
    ])
  })

  t.test('a field that is renamed too leaves the other templates as they are', async (t) => {
    const { template, name, route, effectsOf, inns } = await crawled(t)
    await app.register({ ...template, name: `${name}_twin` })
    await app.crawl(`${name}_twin`)
    const { stars, ...others } = inns.fields
    inns.fields = { ...others, grade: stars.css }
    t.same((await effectsOf())[0], {
      kind: 'retyped',
      collection: name,
      field: 'stars',
      type: 'string',
      records: 3,
    })
    await app.call('PUT', `${route}?convert=true`, template)
    t.strictSame(
      (await app.records(name, 'where[id]=1')).map(({ stars, grade }) => [stars, grade]),
      [
        [null, '2'],
        [2, null],
      ],
    )
  })

  t.test('a collection can be deleted once its template is gone', async (t) => {
    const { template, name, route } = await crawled(t)
    const remove = (collection) => app.call('DELETE', `/v1/collections/${collection}`)
    const status = async (collection) => (await app.call('GET', `/v1/collections/${collection}`)).status
    t.match(await remove(name), { status: 409, text: new RegExp(`fills ${name}\\.`) })
    await app.call('DELETE', route)
    t.equal((await remove(`${name}_rooms`)).status, 204)
    t.same([await status(`${name}_rooms`), (await app.records(name)).length], [404, 3])
    await app.graphql(`mutation { deleteCollection(name: "${name}") }`)
    t.same([await status(name), (await remove(name)).status], [404, 404])
    t.same((await app.get(`/v1/crawls?template=${name}`)).crawls, [])
    await app.register(template)
    t.match(await app.crawl(name), { status: 'done', records: { added: 9 } })
  })

  t.test('its children go with it', async (t) => {
    const { name, route } = await crawled(t)
    await app.call('DELETE', route)
    await app.call('DELETE', `/v1/collections/${name}`)
    const { collections } = await app.get('/v1/collections')
    t.same(
      collections.filter((each) => each.name.startsWith(name)),
      [],
    )
  })
})
