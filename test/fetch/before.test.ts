import t from 'tap'
import { builtInModels } from '../../src/discover/models.ts'
import { loadTemplate } from '../../src/service/load-template.ts'
import { fetcherFor, redirect, sessionAt, sharedInMemory, siteOf, textOf, times } from './support.ts'

const json = (response, data, status = 200) =>
  response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(data))

/** An API with one valid token at a time, which pages repeat. */
async function tokenApi(t, refusal = 401) {
  const state = { issued: 0, token: '', offered: [] as unknown[] }
  const site = await siteOf(t, {
    '/session': (response, { headers }) => {
      state.offered.push(headers['x-token'])
      state.token = `t0k3n/&<${++state.issued}>+abc`
      json(response, { token: state.token })
    },
    '/data': (response, { headers }) =>
      headers['x-token'] === state.token ? json(response, [state.token]) : json(response, {}, refusal),
    '/echo': (response, { query, body }) =>
      response.end(Buffer.from(`${query.get('t')} ${body}`).toString('hex')),
  })
  const fetch = {
    before: [{ url: `${site.origin}/session`, fields: { token: { json: 'token' } } }],
    headers: { 'X-Token': '{token}' },
  }
  return { ...site, state, fetch }
}

for (const refusal of [401, 403]) {
  t.test(`a token is read once, hidden in pages, and renewed once after a ${refusal}`, async (t) => {
    const { origin, state, fetch } = await tokenApi(t, refusal)
    const session = sessionAt(t, origin, fetch)
    const readAll = async () => new Set((await times(8, () => session.get('/data'))).map(textOf))
    t.same(await readAll(), new Set(['["{token}"]']))
    state.token = 'expired'
    t.same(await readAll(), new Set(['["{token}"]']))
    t.same(state.offered, [undefined, undefined], 'the request for a token carries no stale one')
  })
}

t.test('the processes of a cluster share one token', async (t) => {
  const { origin, state, fetch } = await tokenApi(t)
  const shared = sharedInMemory()
  const sessions = [0, 1, 2].map(() => sessionAt(t, origin, fetch, fetcherFor(t, { shared }), 7))
  const results = await Promise.all(sessions.map((session) => session.get('/data')))
  t.same(results.map(textOf), Array(3).fill('["{token}"]'))
  t.equal(state.issued, 1)
})

t.test('a value is escaped for the URL and for the type of the body', async (t) => {
  const { origin, fetch } = await tokenApi(t)
  const session = sessionAt(t, origin, fetch)
  for (const [contentType, body, sent] of [
    ['text/xml', '<t>{token}</t>', '<t>t0k3n/&amp;&lt;1&gt;+abc</t>'],
    ['application/json', '{"t":"{token}"}', '{"t":"t0k3n/&<1>+abc"}'],
    ['application/x-www-form-urlencoded', 't=%7Btoken%7D', 't=t0k3n%2F%26%3C1%3E%2Babc'],
  ]) {
    const result = await session.fetch({ url: `${origin}/echo?t={token}`, method: 'POST', body, contentType })
    t.equal(Buffer.from(textOf(result), 'hex').toString(), `t0k3n/&<1>+abc ${sent}`)
  }
})

t.test('values and the headers of a step never reach another origin', async (t) => {
  const seen: unknown[] = []
  const other = await siteOf(t, {
    '*': (response, { headers, query }) => {
      seen.push([headers['x-token'], headers['x-client'], query.get('t')])
      response.end('ok')
    },
  })
  const { origin, fetch } = await tokenApi(t)
  const hop = await siteOf(t, { '/': redirect(other.origin) })
  const before = [...fetch.before, { url: hop.origin, headers: { 'X-Client': 'mine' } }]
  const session = sessionAt(t, origin, { ...fetch, before })
  await session.get('/data')
  await session.fetch({ url: `${other.origin}/?t={token}` })
  t.same(seen, [
    [undefined, undefined, null],
    [undefined, undefined, '{token}'],
  ])
})

