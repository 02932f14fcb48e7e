import t from 'tap'
import { startApp } from '../support/app.ts'
import { eventually } from '../support/client.ts'
import { counts, mutableSite, range } from '../support/mutable-site.ts'
import { onBothDatabases } from '../support/store.ts'

const listPage = (ids: number[], link = (id: number) => `/inn/${id}`) =>
  `<ul>${ids.map((id) => `<li><b>Inn ${id}</b> <a href="${link(id)}">More</a></li>`).join('')}</ul>`
const roomsOf = (id: number) => ({ Single: 50 + id, Twin: 80 + id })
function detailPage(id: number, rooms: object = roomsOf(id), rowClass = 'room') {
  const rows = Object.entries(rooms).map(
    ([type, price]) =>
      `<div class="${rowClass}"><h3>${type}</h3><i>${price}</i><u>${type} flexible</u><u>Saver</u></div>`,
  )
  return `<html><h1>Inn ${id}</h1><address>${id} Mill Lane</address><main>${rows.join('')}</main></html>`
}
const sequenceOf =
  (...replies: string[]) =>
  (_request, response) =>
    response
      .writeHead(200, { 'content-type': 'text/html' })
      .end(replies.length > 1 ? replies.shift() : replies[0])

onBothDatabases(t, async (t, engine) => {
  let app = await startApp(t, { engine })
  const outer = t
  let made = 0
  async function setUp(t, inns = 3, change = (_group, _rooms): unknown => 0) {
    const pages = Object.fromEntries(range(1, inns).map((id) => [`/inn/${id}`, detailPage(id)]))
    const site = await mutableSite(t, { '/': listPage(range(1, inns)), ...pages })
    const name = `inns${++made}`
    const rooms = {
      collection: `${name}_rooms`,
      each: '.room',
      key: ['type'],
      fields: { type: 'h3', price: { css: 'i', type: 'number' } },
    }
    const detail = { link: 'a', fields: { street: 'address' }, extract: [rooms] }
    const group = { collection: name, each: 'li', key: ['name'], fields: { name: 'b' }, detail }
    change(group, rooms)
    const template = {
      name,
      locale: 'en-US',
      repair: 'auto',
      fetch: { retries: 0, timeoutMs: 300_000 },
      discover: { type: 'links', start: `${site.origin}/`, follow: '/none' },
      extract: [group],
    }
    async function crawl() {
      await app.register(template)
      return app.crawl(name)
    }
    async function stored() {
      const names = new Map((await app.records(name)).map((inn) => [inn._id, inn.name]))
      return (await app.records(rooms.collection))
        .map(({ _parent, type, price }) => `${names.get(_parent)} ${type} ${price}`)
        .sort()
    }
    return { site, name, template, group, rooms, crawl, stored }
  }
  const all = [
    'Inn 1 Single 51',
    'Inn 1 Twin 81',
    'Inn 2 Single 52',
    'Inn 2 Twin 82',
    'Inn 3 Single 53',
    'Inn 3 Twin 83',
  ]

  t.test('rows of a detail page are children of its record, and unchanged pages replay them', async (t) => {
    const { site, template, rooms, crawl, stored } = await setUp(t)
    t.match(await crawl(), { status: 'done', records: counts({ added: 9 }) })
    t.same(await stored(), all)
    t.match(await crawl(), {
      status: 'done',
      pages: { unchanged: 4 },
      records: counts({ unchanged: 9 }),
      secondLooks: 0,
    })
    const preview = await app.post('/v1/preview', { template, url: `${site.origin}/` })
    const ids = (records) => records.map(({ _id, _parent }) => `${_parent} ${_id}`).sort()
    t.same(
      ids(preview.records[rooms.collection]),
      ids(await app.records(rooms.collection)),
      'a preview gives the same ids',
    )

    site.pages['/inn/2'] = detailPage(2, { Single: 55, Suite: 99 })
    t.match(await crawl(), {
      status: 'done',
      records: counts({ added: 1, changed: 1, removed: 1, unchanged: 7 }),
      secondLooks: 1,
    })
    t.same(await stored(), all.with(2, 'Inn 2 Single 55').with(3, 'Inn 2 Suite 99'))
  })

  t.test('children go with their parent, at every depth', async (t) => {
    const { site, name, crawl, stored } = await setUp(t, 3, (group, rooms) =>
      group.detail.extract.push({
        collection: `${group.collection}_rates`,
        parent: rooms.collection,
        each: 'u',
        key: ['rate'],
        fields: { rate: ':scope', room: { from: 'parent.type' } },
      }),
    )
    t.match(await crawl(), { status: 'done', records: { added: 21 } })
    const types = new Map((await app.records(`${name}_rooms`)).map(({ _id, type }) => [_id, type]))
    t.ok((await app.records(`${name}_rates`)).every(({ _parent, room }) => types.get(_parent) === room))
    site.pages['/'] = listPage([1, 2])
    site.pages['/inn/2'] = detailPage(2, { Single: 52 })
    t.match(await crawl(), { status: 'done', records: counts({ removed: 10, unchanged: 11 }) })
    t.same(await stored(), all.slice(0, 3))
    t.equal((await app.records(`${name}_rates`)).length, 6)
  })

  t.test('children stay while their page fails or is blocked, also under a new URL', async (t) => {
    const { site, crawl, stored } = await setUp(t, 8)
    await crawl()
    const before = await stored()
    site.pages['/'] = listPage(range(1, 8), (id) => (id === 3 ? '/moved' : `/inn/${id}`))
    Object.assign(site.pages, {
      '/inn/1': 500,
      '/inn/2': '<html><h1>Access denied</h1></html>',
      '/moved': 503,
    })
    for (const _ of range(1, 3)) t.match(await crawl(), { status: 'partial', records: { removed: 0 } })
    t.same(await stored(), before)
    Object.assign(site.pages, {
      '/inn/1': detailPage(1),
      '/inn/2': detailPage(2),
      '/moved': detailPage(3, { Single: 53 }),
    })
    t.match(await crawl(), { status: 'done', records: counts({ removed: 1, unchanged: 23 }) })
  })

  t.test('a child or a value that only one response lacks is found by the recheck', async (t) => {
    const { site, crawl, stored } = await setUp(t)
    await crawl()
    site.pages['/inn/1'] = sequenceOf(detailPage(1, { Single: 51 }), detailPage(1))
    site.pages['/inn/2'] = sequenceOf(detailPage(2, { Single: '', Twin: 82 }), detailPage(2))
    t.match(await crawl(), { status: 'done', records: counts({ unchanged: 9 }), kept: [] })
    t.same(await stored(), all)
  })

  t.test('a redesign of the detail pages holds the crawl, and `empty` removes at once', async (t) => {
    const { site, rooms, crawl, stored } = await setUp(t, 3, (group, rooms) => {
      delete group.detail.fields
      rooms.empty = 'Fully booked'
    })
    await crawl()
    for (const id of range(1, 3)) site.pages[`/inn/${id}`] = detailPage(id, roomsOf(id), 'offer')
    t.match(await crawl(), { status: 'held', repair: 'none', collapses: [{ collection: rooms.collection }] })
    t.same(await stored(), all)
    for (const id of range(1, 2)) site.pages[`/inn/${id}`] = detailPage(id)
    site.pages['/inn/3'] = '<html><h1>Inn 3</h1><p>Fully booked</p></html>'
    t.match(await crawl(), { status: 'done', records: { removed: 2 } })
  })

  t.test('records that share a detail page each get its children', async (t) => {
    const { site, crawl, stored } = await setUp(t, 1)
    site.pages['/'] = listPage([1, 2], () => '/inn/1')
    t.match(await crawl(), { status: 'done', records: { added: 6 }, duplicates: 0 })
    site.pages['/'] = listPage([2], () => '/inn/1')
    await crawl()
    t.same(await stored(), ['Inn 2 Single 51', 'Inn 2 Twin 81'])
  })

  t.test('edits of the template keep the children', async (t) => {
    const { site, name, template, group, rooms, crawl, stored } = await setUp(t)
    await crawl()
    const edits = {
      "the parent's key is dropped": () => delete group.key,
      'a keyless parent gains a field': () => Object.assign(group.fields, { link: 'a' }),
      "the child's key changes": () => Object.assign(rooms, { key: ['price'] }),
      "the child's key is dropped": () => delete rooms.key,
      'a keyless child gains a field': () => Object.assign(rooms.fields, { rate: 'u' }),
      'the collection is renamed': () => Object.assign(rooms, { collection: `${name}_beds` }),
    }
    for (const [what, edit] of Object.entries(edits)) {
      edit()
      t.match(await crawl(), { status: 'done', records: { added: 0, removed: 0 } }, what)
      t.same(await stored(), all)
    }
    site.pages['/inn/1'] = detailPage(1, { Single: 51 })
    t.match(await crawl(), { status: 'done', records: counts({ removed: 1, unchanged: 8 }) })

    const patch = await app.call('PATCH', `/v1/collections/${rooms.collection}`, {
      fields: { price: { type: 'integer' } },
    })
    t.equal(patch.status, 200)
    t.match(await app.crawl(name), { status: 'done', records: counts({ unchanged: 8 }) })
    delete template.extract[0].detail.extract
    await app.register(template)
    t.same(await app.records(rooms.collection), [])
  })

  t.test('a fault in a nested group is reported at its place', async (t) => {
    const faults = {
      '.each': (_group, rooms) => Object.assign(rooms, { each: 'div[' }),
      '.fields.inn.from': (_group, rooms) => Object.assign(rooms.fields, { inn: { from: 'parent.name' } }),
      '.parent': (_group, rooms) => Object.assign(rooms, { parent: 'others' }),
      '.detail': (_group, rooms) => Object.assign(rooms, { detail: { link: 'a' } }),
    }
    for (const [path, change] of Object.entries(faults)) {
      const { template } = await setUp(t, 1, change)
      const { body } = await app.call('PUT', `/v1/templates/${template.name}`, template)
      t.match(body.issues, [{ path: `extract[0].detail.extract[0]${path}` }])
    }
  })

  t.test('a crawl that is stopped between the list and a detail page resumes', async (t) => {
    const { site, name, template, stored } = await setUp(t)
    let isAsked = false
    site.pages['/inn/3'] = () => {
      isAsked = true
    }
    await app.register(template)
    const { id } = await app.post('/v1/crawls', { template: name })
    await eventually(() => isAsked)
    await app.server.close()
    site.pages['/inn/3'] = detailPage(3)
    app = await startApp(outer, app.settings)
    t.match(await app.ended(id), { status: 'done', records: counts({ added: 9 }) })
    t.same(await stored(), all)
  })
})
