import t from 'tap'
import { fetcherFor, redirect, sessionAt, setSecret, siteOf, textOf } from './support.ts'

const VALUE = 'k3y &"/é'

async function recorder(t, routes = {}) {
  const seen = []
  const site = await siteOf(t, {
    '*': (response, request) => {
      seen.push(request)
      response.end('ok')
    },
    ...routes,
  })
  return { ...site, seen }
}

t.test('a secret is filled into headers, cookies, the address and the body, each in its way', async (t) => {
  const secret = setSecret(t, 'KEY', VALUE)
  const site = await recorder(t)
  const session = sessionAt(t, site.origin, { headers: { 'X-Client': secret }, cookies: { id: secret } })
  const url = `${site.origin}/?key=${secret}`
  t.equal((await session.fetch({ url })).url, url)
  await session.fetch({ url, method: 'POST', contentType: 'application/json', body: `["${secret}"]` })
  await session.fetch({ url, method: 'POST', body: `key=${encodeURIComponent(secret)}` })
  const [get, json, form] = site.seen
  t.equal(get.query.get('key'), VALUE)
  t.equal(Buffer.from(get.headers['x-client'], 'latin1').toString(), VALUE)
  t.equal(Buffer.from(get.headers.cookie, 'latin1').toString(), `id=${VALUE}`)
  t.same(JSON.parse(json.body), [VALUE])
  t.equal(new URLSearchParams(form.body).get('key'), VALUE)
})

t.test('credentials reach no other origin, by a redirect, a link or a way back', async (t) => {
  const secret = setSecret(t, 'KEY', 'key-12345')
  const other = await recorder(t, { '/back': (response) => redirect(`${site.origin}/again`)(response) })
  const site = await recorder(t, {
    '/away': (response, { query }) => redirect(`${other.origin}/?key=${query.get('key')}`, 307)(response),
    '/round': redirect(`${other.origin}/back`),
  })
  const headers = { 'x-client': secret, authorization: 'Basic 12345', 'accept-language': 'vi' }
  const session = sessionAt(t, site.origin, { headers, cookies: { id: '12345' } })
  await session.fetch({ url: `${site.origin}/away?key=${secret}`, method: 'POST', body: secret })
  await session.fetch({ url: `${other.origin}/?key=${secret}` })
  await session.get('/round')
  const seen = [...other.seen, ...site.seen]
  t.equal(seen.length, 3)
  for (const { url, headers, body } of seen) {
    t.notMatch(JSON.stringify([url, { ...headers, host: '' }, body]), '12345')
    t.equal(headers['accept-language'], 'vi')
  }
})

t.test('where a site repeats a secret, results hold the placeholder, which works again', async (t) => {
  const secret = setSecret(t, 'KEY', 'key/12345')
  const site = await recorder(t, {
    '/echo': (response, { headers }) => response.end(`/next?key=${encodeURIComponent(headers['x-key'])} é`),
    '/bounce': (response, { headers }) => redirect(`/denied?key=${headers['x-key']}`)(response),
    '/denied': (response) => response.writeHead(403).end(),
  })
  const { get } = sessionAt(t, site.origin, { headers: { 'x-key': secret } })
  t.equal(textOf(await get('/echo')), `/next?key=${secret} é`)
  t.equal(textOf(await get('/bounce')), `failed: HTTP 403 Forbidden at ${site.origin}/denied?key=${secret}`)
  await get(`/next?key=${secret}`)
  t.equal(site.seen[0].query.get('key'), 'key/12345')
})

t.test(
  'a secret that is an ordinary word leaves pages as they are, yet stays out of addresses',
  async (t) => {
    const site = await siteOf(t, { '/': 'ask the admin', '/old': redirect('/?user=admin') })
    const { get } = sessionAt(t, site.origin, { headers: { 'x-user': setSecret(t, 'USER', 'admin') } })
    t.equal(textOf(await get('/')), 'ask the admin')
    t.match((await get('/old')).url, /user=\$\{GLEANERY_SECRET_USER\}$/)
  },
)

