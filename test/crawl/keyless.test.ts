import { setTimeout as sleep } from 'node:timers/promises'
import t from 'tap'
import { startApp } from '../support/app.ts'
import { counts, mutableSite, range } from '../support/mutable-site.ts'
import { onBothDatabases } from '../support/store.ts'

const row = (name: string | number) =>
  `<li><b>Bid ${name} <s>new</s></b> <i>Lot ${name}</i> <u>by ${name}</u></li>`
const page = (names: (string | number)[], ...links: string[]) =>
  `<html><ul>${names.map(row).join('')}</ul>${links.map((link) => `<a href="${link}">More</a>`).join('')}</html>`

onBothDatabases(t, async (t, engine) => {
  const app = await startApp(t, { engine })
  let made = 0
  async function setUp(t, pages, discover: object, group = {}) {
    const site = await mutableSite(t, pages)
    const name = `bids${++made}`
    const template = {
      name,
      fetch: { retries: 0 },
      discover: JSON.parse(JSON.stringify(discover).replaceAll('"/', `"${site.origin}/`)),
      extract: [{ collection: name, each: 'li', fields: { bid: 'b' }, ...group }],
    }
    async function crawl() {
      await app.register(template)
      return (await app.crawl(name)).records
    }
    const ids = async (collection = name) => (await app.records(collection)).map(({ _id }) => _id)
    const bids = async () =>
      (await app.records(name))
        .map(({ bid }) => bid.split(' ')[1])
        .sort()
        .join('')
    return { site, name, template, group: template.extract[0], crawl, ids, bids }
  }
  const chain = { type: 'links', start: '/1', next: 'a', follow: '/none' }
  const numbered = (to: number) => ({ type: 'sequence', url: '/{n}', params: { n: { from: 1, to } } })

  t.test(
    'records keep their ids and history when a field is added, tidied, renamed or dropped',
    async (t) => {
      const pages = { '/1': page(range(1, 10)), '/2': page(range(11, 20)) }
      const { name, group, crawl, ids } = await setUp(t, pages, numbered(2), { accumulate: true })
      await crawl()
      const first = await ids()
      const edits = {
        added: () => Object.assign(group.fields, { lot: 'i' }),
        tidied: () => Object.assign(group.fields, { bid: { css: 'b', omit: 's' } }),
        'read from elsewhere': () => Object.assign(group.fields, { bid: 'u', lot: 's' }),
        renamed: () => Object.assign(group, { fields: { bidder: 'u', lot: 's' } }),
        dropped: () => delete group.fields.bidder,
        'as at first': () => Object.assign(group, { fields: { bid: 'b' } }),
      }
      for (const [what, edit] of Object.entries(edits)) {
        edit()
        t.match(await crawl(), { added: 0, removed: 0 }, what)
        t.same(await ids(), first)
      }
      t.same(await crawl(), counts({ unchanged: 20 }))
      const { versions } = await app.get(`/v1/collections/${name}/records/${first[0]}/history`)
      t.match(versions.slice(0, 3), [
        { kind: 'added' },
        { previous: { lot: null } },
        { previous: { bidder: 'Bid 1 new' } },
      ])
    },
  )

  t.test(
    'they are found again though the list has moved on, and new rows replace none of them',
    async (t) => {
      const pages = { '/1': page(range(1, 10)), '/2': page(range(11, 20)) }
      const { site, name, group, crawl } = await setUp(t, pages, numbered(2), { accumulate: true })
      await crawl()
      const before = await app.records(name)
      Object.assign(site.pages, { '/1': page([100, 101, ...range(1, 8)]), '/2': page(range(9, 18)) })
      group.fields = { bid: { css: 'b', omit: 's' }, lot: 'i' }
      t.same(await crawl(), counts({ added: 2, changed: 18 }))
      t.same(
        (await app.records(name)).slice(0, 20).map(({ _id, bid }) => [_id, bid]),
        before.map(({ _id, bid }) => [_id, /(19|20) /.test(bid) ? bid : bid.replace(' new', '')]),
      )
    },
  )

  t.test('their children stay theirs, also through PATCH', async (t) => {
    const { name, template, group, crawl, ids } = await setUp(t, { '/1': page([1, 2, 2]) }, numbered(1))
    template.extract.push({
      collection: `${name}_lots`,
      parent: name,
      each: 'i',
      key: ['lot'],
      fields: { lot: { regex: '.+' } },
    })
    await crawl()
    const [parents, children] = [await ids(), await ids(`${name}_lots`)]
    group.fields.by = 'u'
    t.same(await crawl(), counts({ changed: 3, unchanged: 3 }))
    await app.call('PATCH', `/v1/collections/${name}`, { fields: { bid: { rename: 'offer' } } })
    t.same((await app.crawl(name)).records, counts({ unchanged: 6 }))
    t.same(
      (await app.records(`${name}_lots`)).map(({ _id, _parent }) => [_id, _parent]),
      children.map((id, at) => [id, parents[at]]),
    )
  })

  t.test(
    'equal rows on two pages are both kept, under the same ids whichever page comes first',
    async (t) => {
      const [one, two] = [page(['a', 'x', 'b', 'x']), page(['c', 'x', 'd'])]
      const late = (html: string) => (_, response) =>
        sleep(400).then(() => response.writeHead(200, { 'content-type': 'text/html' }).end(html))
      const { site, name, group, crawl, ids, bids } = await setUp(
        t,
        { '/1': late(one), '/2': two },
        numbered(2),
      )
      t.same(await crawl(), counts({ added: 7 }))
      t.equal(await bids(), 'abcdxxx')
      const first = await ids()
      Object.assign(site.pages, { '/1': one, '/2': late(two) })
      t.same(await crawl(), counts({ unchanged: 7 }))
      site.pages['/1'] = 500
      t.match(await crawl(), { added: 0, removed: 0 }, 'while a page fails')
      Object.assign(site.pages, { '/1': one, '/2': two })
      group.fields.lot = 'i'
      t.same(await crawl(), counts({ changed: 7 }), 'after an edit')
      t.same(await ids(), first)
      site.pages['/2'] = page(['c', 'd'])
      t.match(await crawl(), { removed: 1 })
      await app.call('DELETE', `/v1/templates/${name}?records=true`)
      site.pages['/2'] = two
      await crawl()
      t.equal(await bids(), 'abcdxxx', 'after they were erased')
    },
  )

  t.test('equal rows at the end of one page and the start of the next are both kept', async (t) => {
    const { crawl, bids } = await setUp(t, { '/1': page(['a', 'x'], '/2'), '/2': page(['x', 'b']) }, chain)
    await crawl()
    t.equal(await bids(), 'abxx')
  })

  t.test('a row that slides to the next page during a crawl is kept once', async (t) => {
    const { site, crawl, bids } = await setUp(t, { '/1': page(['a', 'b', 'x'], '/2') }, chain, {
      accumulate: true,
    })
    site.pages['/2'] = (_, response) => {
      site.pages['/1'] = page(['n', 'a', 'b'], '/2')
      response.writeHead(200, { 'content-type': 'text/html' }).end(page(['x', 'c', 'd']))
    }
    await crawl()
    await crawl()
    t.equal(await bids(), 'abcdnx')
  })

  t.test('a list that has two URLs and two sort orders is kept once', async (t) => {
    const links = ['/list?page=1', '/list?page=2', '/list?page=1&sort=up', '/list?page=2&sort=up']
    const lists = ['axb', 'cxd', 'abc', 'dxx'].map((names) => page([...names], ...links))
    const pages = { '/list': lists[0], ...Object.fromEntries(links.map((link, at) => [link, lists[at]])) }
    const { crawl, bids } = await setUp(t, pages, { type: 'links', start: '/list' })
    await crawl()
    t.equal(await bids(), 'abcdxx')
  })
})
