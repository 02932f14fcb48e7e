import t from 'tap'
import { startApp } from '../support/app.ts'
import { counts, innPage, innPages, innTemplate, mutableSite } from '../support/mutable-site.ts'
import { onBothDatabases } from '../support/store.ts'

onBothDatabases(t, async (t, engine) => {
  const app = await startApp(t, { engine })
  const site = await mutableSite(t, { ...innPages(7), '/inn/7': innPage(7, { stars: 'four' }) })
  async function crawled(name: string, adjust = (_template) => {}) {
    const template = innTemplate(name, site.origin, 7)
    adjust(template)
    await app.register(template)
    await app.crawl(name)
    return template
  }
  const put = (template) => app.call('PUT', `/v1/templates/${template.name}`, template)

  t.test('a template can be sent back as it came, and only a change makes a version', async (t) => {
    const stored = await app.register(innTemplate('versioned', site.origin, 2))
    t.equal((await app.register(stored)).version, 1)
    t.equal((await app.register({ ...stored, label: 'Inns' })).version, 2)
    t.match((await app.get('/v1/templates/versioned/versions')).versions, [{ version: 2 }, { version: 1 }])
  })

  t.test(
    'a type that conflicts with another template is refused with its place, and changes nothing',
    async (t) => {
      await app.register(innTemplate('first', site.origin, 2))
      const second = { ...innTemplate('first', site.origin, 2), name: 'second' }
      second.extract[0].fields.stars = '.stars'
      t.match((await put(second)).body, {
        code: 'template_conflict',
        issues: [{ path: 'extract[0].fields.stars', message: /"first"/ }],
      })
      t.equal((await app.call('GET', '/v1/templates/second')).status, 404)
      t.same((await app.get('/v1/collections/first')).templates, ['first'])
    },
  )

  t.test("a field's type cannot be changed under its stored values", async (t) => {
    const template = await crawled('typed')
    template.extract[0].fields.stars = '.stars'
    t.match((await put(template)).body.detail, /PATCH \/v1\/collections\/typed/)
  })

  t.test('a new key re-keys records with their children and history', async (t) => {
    const template = await crawled('rekeyed')
    const [old] = await app.records('rekeyed', 'sort=id')
    template.extract[0].key = ['name']
    await app.register(template)
    const [inn] = await app.records('rekeyed', 'sort=id')
    t.not(inn._id, old._id)
    t.equal((await app.records('rekeyed_rooms', `where[_parent][eq]=${inn._id}`)).length, 2)
    t.equal((await app.get(`/v1/collections/rekeyed/records/${inn._id}/history`)).versions.length, 1)
    t.same((await app.crawl('rekeyed')).records, counts({ unchanged: 21 }))

    for (const group of template.extract) group.key = undefined
    await app.register(template)
    t.same((await app.crawl('rekeyed')).records, counts({ unchanged: 21 }), 'and so does having no key')
  })

  t.test('a key under which records would collide is refused', async (t) => {
    const template = await crawled('colliding')
    const before = await app.records('colliding')
    template.extract[0].key = ['stars']
    t.match((await put(template)).body, {
      code: 'template_conflict',
      issues: [{ path: 'extract[0].key', message: /same key/ }],
    })
    t.same(await app.records('colliding'), before)
  })

  t.test('retyping converts the stored values, and leaves the old ones in the history', async (t) => {
    await crawled('retyped', ({ extract: [{ fields }] }) =>
      Object.assign(fields, { id: { param: 'id' }, stars: '.stars' }),
    )
    const { body } = await app.call('PATCH', '/v1/collections/retyped', {
      fields: { stars: { type: 'integer' }, id: { type: 'integer' } },
      force: true,
    })
    t.match(body.fields.at(-1), { name: 'stars', type: 'integer' })
    const inns = await app.records('retyped', 'sort=id')
    t.strictSame(
      inns.map((inn) => inn.stars),
      [2, 3, 4, 5, 1, 2, null],
    )
    t.match(JSON.stringify(await app.get(`/v1/collections/retyped/records/${inns[6]._id}/history`)), '"four"')
    t.same((await app.crawl('retyped')).records, counts({ unchanged: 21 }))
  })

  t.test(
    'deleting a template keeps its records unless asked, and registering it again doubles nothing',
    async (t) => {
      const template = await crawled('deleted')
      await app.call('DELETE', '/v1/templates/deleted')
      t.match(await app.get('/v1/collections/deleted'), { count: 7, templates: [] })
      template.extract[0].key = ['name']
      await app.register(template)
      t.same((await app.crawl('deleted')).records, counts({ unchanged: 21 }))
      await app.call('DELETE', '/v1/templates/deleted?records=true')
      t.equal((await app.call('GET', '/v1/collections/deleted_rooms')).status, 404)
      await app.register(template)
      t.same((await app.crawl('deleted')).records, counts({ added: 21 }))
    },
  )

  t.test('a `param` field is refused with links, where it would always be null', async (t) => {
    const discover = { type: 'links', start: `${site.origin}/?id=1` }
    const { body } = await put({ ...innTemplate('linked', site.origin, 1), discover })
    t.match(body.detail, /fields\.id\.param: "id" is not a parameter of `discover`$/)
  })

  t.test('a preview reads parameters from the address, and stores nothing', async (t) => {
    const template = innTemplate('previewed', site.origin, 7)
    const fetched = await app.post('/v1/preview', { template, url: `${site.origin}/inn/7` })
    t.match(fetched, {
      records: { previewed: [{ id: 7, stars: null }] },
      problems: [{ field: 'stars', raw: 'four' }],
    })
    const given = await app.post('/v1/preview', { template, html: innPage(3) })
    t.match(given, { records: { previewed: [{ id: null, name: 'Inn 3' }] }, problems: [{ field: 'id' }] })
    t.equal(given.records.previewed_rooms.length, 2)
    t.equal((await app.call('GET', '/v1/collections/previewed')).status, 404)
  })
})
