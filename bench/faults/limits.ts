import assert from 'node:assert/strict'
import { gzipSync } from 'node:zlib'
import { spawnServer } from '../../test/support/command.ts'
import { innPages, innTemplate, mutableSite, range } from '../../test/support/mutable-site.ts'
import { scratchFolder } from '../../test/support/store.ts'
import { usageOf } from '../support/processes.ts'
import { printTable } from '../support/report.ts'

const MOST_MS = 3000
const MOST_MB = 800

/** Each stated limit is passed by far, and must be refused quickly and within a cap on memory. */
export async function limits(scope) {
  const bomb = gzipSync(Buffer.alloc(900e6, ' '))
  const site = await mutableSite(scope, {
    ...innPages(3),
    '/bomb': (_request, response) =>
      response.writeHead(200, { 'content-type': 'text/html', 'content-encoding': 'gzip' }).end(bomb),
    '/loop': (request, response) => response.writeHead(302, { location: request.url }).end(),
  })
  const server = await spawnServer(scope, { DATA: scratchFolder() })
  const template = innTemplate('inns', site.origin, 3)
  await server.register(template)
  const product = {
    type: 'form',
    url: site.origin,
    params: { a: { from: 1, to: 1e6 }, id: { from: 1, to: 1e6 } },
  }
  await server.register({ ...template, name: 'product', discover: product })
  await server.crawl('inns')

  const search = '/v1/collections/inns/search'
  const nest = (depth: number, wrap: (inner) => object, core: object) => range(1, depth).reduce(wrap, core)
  const as = (type: string) => ({ headers: { 'content-type': `application/${type}` } })
  const aliases = range(1, 30).map((level) => `a${level}: &a${level} [${`*a${level - 1},`.repeat(9)}]`)
  const entities = range(1, 30).map((level) => `<!ENTITY a${level} "${`&a${level - 1};`.repeat(9)}">`)
  const cases = {
    'body size': ['POST', search, { q: 'x'.repeat(2e6) }],
    'body size, with pages': ['POST', '/v1/suggest', { pages: [{ html: 'x'.repeat(22e6) }] }],
    'JSON nesting': ['POST', search, `${'['.repeat(4e5)}${']'.repeat(4e5)}`],
    '`where` nesting': [
      'POST',
      search,
      { where: nest(20, (inner) => ({ and: [inner] }), { stars: { eq: 1 } }) },
    ],
    '`where` conditions': [
      'POST',
      search,
      { where: { or: range(1, 20_000).map((id) => ({ id: { eq: id } })) } },
    ],
    '`in` values': ['POST', search, { where: { id: { in: range(1, 100_000) } } }],
    'query length': ['POST', search, { q: 'x '.repeat(100_000) }],
    'page size': ['GET', '/v1/collections/inns/records?limit=1000000'],
    offset: ['GET', `${search}?offset=1000000000`],
    'template size': ['POST', '/v1/templates', `name: ${'x'.repeat(15e6)}`, as('yaml')],
    'YAML nesting': ['POST', '/v1/templates', `a: ${'['.repeat(1e6)}`, as('yaml')],
    'YAML aliases': ['POST', '/v1/templates', `a0: &a0 x\n${aliases.join('\n')}`, as('yaml')],
    'XML nesting': ['POST', '/v1/templates', '<a>'.repeat(1e6), as('xml')],
    'XML entities': [
      'POST',
      '/v1/templates',
      `<!DOCTYPE t [<!ENTITY a0 "x">${entities.join('')}]><t><name>&a30;</name></t>`,
      as('xml'),
    ],
    'GraphQL depth': [
      'POST',
      '/graphql',
      { query: `{ inns { records { ${'inns_rooms { parent { '.repeat(20)}name${' } }'.repeat(20)} } } }` },
    ],
    'GraphQL aliases': [
      'POST',
      '/graphql',
      { query: `{ ${range(1, 200).map((index) => `a${index}: inns { total }`)} }` },
    ],
    'GraphQL tokens': ['POST', '/graphql', { query: `{ inns { ${'total '.repeat(100_000)} } }` }],
    'form combinations': ['POST', '/v1/crawls', { template: 'product' }],
    'decompressed page': ['POST', '/v1/preview', { template: 'inns', url: `${site.origin}/bomb` }],
    redirects: ['POST', '/v1/preview', { template: 'inns', url: `${site.origin}/loop` }],
    'page nesting': ['POST', '/v1/preview', { template: 'inns', html: '<div>'.repeat(1e6) }],
  }

  const rows = []
  for (const [limit, request] of Object.entries(cases)) {
    const began = performance.now()
    const { status, body } = await server.call(...(request as Parameters<typeof server.call>))
    rows.push({
      Limit: limit,
      Status: status,
      Code: body.code ?? body.errors?.[0].extensions?.code,
      ms: performance.now() - began,
    })
  }
  const { peakMb } = usageOf(server.child.pid)
  printTable([...rows, { Limit: `peak memory: ${Math.round(peakMb)} MB` }])
  assert.deepEqual(
    rows.filter(({ Status, Code, ms }) => Status >= 500 || !Code || Code === 'internal' || ms > MOST_MS),
    [],
  )
  assert.ok(peakMb < MOST_MB)
}
