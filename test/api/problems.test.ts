import { readFileSync } from 'node:fs'
import { connect } from 'node:net'
import { text } from 'node:stream/consumers'
import { pino } from 'pino'
import { Registry } from 'prom-client'
import t from 'tap'
import { buildApi } from '../../src/api/server.ts'
import { errorCatalogue } from '../../src/errors.ts'
import { startApp } from '../support/app.ts'
import { keys } from '../support/client.ts'

const app = await startApp(t)

const problemAt = async (method, path, body?, headers?) =>
  (await app.call(method, path, body, { headers })).body

t.test('a failure is a problem document that names the place', async (t) => {
  t.same(await problemAt('POST', '/v1/crawls', { templat: 'inns' }), {
    type: 'urn:gleanery:problem:bad_request',
    title: 'The request is not valid',
    status: 400,
    detail: 'templat: unknown property "templat"; did you mean "template"?',
    code: 'bad_request',
    issues: [{ path: 'templat', message: 'unknown property "templat"; did you mean "template"?' }],
  })
  t.match(await problemAt('GET', '/v1/search?q=a&limit=ten'), {
    code: 'query_invalid',
    issues: [{ path: 'limit' }],
  })
  t.match(await problemAt('GET', '/v1/search?q=a&limit=1.5'), {
    code: 'query_invalid',
    issues: [{ path: 'limit' }],
  })
  t.match(await problemAt('GET', '/v1/changes?where={'), { status: 400, issues: [{ path: 'where' }] })
})

t.test("so are the framework's own failures", async (t) => {
  t.match(await problemAt('GET', '/v1/nothing'), { code: 'not_found', detail: /GET \/v1\/nothing/ })
  t.match(await problemAt('GET', '/v1/templates/%E0%A4%A'), { code: 'bad_request' })
  t.match(await problemAt('GET', '/v1/templates/a%00'), { code: 'bad_request', detail: /NUL/ })
  t.match(await problemAt('POST', '/v1/crawls', { template: '\0' }), { code: 'bad_request', detail: /NUL/ })
  t.match(await problemAt('POST', '/v1/crawls', '{"template":'), {
    code: 'bad_request',
    detail: /not valid JSON/,
  })
  t.match(await problemAt('POST', '/v1/crawls', Buffer.from([0x22, 0xff, 0x22])), { detail: /UTF-8/ })
  t.match(await problemAt('POST', '/v1/crawls', '{}', { 'content-type': 'text/csv' }), {
    status: 415,
    detail: /text\/csv/,
  })
  t.match(await problemAt('POST', '/v1/crawls', '{}', { 'content-type': ';;' }), { status: 415 })

  const socket = connect(Number(new URL(app.origin).port), '127.0.0.1').end('not http\r\n\r\n')
  t.match(await text(socket), /^HTTP\/1.1 400 .*application\/problem\+json.*"code":"bad_request"/s)
})

t.test('JSON with a byte order mark is read', async (t) => {
  t.match(await problemAt('POST', '/v1/crawls', '\ufeff{"template":"absent"}'), { code: 'not_found' })
})

t.test('what passes a limit is refused with that limit', async (t) => {
  const megabytes = (count) => 'x'.repeat(count * 2 ** 20)
  t.match(await problemAt('POST', '/v1/crawls', { template: megabytes(1) }), {
    code: 'too_large',
    detail: /of 1 MB/,
  })
  t.match((await problemAt('POST', '/graphql', { query: megabytes(8) })).errors, [
    { extensions: { code: 'too_large' } },
  ])
  t.match(await problemAt('POST', '/v1/suggest', { pages: megabytes(19) }), { code: 'bad_request' })
  t.match(await problemAt('POST', '/v1/suggest', { pages: megabytes(20) }), {
    code: 'too_large',
    detail: /of 20 MB/,
  })
  t.match(await problemAt('POST', '/v1/preview', `${'['.repeat(1e5)}${']'.repeat(1e5)}`), {
    detail: /64 levels/,
  })
  t.match(await problemAt('GET', `/v1/changes?where${'[a]'.repeat(100)}=1`), { status: 400, detail: /depth/ })
  t.match(await problemAt('GET', `/v1/search?q=${'x'.repeat(20_000)}`), { code: 'too_large' })
})

t.test('an unexpected failure is logged and not shown, and no key is logged', async (t) => {
  const lines = []
  const api = await buildApi({
    services: {
      ...app.server.services,
      metrics: new Registry(),
      collections: { list: () => Promise.reject(new Error('a secret cause')) },
    },
    settings: app.settings,
    keys,
    log: pino({}, { write: (line) => lines.push(line) }),
  })
  const headers = { authorization: `Bearer ${keys.admin}` }
  await api.inject({ url: '/v1/templates', headers })
  t.same(lines, [], 'a success is not logged')

  const rest = await api.inject({ url: '/v1/collections', headers })
  const graphql = await api.inject({ url: '/graphql?query={collections{name}}', headers })
  await api.inject({ url: `/v1/templates?key=${keys.admin}` })
  t.match(rest.json(), { status: 500, code: 'internal' })
  t.match(graphql.json().errors, [{ extensions: { code: 'internal' } }])
  t.notMatch(rest.body + graphql.body, 'secret')
  t.equal(lines.filter((line) => line.includes('a secret cause')).length, 2)
  t.match(JSON.parse(lines.at(-1)), { route: '/v1/templates', status: 401 })
  t.notMatch(lines.join(), keys.admin)
})

t.test('docs/errors.md lists every code with its status', async (t) => {
  const page = readFileSync(new URL('../../docs/errors.md', import.meta.url), 'utf8')
  const listed = [...page.matchAll(/^\| `(\w+)` +\| (\d+) +\|/gm)].map(([, code, status]) => [
    code,
    Number(status),
  ])
  t.same(
    listed,
    Object.entries(errorCatalogue).map(([code, { status }]) => [code, status]),
  )
})
