import { Client } from '@modelcontextprotocol/sdk/client/index.js'
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js'
import { range } from 'es-toolkit'
import t from 'tap'
import { limits } from '../../src/api/limits.ts'
import { keys } from '../support/client.ts'
import { serveInns } from '../support/inns.ts'
import { collectionOf } from '../support/records.ts'
import { createKey, startStockedApp } from './keys/support.ts'

const app = await startStockedApp(t)
const site = await serveInns(t)

async function connect(t, key: string) {
  const client = new Client({ name: 'test', version: '1' })
  const requestInit = { headers: { authorization: `Bearer ${key}` } }
  await client.connect(new StreamableHTTPClientTransport(new URL('/mcp', app.origin), { requestInit }))
  t.teardown(() => client.close())
  return {
    client,
    /** The answer, or `{error}`. */
    async call(name: string, input = {}) {
      const { content, isError } = await client.callTool({ name, arguments: input })
      const { text } = content[0]
      t.ok(Buffer.byteLength(text) <= limits.mcp.answerBytes, `the answer of ${name} is small`)
      return isError ? { error: text } : JSON.parse(text)
    },
  }
}

t.test('the admin goes from a page to its records', async (t) => {
  const { call } = await connect(t, keys.admin)
  const rows = range(30).map((row) => `<tr><td>Room ${row}<td>${100 + row}`)
  const html = `<html lang="en"><table><tr><th>Room<th>Price${rows.join('')}</table>`
  const [best] = (await call('suggest_template', { pages: [{ url: `${site.origin}/rooms`, html }] }))
    .candidates
  t.match(best, { recordCount: 30, records: { length: 5 } })
  t.match(await call('preview_template', { template: best.template, url: `${site.origin}/rooms`, html }), {
    status: 'done',
  })

  const template = site.template()
  t.same(await call('register_template', { template }), { name: 'inns', version: 1 })
  t.match(await call('register_template', { template }), { error: /^template_exists.*`replace: true`/ })
  const edited = JSON.stringify({
    ...(await call('get_template', { name: 'inns' })).template,
    locale: 'en-GB',
  })
  t.same(await call('register_template', { template: edited, replace: true }), { name: 'inns', version: 2 })
  const { id } = await call('start_crawl', { template: 'inns' })
  t.match(await call('get_crawl', { id }), { id })
  let crawl
  do crawl = await call('get_crawl', { id, waitSeconds: 30 })
  while (!crawl.endedAt)
  t.match(crawl, { status: 'done', records: { added: 9 } })
})

t.test('the read key gets the answers of REST, and no tool that writes', async (t) => {
  const { call, client } = await connect(t, keys.read)
  const { tools } = await client.listTools()
  t.same(
    tools.map(({ annotations }) => annotations.readOnlyHint),
    Array(8).fill(true),
  )
  t.match(await call('start_crawl', { template: 'inns' }), { error: /^forbidden/ })

  const path = '/v1/collections/rooms'
  const [{ _id }] = await app.records('rooms')
  const pairs: [string, object, string][] = [
    [
      'search',
      { where: { price: { gt: 100 } }, facets: ['type'] },
      `${path}/search?where[price][gt]=100&facets=type`,
    ],
    ['list_records', { sort: '-price', limit: 2 }, `${path}/records?sort=-price&limit=2`],
    ['get_record', { id: _id, include: 'parent' }, `${path}/records/${_id}?include=parent`],
    ['get_history', { id: _id }, `${path}/records/${_id}/history`],
    ['get_series', { field: 'price' }, `${path}/series?field=price`],
    ['list_changes', {}, '/v1/changes?collection=rooms'],
  ]
  for (const [name, input, url] of pairs)
    t.same(await call(name, { collection: 'rooms', ...input }), await app.get(url), name)
  t.same(await call('search_all', { q: 'garden' }), await app.get('/v1/search?q=garden'))
  t.same(await call('list_collections'), { ...(await app.get('/v1/collections')), total: 2 })
  t.match(await call('list_collections', { limit: 1 }), { collections: [{ name: 'inns' }], nextOffset: 1 })
})

t.test('a mistake is answered with its place', async (t) => {
  const { call, client } = await connect(t, keys.read)
  t.match(await call('search', { collection: 'inns', where: { citty: 'Oslo' } }), {
    error: /where.citty.*"city"/,
  })
  t.match(await call('search', { colection: 'inns' }), { error: /colection.*collection/ })
  t.match(await call('get_record', { collection: 'inns', id: 'a' }), { error: /^not_found/ })
  await t.rejects(client.callTool({ name: 'absent' }), /no tool "absent"/)
  t.equal((await app.call('POST', '/mcp', [])).status, 400, 'a batch')
  t.equal((await app.call('GET', '/mcp')).status, 405)
})

t.test('a scoped key keeps its limits, and a connected client loses it at once', async (t) => {
  const { id, key } = await createKey(app, { collections: ['inns'], where: { inns: { city: 'Paris' } } })
  const { call } = await connect(t, key)
  t.match(await call('search', { collection: 'inns' }), { total: 1, records: [{ city: 'Paris' }] })
  t.match(await call('search', { collection: 'rooms' }), { error: /^not_found/ })
  await app.call('DELETE', `/v1/keys/${id}`)
  await t.rejects(call('list_collections'), { code: 401 })
  await t.rejects(connect(t, 'wrong'), { code: 401 })
})

t.test('answers are bounded, and say what they leave out', async (t) => {
  const { call } = await connect(t, keys.read)
  await app.define(collectionOf('texts', { text: 'string', words: 'string[]' }))
  const ids = range(60).map((number) => `t${number}`)
  await app.put(
    'texts',
    ids.map((_id) => ({ _id, text: '語'.repeat(1500) })),
  )
  await app.put('texts', [{ _id: 'huge', text: 'a😀'.repeat(100_000), words: range(5000).map(String) }])

  for (const [name, readPage] of Object.entries({
    list_records: ({ records, next }) => [records, next && { cursor: next }],
    search: ({ records, nextOffset }) => [records, nextOffset && { offset: nextOffset }],
    list_changes: ({ changes, next, more }) => [changes, more && { cursor: next }],
  })) {
    const seen = []
    for (let position = {}; position; ) {
      const [items, next] = readPage(await call(name, { collection: 'texts', limit: 1000, ...position }))
      seen.push(...items.map(({ _id }) => _id))
      position = next
    }
    t.same(seen, [...ids, 'huge'], `the pages of ${name} skip nothing`)
  }
  const page = await call('list_records', { collection: 'texts' })
  t.match(page._truncated, /limit was lowered/)
  t.equal(page.records[0].text.length, 1500)
  const huge = await call('get_record', { collection: 'texts', id: 'huge' })
  t.match(huge, { _truncated: /cut short/, text: /^a😀.*… \(\d+ more characters\)$/ })
  t.match(huge.words.at(-1), /^… \(\d+ more items\)$/)
})