t.test('a step uses earlier values and cookies, and a token that stays the same is read again', async (t) => {
  let refusals = 1
  const { origin } = await siteOf(t, {
    '/': (response) =>
      response.writeHead(200, { 'set-cookie': 'v=1' }).end('<html><script>n="a1b2c3d4e5f6"</script>'),
    '/search': (response, { body, headers }) =>
      json(response, { id: headers.cookie === 'v=1' && body === 'n=a1b2c3d4e5f6' ? 1234567890 : null }),
    '/results': (response, { body }) => json(response, JSON.parse(body), refusals-- > 0 ? 403 : 200),
  })
  const session = sessionAt(t, origin, {
    before: [
      { url: origin, fields: { nonce: { regex: 'n="([0-9a-f]+)"' } } },
      { url: `${origin}/search`, body: { n: '{nonce}' }, fields: { id: { json: 'id', type: 'integer' } } },
    ],
  })
  const request = { url: `${origin}/results`, body: '{"id":"{id}"}', contentType: 'application/json' }
  t.equal(textOf(await session.fetch({ ...request, method: 'POST' })), '{"id":1234567890}')
})

t.test('a step that fails, or lacks a value, fails each page with the cause', async (t) => {
  const site = await siteOf(t, { '/empty': '<p>', '/data': 'data' })
  for (const [path, cause] of [
    ['/missing', 'HTTP 404'],
    ['/empty', 'the response has no value for the field "token"'],
  ]) {
    const before = [{ url: site.origin + path, fields: { token: '#token' } }]
    t.equal(
      textOf(await sessionAt(t, site.origin, { before }).get('/data')),
      `failed: fetch.before[0] failed: ${cause}`,
    )
  }
  t.notOk(site.requests.includes('/data'))
})

t.test('faults in `before` are refused with their place', async (t) => {
  const url = 'https://air.example/'
  const fields = { token: { json: 'token' } }
  for (const [fetch, path, message] of [
    [{ before: [{ url: `${url}{token}`, fields }] }, 'fetch.before[0].url', /is not a parameter/],
    [{ before: [{ url, json: { c: '{city}' } }] }, 'fetch.before[0].json', /not for each search/],
    [{ before: [{ url, fields: { city: 'p' } }] }, 'fetch.before[0].fields.city', /another parameter/],
    [{ before: [{ url, fields: { t: 'p[' } }] }, 'fetch.before[0].fields.t.css', /cannot use/],
    [{ before: [{ url, fields }], headers: { A: '{tokn}' } }, 'fetch.headers.A', /there are: token/],
  ]) {
    const discover = { type: 'form', url, params: { city: 'Oslo' } }
    const value = { name: 'a', fetch, discover, extract: [{ collection: 'a', fields: { a: 'h1' } }] }
    t.throws(() => loadTemplate({ value }, builtInModels), { issues: [{ path, message }] })
  }
})

t.test(
  'a date or a link from `before` stays in pages, and a token that looks like a path does not',
  async (t) => {
    const values = { day: '2027-03-04', file: '/files/Rates.xlsx', token: '/Qm3x/9TfLw2Zk' }
    const { origin } = await siteOf(t, { '*': (response) => json(response, values) })
    const fields = Object.fromEntries(Object.keys(values).map((name) => [name, { json: name }]))
    const page = await sessionAt(t, origin, { before: [{ url: origin, fields }] }).get('/data')
    t.same(JSON.parse(textOf(page)), { ...values, token: '{token}' })
  },
)

t.test(
  'a value that is ordinary words stays in the text of pages, unless it is named as a secret',
  async (t) => {
    const site = await siteOf(t, {
      '/session': (response) => json(response, { region: 'northern-europe', apiKey: 'correct-horse' }),
      '/data': 'Lamp for northern-europe, by correct-horse',
    })
    const fields = { region: { json: 'region' }, apiKey: { json: 'apiKey' } }
    const fetch = {
      before: [{ url: `${site.origin}/session`, fields }],
      headers: { 'X-Both': '{region} {apiKey}' },
    }
    t.equal(
      textOf(await sessionAt(t, site.origin, fetch).get('/data')),
      'Lamp for northern-europe, by {apiKey}',
    )
  },
)
