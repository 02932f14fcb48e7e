import { randomBytes } from 'node:crypto'
import t from 'tap'
import { startApp } from '../support/app.ts'
import { redirect, setSecret, siteOf } from './support.ts'

t.setTimeout(300_000)
// Threads copy the environment when they start.
const secret = setSecret(t, 'PASS', 'pa55-w0rd-xyz')
const app = await startApp(t)
const link = (...targets) => targets.map((target) => `<a href="${target}">link</a>`).join('')
const gbk = (text) => Buffer.from(text.replaceAll('北京', '\xb1\xb1\xbe\xa9'), 'latin1')
let serial = 0

/** Crawls a site whose records are its headings. `discover` takes the origin. */
async function crawlOf(t, routes, discover = (_origin) => ({}), fetch = (_origin) => ({})) {
  const site = await siteOf(t, routes)
  const name = `site${++serial}`
  const given = discover(site.origin)
  await app.register({
    name,
    fetch: fetch(site.origin),
    discover: given.type ? given : { type: 'links', start: [site.origin], ...given },
    extract: [{ collection: name, each: 'h1', key: ['name'], fields: { name: ':scope' } }],
  })
  const crawl = await app.crawl(name)
  const names = (await app.records(name, 'sort=name')).map((record) => record.name)
  const { pages } = await app.get(`/v1/crawls/${crawl.id}/pages?limit=1000`)
  return { site, crawl, names, pages, name }
}

t.test('links resolve as in a browser, and each page is asked for once, as first spelled', async (t) => {
  const { site, crawl } = await crawlOf(t, {
    '/': link(
      '/city/rome/list',
      '/f?to=OSL&from=AMS',
      '/f?from=AMS&to=OSL#top',
      'mailto:a@b.example',
      '/old',
    ),
    '/city/rome/list': `<base href="/stay/">${link('inn-4')}`,
    '/old': gbk(`<meta charset=gbk>${link('/北京?city=北京')}`),
    '*': '<h1>found</h1>',
  })
  t.equal(crawl.status, 'done')
  t.same(site.pages().sort(), [
    '/',
    '/%E5%8C%97%E4%BA%AC?city=%B1%B1%BE%A9',
    '/city/rome/list',
    '/f?to=OSL&from=AMS',
    '/old',
    '/stay/inn-4',
  ])
})

t.test('each page ends as what it is: read, skipped or failed with its cause', async (t) => {
  let refusals = 1
  const { crawl, names, pages, site } = await crawlOf(
    t,
    {
      '/robots.txt': 'User-agent: *\nDisallow: /cart',
      '/': link('/cart', '/map.pdf', '/rates', '/busy'),
      '/sitemap.xml':
        '<sitemapindex><sitemap><loc>/a.xml</loc></sitemap><sitemap><loc>/b.xml</loc></sitemap></sitemapindex>',
      '/a.xml': '<urlset><url><loc>/unlinked</loc></url></urlset>',
      '/unlinked': '<h1>unlinked</h1>',
      '/map.pdf': (response) => response.writeHead(200, { 'content-type': 'application/pdf' }).end(),
      '/rates': (response, { headers }) =>
        headers.cookie
          ? response.end('<h1>rates</h1>')
          : redirect('/rates', 302, { 'set-cookie': 'ok=1' })(response),
      '/busy': (response) =>
        response.writeHead(refusals-- > 0 ? 429 : 200, { 'retry-after': 1 }).end('<h1>busy</h1>'),
    },
    () => ({ sitemap: true }),
  )
  t.same(names, ['busy', 'rates', 'unlinked'])
  t.has(crawl, { status: 'partial', pages: { fetched: 4, skipped: 2, failed: 1 } })
  t.match(
    pages.filter(({ status }) => status === 'failed'),
    [{ url: `${site.origin}/b.xml`, cause: /404/ }],
  )
})

t.test('list pages that repeat the last one end, with no duplicates and a reason', async (t) => {
  const routes = {
    '/': (response, { query }) => {
      const page = Number(query.get('p'))
      response.end(`<h1>inn ${Math.min(page, 3)}</h1><a rel=next href="?p=${page + 1}">next</a>`)
    },
  }
  for (const discover of [
    (origin) => ({ type: 'sequence', url: origin, params: { p: { from: 1 } }, stopAfterMisses: 2 }),
    (origin) => ({ start: `${origin}/?p=1`, maxDepth: 0, next: '[rel=next]' }),
    (origin) => ({ start: `${origin}/?p=1` }),
  ]) {
    const { crawl, names, site } = await crawlOf(t, routes, discover)
    t.same(names, ['inn 1', 'inn 2', 'inn 3'])
    t.match(crawl.stoppedBecause, /no new record|repeats/)
    t.ok(site.pages().length < 60, `${site.pages().length} pages: ${crawl.stoppedBecause}`)
  }
})

t.test('session ids make no new pages, and a calendar ends', async (t) => {
  const month = (count) => `/cal?month=${Math.floor(count / 12)}-${(count % 12) + 1}`
  const { crawl, site } = await crawlOf(t, {
    '/cal': (response, { query }) => {
      const [year, number] = query.get('month').split('-').map(Number)
      response.end(`<h1>${query.get('month')}</h1>${link(month(year * 12 + number))}`)
    },
    '*': (response) => {
      const id = `a1${randomBytes(15).toString('hex')}`
      response.end(link(`/a?sid=${id}`, `/b;jsessionid=${id}`, month(new Date().getUTCFullYear() * 12)))
    },
  })
  t.equal(site.pages().length, 3 + 36)
  t.match(crawl.stoppedBecause, /calendar/)
})

