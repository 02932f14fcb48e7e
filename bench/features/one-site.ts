// Crawling, querying, exporting and writing templates, on one site.
import { readdirSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { eventually } from '../../test/support/client.ts'
import { runCommand, spawnServer } from '../../test/support/command.ts'
import { innPage, innTemplate, listPage, listTemplate, range } from '../../test/support/mutable-site.ts'
import { serve } from '../../test/support/site.ts'
import { scratchFolder } from '../../test/support/store.ts'
import { crawlToEnd } from '../crawl/runners.ts'
import type { Timer } from './timer.ts'

export async function timeOneSite(scope, time: Timer, scale: number) {
  const [inns, listRows, templates] = [5000 * scale, 200 * scale, 20 * scale]
  const site = await serve(scope, ({ url }, response) =>
    response.end(innPage(Number(url.slice('/inn/'.length)))),
  )
  const [cwd, DATA] = [scratchFolder(), scratchFolder()]
  const start = () => spawnServer(scope, { DATA, MEILI_URL: '' })
  const cli = (...args: string[]) => runCommand(args, { DATA }, { cwd })
  let server = await start()
  await server.register({ ...innTemplate('inns', site.origin, inns), fetch: { concurrency: 16 } })
  await time('crawl until searchable', 'REST', () => crawlToEnd(server, ['inns']), 1)
  await time('recrawl, unchanged', 'REST', () => crawlToEnd(server, ['inns']), 1)

  const rooms = '/v1/collections/inns_rooms'
  const both = async (feature: string, path: (run: number) => string, query: (run: number) => string) => {
    await time(feature, 'REST', (run) => server.get(rooms + path(run)))
    await time(feature, 'GraphQL', (run) => server.graphql(`{ ${query(run + 3)} }`))
  }
  const hits = '{ total records { type price } }'
  await both(
    'search',
    (run) => `/search?q=twin&where[price][gt]=${run}`,
    (run) => `inns_rooms(q: "twin", where: {price: {gt: ${run}}}) ${hits}`,
  )
  await both(
    'search, last page',
    (run) => `/search?sort=price&offset=${2 * inns - 20 - run}`,
    (run) => `inns_rooms(sort: "price", offset: ${2 * inns - 20 - run}) ${hits}`,
  )
  await both(
    'facets',
    (run) => `/search?facets=type,price&where[price][gt]=${run}`,
    (run) => `inns_rooms(facets: ["type", "price"], where: {price: {gt: ${run}}}) { facets }`,
  )
  await both(
    "records by the parent's field",
    (run) => `/records?where[parent][id][gt]=${run}&sort=price`,
    (run) => `inns_roomsRecords(where: {parent: {id: {gt: ${run}}}}, sort: "price") ${hits}`,
  )
  await both(
    'series over history',
    (run) => `/series?field=price&where[price][gt]=${run}`,
    (run) => `inns_roomsSeries(field: "price", where: {price: {gt: ${run}}}) { series { points { mean } } }`,
  )
  for (const format of ['csv', 'jsonl', 'xlsx', 'sql', 'html', 'docx']) {
    // A document holds fewer records than the other formats.
    const where = format === 'docx' ? { price: { lt: inns / 10 } } : { price: { gt: 0 } }
    await time(
      `export ${format}`,
      'REST',
      () => server.get(`${rooms}/export?format=${format}&where=${JSON.stringify(where)}`),
      1,
    )
    await time(
      `export ${format}`,
      'CLI',
      () => cli('export', 'inns_rooms', '-w', JSON.stringify(where), '-o', `rooms.${format}`),
      1,
    )
  }
  await time('backup', 'CLI', () => cli('backup', 'backup'), 1)

  const html = listPage(range(1, listRows))
  const template = listTemplate('listed', site.origin)
  const examples = [{ html, records: [1, 2].map((id) => ({ name: `Inn ${id}`, price: id * 10 })) }]
  for (const [name, content] of Object.entries({
    'list.html': html,
    'template.json': JSON.stringify(template),
    'examples.json': JSON.stringify({ examples }),
  })) {
    writeFileSync(join(cwd, name), content)
  }
  await time('preview', 'REST', () => server.post('/v1/preview', { template, html }))
  await time('preview', 'CLI', () => cli('extract', 'template.json', 'list.html'))
  await time('suggest', 'REST', () => server.post('/v1/suggest', { pages: [{ html }] }))
  await time('suggest', 'CLI', () => cli('suggest', 'list.html'))
  await time('learn', 'REST', () => server.post('/v1/learn', { examples }))
  await time('learn', 'CLI', () => cli('learn', 'examples.json'))

  await server.stop()
  for (const name of readdirSync(DATA).filter((entry) => entry.startsWith('meili')))
    rmSync(join(DATA, name), { recursive: true })
  server = await start()
  await time(
    'rebuild the index',
    'REST',
    () =>
      eventually(
        async () =>
          (await server.get(`${rooms}/search`)).engine === 'meilisearch' &&
          (await server.get('/v1/collections/inns/search')).engine === 'meilisearch',
      ),
    1,
  )

  for (const index of range(1, templates)) await server.register(innTemplate(`site${index}`, site.origin, 1))
  await time('register one more template', 'REST', (run) =>
    server.register(innTemplate(`extra${run}`, site.origin, 1)),
  )
  await time('register one more, and query it', 'GraphQL', async (run) => {
    await server.register(innTemplate(`fresh${run}`, site.origin, 1))
    await server.graphql(`{ fresh${run}Records { total } }`)
  })
  await server.stop()
  await time('start-up', 'CLI', start, 1)
}
