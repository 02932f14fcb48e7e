import { once } from 'node:events'
import { request } from 'node:http'
import t from 'tap'
import { startApp } from '../support/app.ts'
import { keys } from '../support/client.ts'
import { openapi } from '../support/openapi.ts'

const OPEN = ['getHealth', 'getReadiness', 'getRole']
const RECORD_QUERIES =
  `listCollections getCollection search searchByPost searchAll listRecords listMatches getRecord getHistory
  listChanges getSeries exportRecords`.split(/\s+/)

const operations = Object.entries(openapi.paths).flatMap(([path, methods]) =>
  Object.entries(methods).map(([method, { operationId }]) => ({
    operationId,
    method: method.toUpperCase(),
    path: path.replace(/\{\w+\}/g, 'absent'),
  })),
)

/** The operations that a key gets past the guard of, and the statuses with which the others refuse it. */
async function reachOf(app, key) {
  const reached = []
  const refusals = new Set()
  for (const { operationId, method, path } of operations) {
    const { status } = await app.call(method, path, undefined, { key })
    if (status === 401 || status === 403) refusals.add(status)
    else reached.push(operationId)
  }
  return { reached: reached.sort(), refusals: [...refusals] }
}

const app = await startApp(t)

t.test('each key reaches what it may, and nothing else', async (t) => {
  t.same(await reachOf(app, null), { reached: OPEN, refusals: [401] })
  t.same(await reachOf(app, `${keys.admin}x`), { reached: OPEN, refusals: [401] })
  t.same(await reachOf(app, keys.read), { reached: [...OPEN, ...RECORD_QUERIES].sort(), refusals: [403] })
  t.same((await reachOf(app, keys.admin)).refusals, [])
})

t.test('a caller can ask for its role', async (t) => {
  const roleOf = async (key) => (await app.call('GET', '/v1/me', undefined, { key })).body.role
  t.same(await Promise.all([keys.admin, keys.read, 'wrong', null].map(roleOf)), [
    'admin',
    'read',
    'none',
    'none',
  ])
})

t.test('a missing key is refused before the body arrives', async (t) => {
  const headers = { 'content-type': 'application/json', 'content-length': 1000 }
  const unfinished = request(`${app.origin}/v1/preview`, { method: 'POST', headers })
  unfinished.write('{')
  const [response] = await once(unfinished, 'response')
  t.equal(response.statusCode, 401)
  t.equal(response.headers['www-authenticate'], 'Bearer')
  unfinished.destroy()
})

t.test('GraphQL is guarded alike', async (t) => {
  const ask = async (query, key) => {
    const { status, body } = await app.call('POST', '/graphql', { query }, { key })
    return [status, body.errors?.[0].extensions.code]
  }
  t.same(await ask('{ __typename }', null), [401, 'unauthorized'])
  t.same(await ask('{ collections { name } changes { next } search(q: "a") { total } }', keys.read), [
    200,
    undefined,
  ])
  const adminQueries = [
    '{ templates { name } }',
    '{ template(name: "a") { name } }',
    '{ templateVersions(name: "a") { version } }',
    '{ crawls { next } }',
    '{ crawl(id: "a") { id } }',
    '{ crawlPages(id: "a") { next } }',
    '{ crawlRepair(id: "a") { template } }',
    'mutation { putTemplate(template: {}) { name } }',
    'mutation { deleteTemplate(name: "a") }',
    'mutation { startCrawl(template: "a") { id } }',
  ]
  for (const query of adminQueries) t.same(await ask(query, keys.read), [403, 'forbidden'], query)
})

t.test('pages need no key, and allow only their own scripts', async (t) => {
  for (const path of ['/', '/docs']) {
    const { status, headers } = await app.call('GET', path, undefined, { key: null })
    t.equal(status, 200)
    t.match(headers.get('content-security-policy'), /^default-src 'none';script-src 'self';style-src 'self';/)
  }
})

t.test('data is never run as a page', async (t) => {
  const { headers } = await app.call('GET', '/health')
  t.match(headers.get('content-security-policy'), /^default-src 'none'/)
  t.equal(headers.get('x-content-type-options'), 'nosniff')
})

t.test('no other origin may call by default', async (t) => {
  const { headers } = await app.call('GET', '/health', undefined, {
    headers: { origin: 'https://shop.example' },
  })
  t.equal(headers.get('access-control-allow-origin'), null)
})

t.test('with public read, CORS and a rate limit', async (t) => {
  const rateLimit = operations.length + 10
  const open = await startApp(t, { publicRead: true, corsOrigins: ['https://shop.example'], rateLimit })

  t.test('no key is the read key, but a wrong key is still refused', async (t) => {
    t.same(await reachOf(open, null), { reached: [...OPEN, ...RECORD_QUERIES].sort(), refusals: [403] })
    t.equal((await open.call('GET', '/v1/collections', undefined, { key: 'wrong' })).status, 401)
  })

  t.test('only a listed origin may call, and its preflight needs no key', async (t) => {
    const preflight = (origin) =>
      open.call('OPTIONS', '/v1/templates/a', undefined, {
        key: null,
        headers: {
          origin,
          'access-control-request-method': 'PUT',
          'access-control-request-headers': 'authorization',
        },
      })
    const { status, headers } = await preflight('https://shop.example')
    t.equal(status, 204)
    t.equal(headers.get('access-control-allow-origin'), 'https://shop.example')
    t.match(headers.get('access-control-allow-methods'), /PUT/)
    t.equal((await preflight('https://other.example')).headers.get('access-control-allow-origin'), null)
  })

  t.test('past the limit only the admin is answered', async (t) => {
    const ask = (key) => open.call('GET', '/v1/collections', undefined, { key })
    for (let count = 0; count < 10; count++) await ask(keys.read)
    const { status, body, headers } = await ask(keys.read)
    t.same([status, body.code], [429, 'rate_limited'])
    t.ok(Number(headers.get('retry-after')) > 0)
    t.equal((await ask('a-guess')).status, 429)
    t.equal((await ask(keys.admin)).status, 200)
  })
})