t.test('a secret is hidden however the site escapes it', async (t) => {
  const secret = setSecret(t, 'KEY', `a/b+c d~'é`)
  const spellings = [
    'a%2fb%2bc+d%7e%27%c3%a9',
    'a/b%2Bc%20d~%27%C3%A9',
    String.raw`a\/b\u002Bc d~'\u00e9`,
    'a&#x2F;b&#43;c d~&#039;é',
  ]
  const site = await siteOf(t, { '/': spellings.join() })
  const { get } = sessionAt(t, site.origin, { headers: { 'x-key': secret } })
  t.equal(textOf(await get('/')), spellings.map(() => secret).join())
})

t.test('a secret inside an address to return to is hidden, and still comes back whole', async (t) => {
  const secret = setSecret(t, 'KEY', 'key+12345/=')
  const site = await siteOf(t, {
    '/api': (response, { url }) => redirect(`/wall?back=${encodeURIComponent(url)}`)(response),
    '/wall': (response, { query }) => {
      const key = new URL(query.get('back'), site.origin).searchParams.get('key')
      response.end(String(key === 'key+12345/='))
    },
  })
  const result = await sessionAt(t, site.origin, { headers: { a: secret } }).get(`/api?key=${secret}`)
  t.notMatch(result.url, '12345')
  t.equal(textOf(result), 'true')
})

t.test('a short secret is hidden in a page where it stands as the template sends it', async (t) => {
  const secret = setSecret(t, 'PIN', '4711')
  const site = await siteOf(t, { '*': 'Room 4711: /v2/4711/list?pin=4711&room=4711, not pin=47110' })
  const url = `${site.origin}/v2/${secret}/list`
  const session = fetcherFor(t).openSession({ discover: { type: 'form', url, params: { pin: secret } } })
  t.equal(
    textOf(await session.fetch({ url })),
    `Room 4711: /v2/${secret}/list?pin=${secret}&room=4711, not pin=47110`,
  )
})

t.test('only secrets that the template names can be read, and they must be set', async (t) => {
  const unnamed = setSecret(t, 'OTHER', 'other-12345')
  const site = await recorder(t)
  await sessionAt(t, site.origin, { headers: { a: setSecret(t, 'KEY', 'k') } }).get(`/?a=${unnamed}`)
  t.equal(site.seen[0].query.get('a'), unnamed)
  const template = { fetch: { headers: { a: unnamed.replace('OTHER', 'UNSET') } } }
  t.throws(() => fetcherFor(t).openSession(template), /GLEANERY_SECRET_UNSET is not set/)
})

t.test(
  "a name and password in the address are sent, and the site's cookie replaces the template's",
  async (t) => {
    const site = await recorder(t, { '/set': redirect('/', 302, { 'set-cookie': 'currency=CHF' }) })
    const session = sessionAt(t, site.origin, { cookies: { currency: 'EUR' }, headers: { Cookie: 'a=1' } })
    await session.fetch({ url: `${site.origin.replace('//', '//me:p%40ss@')}/set` })
    t.has(site.seen[0].headers, { authorization: `Basic ${btoa('me:p@ss')}`, cookie: 'a=1; currency=CHF' })
  },
)

t.test("a setting's cookie follows the site to www, and a session's cookie does not", async (t) => {
  const proxy = await siteOf(t, {
    '/': redirect('http://www.shop.test/prices'),
    '/away': redirect('http://other.test/prices'),
    '/prices': (response, { headers }) => response.end(`${headers.cookie}`),
  })
  const fetcher = fetcherFor(t, { allowHosts: ['127.0.0.1', 'shop.test', 'www.shop.test', 'other.test'] })
  const cookies = {
    currency: 'EUR',
    session: '1',
    id: 'a1b2c3d4e5f6a7b8',
    user: setSecret(t, 'USER', 'anna'),
  }
  const { get } = sessionAt(t, 'http://shop.test', { cookies, proxy: proxy.origin }, fetcher)
  t.equal(textOf(await get('/')), 'currency=EUR')
  t.equal(textOf(await get('/away')), 'undefined')
})
