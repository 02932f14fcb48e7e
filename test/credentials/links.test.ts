import { randomBytes } from 'node:crypto'
import t from 'tap'
import { startApp } from '../support/app.ts'
import { range } from '../support/mutable-site.ts'
import { serve } from '../support/site.ts'

const newToken = () => `a1b${randomBytes(14).toString('hex')}`
const UUIDS = range(1, 3).map((n) => `${n}f2b8c1e-7a4d-4e9b-9c21-5d6e7f8a9b0c`)
const app = await startApp(t)
let made = 0

/** `reply` gives a page's HTML, or nothing if it has answered by itself. */
async function setUp(t, reply, build = (_origin: string): object => ({})) {
  const { origin } = await serve(t, (request, response) => {
    response.setHeader('content-type', 'text/html')
    const html = reply(new URL(request.url, 'http://site'), response, request)
    if (html !== undefined) response.end(html)
  })
  const name = `links${++made}`
  const template = {
    name,
    repair: 'off',
    fetch: { retries: 0 },
    discover: { type: 'links', start: `${origin}/`, match: '/item' },
    extract: [{ collection: name, fields: { name: 'h1', note: 'p' } }],
    ...build(origin),
  }
  await app.register(template)
  const listUrls = async () =>
    (await app.records(name)).map(({ _meta }) => _meta.url.replace(origin, '')).sort()
  const listIds = async () => (await app.records(name)).map(({ _id }) => _id).sort()
  return { name, origin, template, listUrls, listIds }
}

const linkTo = (query: string) =>
  range(1, 3)
    .map((id) => `<a href="/item?id=${id}&${query}">Item</a>`)
    .join('')
const CLEAN_URLS = range(1, 3).map((id) => `/item?id=${id}`)

t.test('a session that only an earlier crawl had is kept out of records', async (t) => {
  const [session, state] = [newToken(), { edition: 1, fails: true }]
  const { name, listUrls } = await setUp(t, (url, response, request) => {
    if (url.pathname === '/item') {
      if (state.fails && url.searchParams.get('id') === '2') response.statusCode = 400
      return `<h1>Item ${url.searchParams.get('id')}</h1><p>Edition ${state.edition} for ${session}</p>`
    }
    if (request.headers['if-none-match']) return void response.writeHead(304).end()
    response.setHeader('etag', '"1"').setHeader('set-cookie', `sessionid=${session}`)
    return linkTo(`s=${session}`)
  })
  const first = await app.crawl(name)
  state.fails = false
  await app.ended((await app.post('/v1/crawls', { template: name, retry: first.id })).id)
  t.same(await listUrls(), CLEAN_URLS, 'in a retry')
  state.edition++
  t.match(await app.crawl(name), { status: 'done', records: { added: 0, changed: 3 } })
  t.same(await listUrls(), CLEAN_URLS, 'when the list is not sent again')
  t.notMatch(JSON.stringify(await app.get(`/v1/changes?collection=${name}`)), session)
})

for (const parameter of ['s', 'access_token']) {
  t.test(`a page's own record keeps its id when ${parameter} changes in the link to it`, async (t) => {
    const { name, listIds } = await setUp(t, (url, response) => {
      if (url.pathname === '/item') return `<h1>Item ${url.searchParams.get('id')}</h1>`
      const session = newToken()
      if (parameter === 's') response.setHeader('set-cookie', `shop=${session}`)
      return linkTo(`${parameter}=${session}`)
    })
    await app.crawl(name)
    const ids = await listIds()
    t.match(await app.crawl(name), { status: 'done', records: { added: 0, unchanged: 3 } })
    t.same(await listIds(), ids)
  })
}

t.test('a record whose stored id was computed with the key in its link keeps that id', async (t) => {
  const key = newToken()
  let isListed = false
  const toUrl = (origin: string, id: number) => `${origin}/item?api_key=${key}&id=${id}`
  const { name, origin, template, listIds } = await setUp(
    t,
    (url) =>
      url.pathname === '/item'
        ? `<h1>Item ${url.searchParams.get('id')}</h1>`
        : isListed
          ? linkTo(`api_key=${key}`)
          : '',
    // A start URL has no notes, so its record's id is made of all of it.
    (origin) => ({
      discover: { type: 'links', start: range(1, 3).map((id) => toUrl(origin, id)), match: '/item' },
    }),
  )
  await app.crawl(name)
  const ids = await listIds()
  isListed = true
  await app.register({ ...template, discover: { ...template.discover, start: `${origin}/` } })
  for (const _ of [1, 2]) {
    t.match(await app.crawl(name), { status: 'done', records: { added: 0, removed: 0, unchanged: 3 } })
    t.same(await listIds(), ids)
  }
})

t.test(
  'the signature of a link from `before`, and the other tokens of its response, are not served',
  async (t) => {
    const [signature, refresh] = [newToken(), newToken()]
    const { name, listUrls } = await setUp(
      t,
      (url, response) => {
        if (url.pathname === '/item') return `<h1>Item</h1><p>/more?r=${refresh}</p>`
        response.setHeader('content-type', 'application/json')
        return JSON.stringify({ file: `/item?day=2&X-Amz-Signature=${signature}`, refresh_token: refresh })
      },
      (origin) => ({
        fetch: { before: [{ url: `${origin}/session`, fields: { file: { json: 'file', type: 'url' } } }] },
        discover: { type: 'form', url: '{file}', params: {} },
      }),
    )
    await app.crawl(name)
    t.same(await listUrls(), ['/item?day=2'])
    t.match(await app.records(name), [{ note: /^\/more$/ }])
  },
)

t.test('a token that a site hands to the holder of a key is not served, but a public one is', async (t) => {
  const token = newToken()
  const reply = (url) =>
    url.pathname === '/item' ? `<h1>Item ${url.searchParams.get('id')}</h1>` : linkTo(`token=${token}`)
  const keyed = await setUp(t, reply, () => ({
    fetch: { headers: { Authorization: `Bearer ${newToken()}` } },
  }))
  const open = await setUp(t, reply)
  await Promise.all([app.crawl(keyed.name), app.crawl(open.name)])
  t.same(await keyed.listUrls(), CLEAN_URLS)
  t.same(
    await open.listUrls(),
    CLEAN_URLS.map((url) => `${url}&token=${token}`),
  )
})

t.test('start URLs that differ only in `sid` are different pages', async (t) => {
  const paths = UUIDS.map((id) => `/item?sid=${id}`)
  const { name, listUrls } = await setUp(
    t,
    (url) => `<h1>Shop ${url.searchParams.get('sid')?.[0]}</h1>`,
    (origin) => ({ discover: { type: 'links', start: paths.map((path) => origin + path) } }),
  )
  await app.crawl(name)
  t.same(await listUrls(), paths)
})

t.test('behind a login, a ticket that names a page stays, and the token of its redirect goes', async (t) => {
  const token = newToken()
  const paths = UUIDS.map((id) => `/item?ticket=${id}`)
  const { name, listUrls } = await setUp(
    t,
    (url, response, { method }) => {
      if (url.pathname === '/item') return `<h1>Ticket ${url.searchParams.get('ticket')?.[0]}</h1>`
      if (method === 'POST') return void response.writeHead(302, { location: `/?token=${token}` }).end()
      return paths.map((path) => `<a href="${path}&s=${token}">Ticket</a>`).join('')
    },
    (origin) => ({ fetch: { login: { url: `${origin}/login`, fields: { user: 'anna' } } } }),
  )
  await app.crawl(name)
  t.same(await listUrls(), paths)
})
