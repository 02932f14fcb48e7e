import t from 'tap'
import { mergeLists } from '../../src/extract/record-values.ts'
import { startApp } from '../support/app.ts'
import { eventually } from '../support/client.ts'
import { counts, mutableSite } from '../support/mutable-site.ts'
import { onBothDatabases } from '../support/store.ts'

const category = (name: string, products: string) =>
  `<html><h1>${name}</h1><ul>${[...products].map((id) => `<li><b>Item ${id}</b> <i>${id.charCodeAt(0)}</i></li>`).join('')}</ul></html>`

t.test('merging lists depends on neither order nor grouping', async (t) => {
  const lists = [null, ['b', 'a'], ['a', 'b'], ['a'], ['c', null, 'c'], ['b']]
  const faults = lists.flatMap((a) =>
    lists.flatMap((b) =>
      lists.filter(
        (c) =>
          JSON.stringify(mergeLists(mergeLists(a, b), c)) !== JSON.stringify(mergeLists(mergeLists(c, a), b)),
      ),
    ),
  )
  t.same(faults, [])
  t.same(mergeLists([10, 9], [100]), [9, 10, 100])
  t.same(mergeLists(['c', null, 'a'], ['c', null, 'a']), ['c', null, 'a'])
})

onBothDatabases(t, async (t, engine) => {
  let app = await startApp(t, { engine })
  const outer = t
  let made = 0
  async function setUp(t, categories = { css: 'h1', scope: 'page', list: true } as object) {
    const pages = {
      '/toys': category('Toys', 'abc'),
      '/gifts': category('Gifts', 'bcd'),
      '/sale': category('Sale', 'ce'),
    }
    const site = await mutableSite(t, pages)
    const name = `items${++made}`
    await app.register({
      name,
      locale: 'en-US',
      fetch: { retries: 0, timeoutMs: 300_000 },
      discover: {
        type: 'form',
        url: `${site.origin}/{category}`,
        params: { category: ['toys', 'gifts', 'sale'] },
      },
      extract: [
        {
          collection: name,
          each: 'li',
          key: ['name'],
          fields: { name: 'b', price: { css: 'i', type: 'number' }, categories },
        },
      ],
    })
    const stored = async () =>
      Object.fromEntries((await app.records(name)).map((item) => [item.name.at(-1), item.categories.join()]))
    const changes = async () => (await app.get(`/v1/changes?collection=${name}&limit=100`)).changes.length
    /** The page responds only once another's records are committed. */
    function delay(path: string, body: string) {
      site.pages[path] = async (_request, response) => {
        await eventually(async () => {
          const [{ pages }] = (await app.get(`/v1/crawls?template=${name}`)).crawls
          return pages.fetched + pages.unchanged >= 2
        })
        response.writeHead(200, { 'content-type': 'text/html' }).end(body)
      }
    }
    return { site, name, stored, changes, delay, crawl: (params?) => app.crawl(name, params) }
  }
  const all = { a: 'Toys', b: 'Gifts,Toys', c: 'Gifts,Sale,Toys', d: 'Gifts', e: 'Sale' }

  t.test(
    'a list holds the values of all pages in any order of fetching, and a recrawl changes nothing',
    async (t) => {
      const { site, stored, changes, delay, crawl } = await setUp(t)
      const pages = { ...site.pages }
      let feed: number | undefined
      for (const [path, body] of Object.entries(pages)) {
        delay(path, body as string)
        t.match(await crawl(), {
          status: 'done',
          records: counts(feed ? { unchanged: 5 } : { added: 5 }),
          secondLooks: 0,
        })
        t.same(await stored(), all)
        feed ??= await changes()
        t.equal(await changes(), feed)
        Object.assign(site.pages, pages)
      }
    },
  )

  t.test('a value comes and goes with its page, in one change', async (t) => {
    const { site, stored, changes, delay, crawl } = await setUp(t)
    await crawl()
    const feed = await changes()
    site.pages['/toys'] = category('Toys', 'ac')
    delay('/sale', category('Sale', 'ace'))
    t.match(await crawl(), { status: 'done', records: counts({ changed: 2, unchanged: 3 }) })
    t.same(await stored(), { ...all, a: 'Sale,Toys', b: 'Gifts' })
    t.equal(await changes(), feed + 2)
  })

  t.test('a value stays if its page fails, is left out, or lacks the record only once', async (t) => {
    const { site, stored, changes, crawl } = await setUp(t)
    await crawl()
    const feed = await changes()
    await crawl({ category: 'sale' })
    site.pages['/gifts'] = 503
    t.match(await crawl(), { status: 'partial' })
    const replies = [category('Gifts', 'cd')]
    site.pages['/gifts'] = (_request, response) =>
      response
        .writeHead(200, { 'content-type': 'text/html' })
        .end(replies.shift() ?? category('Gifts', 'bcd'))
    t.match(await crawl(), { status: 'done' })
    t.same(await stored(), all)
    t.equal(await changes(), feed)
  })

  t.test('a record that leaves one page stays while its other page is not read', async (t) => {
    const { site, stored, crawl } = await setUp(t)
    await crawl()
    site.pages['/toys'] = category('Toys', 'ac')
    t.match(await crawl({ category: 'toys' }), { status: 'done', records: { removed: 0 } })
    site.pages['/gifts'] = 503
    t.match(await crawl(), { status: 'partial', records: { removed: 0 } })
    site.pages['/gifts'] = category('Gifts', 'bcd')
    await crawl()
    t.same(await stored(), { ...all, b: 'Gifts' })
  })

  t.test('a value goes with a page that stays gone', async (t) => {
    const { site, stored, crawl } = await setUp(t)
    site.pages['/sale'] = category('Sale', 'c')
    await crawl()
    site.pages['/sale'] = 404
    await crawl()
    await crawl()
    t.match(await stored(), { c: /^Gifts,Toys$/ })
  })

  t.test('a parameter can be the value, and narrowed crawls add to each other', async (t) => {
    const { stored, crawl } = await setUp(t, { param: 'category', list: true })
    for (const name of ['toys', 'sale', 'gifts']) await crawl({ category: name })
    const expected = JSON.parse(JSON.stringify(all).toLowerCase())
    t.same(await stored(), expected)
    t.match(await crawl(), { status: 'done', records: counts({ unchanged: 5 }) })
  })

  t.test('rows of one page are merged too', async (t) => {
    const { site, stored, crawl } = await setUp(t, { heading: 'h1', list: true })
    site.pages['/toys'] = category('Toys', 'ab') + category('Games', 'a')
    t.match(await crawl(), { status: 'done' })
    t.match(await stored(), { a: 'Games,Toys' })
  })

  t.test('a recrawl that is stopped halfway resumes with no change', async (t) => {
    const { site, name, stored, crawl } = await setUp(t)
    await crawl()
    site.pages['/gifts'] = () => {}
    const { id } = await app.post('/v1/crawls', { template: name })
    await eventually(async () => (await app.get(`/v1/crawls/${id}`)).pages.unchanged === 2)
    await app.server.close()
    site.pages['/gifts'] = category('Gifts', 'bcd')
    app = await startApp(outer, app.settings)
    t.match(await app.ended(id), { status: 'done', records: counts({ unchanged: 5 }) })
    t.same(await stored(), all)
  })
})