t.test('what looks like a session id, but names a page, loses no page and stays in its URL', async (t) => {
  const ids = [1, 2, 3].map((digit) => `${digit}f86d081884c7d659a2feaa0c`)
  const talks = ids.map((id) => `/talk?session=${id}`)
  const routes = {
    '/': link(...talks),
    '/talk': (response, { query }) => response.end(`<h1>${query.get('session')}</h1>`),
  }
  const { names, name, site } = await crawlOf(t, routes)
  const urls = talks.map((path) => site.origin + path)
  t.same(names, ids)
  t.same(
    (await app.records(name, 'sort=name')).map(({ _meta }) => _meta.url),
    urls,
  )

  const url = { css: ':scope', attr: 'href', type: 'url' }
  await app.register({
    name: 'talks',
    discover: { type: 'links', start: site.origin, maxDepth: 0 },
    extract: [
      {
        collection: 'talks',
        each: 'a',
        key: ['url'],
        fields: { url },
        detail: { link: ':scope', fields: { title: 'h1' } },
      },
    ],
  })
  await app.crawl('talks')
  t.same(
    (await app.records('talks', 'sort=title')).map(({ url, title }) => [url, title]),
    urls.map((url, at) => [url, ids[at]]),
  )
})

t.test('limits on depth and pages hold exactly', async (t) => {
  const tree = { '*': (response, { url }) => response.end(link(`${url}a`, `${url}b`)) }
  const deep = await crawlOf(t, tree, () => ({ maxDepth: 3 }))
  t.equal(deep.site.pages().length, 15)
  t.match(deep.crawl.stoppedBecause, /maxDepth/)
  const wide = await crawlOf(t, tree, undefined, () => ({ maxPages: 23 }))
  t.equal(wide.site.pages().length, 23)
  t.match(wide.crawl.stoppedBecause, /maxPages/)
})

t.test('a 404 in a sequence is a gap', async (t) => {
  const { crawl, names } = await crawlOf(t, { '/1': '<h1>a</h1>', '/3': '<h1>c</h1>' }, (origin) => ({
    type: 'sequence',
    url: `${origin}/{id}`,
    params: { id: { from: 1, to: 3 } },
  }))
  t.same([crawl.status, crawl.pages.failed, names], ['done', 0, ['a', 'c']])
})

t.test('garbled text is a problem that names the setting which mends it', async (t) => {
  const routes = { '/': gbk('<h1>北京</h1>') }
  t.match(JSON.stringify((await crawlOf(t, routes)).crawl.problems), /fetch\.charset/)
  t.same((await crawlOf(t, routes, undefined, () => ({ charset: 'gbk' }))).names, ['北京'])
})

t.test('a form behind a login is filled in, and the password shows nowhere', async (t) => {
  const member = (route) => (response, request) =>
    request.headers.cookie === 'id=1' ? route(response, request) : redirect('/login')(response)
  const { crawl, names, pages, name } = await crawlOf(
    t,
    {
      '/login': (response, { body }) =>
        body === 'pass=pa55-w0rd-xyz'
          ? redirect('/', 302, { 'set-cookie': 'id=1' })(response)
          : response.end('<form method=post><input type=password name=pass></form>'),
      '/': member((response) =>
        response.end(
          gbk(
            '<meta charset=gbk><form method=post action=/s><input name=t value=1><select name=city><option>北京<option>Oslo',
          ),
        ),
      ),
      '/s': member((response, { body }) => response.end(`<h1>${body.replace('&', ' ')} pa55-w0rd-xyz</h1>`)),
    },
    (origin) => ({ type: 'form', url: origin, form: 'form', params: { city: { select: 'select' } } }),
    (origin) => ({ login: { url: `${origin}/login`, fields: { pass: secret } } }),
  )
  t.same(names, [`t=1 city=%B1%B1%BE%A9 ${secret}`, `t=1 city=Oslo ${secret}`])
  t.notMatch(JSON.stringify([crawl, pages, await app.get(`/v1/templates/${name}`)]), 'pa55')
})

t.test('a product past maxPages is refused with its size, before any request', async (t) => {
  const params = { a: { from: 1, to: 1000 }, b: { from: 1, to: 1000 } }
  await t.rejects(
    crawlOf(t, {}, (url) => ({ type: 'form', url, params })),
    /422.*1,?000,?000/s,
  )
})

t.test('an unset secret and a missing form page each end the crawl with the cause', async (t) => {
  const causeOf = (running) => running.then(({ crawl }) => JSON.stringify(crawl), String)
  const headers = { key: secret.replace('PASS', 'UNSET') }
  t.match(await causeOf(crawlOf(t, {}, undefined, () => ({ headers }))), /GLEANERY_SECRET_UNSET is not set/)
  t.match(
    await causeOf(crawlOf(t, {}, (url) => ({ type: 'form', url, form: 'form', params: {} }))),
    /"failed".*HTTP 404/,
  )
})
