import assert from 'node:assert/strict'
import { readFileSync } from 'node:fs'
import { spawnServer } from '../../test/support/command.ts'
import { innPage, innPages, innTemplate, listPage, mutableSite } from '../../test/support/mutable-site.ts'
import { emptyDatabase } from '../../test/support/postgres.ts'
import { seeded } from '../../test/support/random.ts'
import { scratchFolder } from '../../test/support/store.ts'
import { printTable } from '../support/report.ts'

const REQUESTS = Number(process.env.BENCH_REQUESTS ?? 10_000)
const HANG_MS = 15_000
const random = seeded(Number(process.env.BENCH_SEED ?? 1))
const ODD_TEXTS = [
  '',
  ' ',
  '\0',
  '\ud800',
  '__proto__',
  'constructor',
  '"\'\\',
  '(',
  '[[',
  '{id',
  '$..',
  'a >',
  '%',
  '北京',
  '-1',
  '1e999',
  'x'.repeat(5000),
  "'; drop table records --",
]
const ODD_VALUES = [
  ...ODD_TEXTS,
  null,
  true,
  0,
  -1,
  0.5,
  1e300,
  2 ** 53,
  [],
  [[]],
  [null],
  {},
  { a: {} },
  JSON.parse('{"__proto__": {"a": 1}}'),
]

/** Replaces, drops or renames one part. Addresses stay as they are, so nothing but the sample site is ever called. */
function mutate(value) {
  const keys = value && typeof value === 'object' ? Object.keys(value).filter((key) => key !== 'url') : []
  if (keys.length === 0 || random.chance(0.1)) return random.pick(ODD_VALUES)
  const copy = structuredClone(value)
  const key = random.pick(keys)
  if (random.chance(0.75)) copy[key] = mutate(copy[key])
  else {
    if (random.chance(0.5)) copy[random.pick([...ODD_TEXTS, ...keys])] = copy[key]
    delete copy[key]
  }
  return copy
}

function garble(text: string) {
  const at = random.int(0, text.length)
  return (
    text.slice(0, at) +
    random.pick([...ODD_TEXTS, '<', '&', '\t', '\n- ', ': ', '*a']) +
    text.slice(at + random.pick([0, 1, 20, text.length]))
  )
}

function queryOf(value, name = ''): string {
  if (value && typeof value === 'object') {
    return Object.entries(value)
      .map(([key, part]) => queryOf(part, name ? `${name}[${key}]` : key))
      .join('&')
  }
  return new URLSearchParams([[name, String(value)]]).toString()
}

function requestsTo(origin: string, id: string) {
  const where = {
    stars: { gte: 2, in: [2, 3] },
    or: [{ name: { eq: 'Inn 1' } }, { street: { exists: true } }],
  }
  const search = { q: 'inn', where, sort: '-stars', facets: ['stars'], highlight: true, limit: 5, offset: 1 }
  const template = innTemplate('fuzzed', origin, 3)
  const file = (name: string, type: string) => () => {
    const text = readFileSync(new URL(`../../templates/${name}`, import.meta.url), 'utf8')
    return ['POST', '/v1/templates/check', garble(text), { headers: { 'content-type': type } }]
  }
  const get = (path: string, query: object) => () => ['GET', `${path}?${queryOf(mutate(query))}`]
  const send = (method: string, path: string, body: object) => () => [
    method,
    path,
    random.chance(0.1) ? garble(JSON.stringify(body)) : JSON.stringify(mutate(body)),
  ]
  const graphql =
    'query ($where: inns_Where, $limit: Int) { inns(where: $where, limit: $limit, sort: "name") { total records { name inns_rooms { price } } } }'
  return [
    file('hotels.yaml', 'application/yaml'),
    file('flights.json', 'application/json'),
    file('rates.xml', 'application/xml'),
    send('PUT', '/v1/templates/fuzzed', template),
    send('POST', '/v1/preview', { template, html: innPage(1), params: { id: 1 } }),
    send('POST', '/v1/suggest', { pages: [{ html: listPage([1, 2, 3]) }] }),
    send('POST', '/v1/learn', {
      examples: [{ html: innPage(1), records: [{ name: 'Inn 1', stars: 2 }] }],
      name: 'x',
      locale: 'en',
    }),
    send('POST', '/v1/crawls', { template: 'inns', params: { id: [1] } }),
    send('PATCH', '/v1/collections/fuzzed', { fields: { stars: { type: 'string' } } }),
    send('POST', '/v1/templates/fuzzed/rollback', { version: 1 }),
    send('POST', '/v1/collections/inns/search', search),
    send('POST', '/graphql', { query: graphql, variables: { where, limit: 3 } }),
    () => ['POST', '/graphql', { query: garble(graphql) }],
    get('/v1/collections/inns/search', search),
    get('/v1/search', { q: 'inn', limit: 3 }),
    get('/v1/collections/inns_rooms/records', {
      where: { parent: where },
      sort: 'price',
      limit: 2,
      cursor: 'abc',
    }),
    get('/v1/collections/inns/series', {
      field: 'stars',
      interval: 'day',
      from: '2027-01-01',
      groupBy: 'name',
      where,
      timezone: 'UTC',
    }),
    get('/v1/collections/inns/export', { format: 'csv', where, sort: 'name' }),
    get('/v1/changes', { collection: 'inns', template: 'inns', where, limit: 5, cursor: '1' }),
    get('/v1/crawls', { template: 'inns', status: 'done', limit: 5, cursor: '9' }),
    () => [
      'GET',
      random
        .pick([`/v1/collections/inns/records/${id}/history`, '/v1/crawls/1/pages', '/v1/templates/inns'])
        .replace(/[^/]+(?=\/?\w*$)/, encodeURIComponent(random.pick(ODD_TEXTS).toWellFormed())),
    ],
  ]
}

/** Every answer must come in time, be no 5xx, and fit openapi.yaml. BENCH_POSTGRES=1 runs it on that store. */
export async function malformed(scope) {
  const site = await mutableSite(scope, innPages(20))
  const server = await spawnServer(scope, {
    DATA: scratchFolder(),
    MEILI_URL: '',
    DATABASE_URL: process.env.BENCH_POSTGRES ? await emptyDatabase() : '',
  })
  await server.register(innTemplate('inns', site.origin, 20))
  await server.crawl('inns')
  const requests = requestsTo(site.origin, (await server.records('inns'))[0]._id)

  const statuses: Record<string, number> = {}
  const faults: string[] = []
  for (let count = 0; count < REQUESTS; count++) {
    const request = random.pick(requests)() as Parameters<typeof server.call>
    const hung = new Promise<never>((_, reject) =>
      AbortSignal.timeout(HANG_MS).addEventListener('abort', () => reject(new Error('no answer'))),
    )
    const fault = await Promise.race([server.call(...request), hung]).then(
      ({ status, text, body }) => {
        statuses[status] = (statuses[status] ?? 0) + 1
        return (
          (status >= 500 || body?.errors?.some(({ extensions }) => extensions?.code === 'internal')) && text
        )
      },
      (error) => error.message,
    )
    if (fault) faults.push(`${JSON.stringify(request).slice(0, 700)} gave ${fault}`)
  }
  printTable([{ Requests: REQUESTS, ...statuses, Faults: faults.length }])
  assert.equal(
    faults.length,
    0,
    `${faults.slice(0, 20).join('\n')}\n${server.output.stderr
      .match(/"level":"error".{0,500}/g)
      ?.slice(0, 20)
      .join('\n')}`,
  )
}
