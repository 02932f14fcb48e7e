// Walks every route, GraphQL field and MCP tool. What the read key is told while a store holds only the records that a scoped key
// may see, that key must be told after others have been added. A new route, field or parameter fails here until it is
// either refused or has a request below.
import {
  buildClientSchema,
  getIntrospectionQuery,
  getNamedType,
  isObjectType,
  isRequiredArgument,
} from 'graphql'
import t from 'tap'
import { eventually, keys } from '../../support/client.ts'
import { needsMeili } from '../../support/meili.ts'
import { openapi } from '../../support/openapi.ts'
import { needsPostgres } from '../../support/postgres.ts'
import { collectionOf } from '../../support/records.ts'
import { ACTIONS, createKey, startStockedApp } from './support.ts'

const LIMITS = {
  collections: ['hotels', 'rooms', 'rates'],
  where: { hotels: { city: { in: ['Paris', 'Lyon'] } }, rooms: { price: { lt: 500 } } },
}

const hotels = {
  ...collectionOf('hotels', {
    name: 'string',
    city: 'string',
    stars: 'integer',
    tags: 'string[]',
    place: 'geo',
  }),
  match: { fields: ['name'] },
  synonyms: [['park', 'garden']],
}
const rooms = collectionOf(
  'rooms',
  { type: 'string', price: 'number', cur: 'currency', day: 'date' },
  'hotels',
)
Object.assign(rooms.fields[1], { currencies: { site: 'cur' } })
const rates = {
  ...collectionOf('rates', { code: 'currency', rate: 'number', day: 'date' }),
  exchangeRates: { base: 'EUR', quote: 'code', rate: 'rate', date: 'day' },
}
const hotel = (_id, name, city, stars, template = 'site') => ({
  _id,
  name,
  city,
  stars,
  tags: [name],
  place: { lat: stars, lng: 2 },
  _meta: { template },
})
const room = (_id, _parent, type, price, cur = 'USD') => ({
  _id,
  _parent,
  type,
  price,
  cur,
  day: '2027-01-01',
})

async function addVisible(app) {
  await app.define(hotels, rooms, rates)
  await app.put('rates', [{ _id: 'usd', code: 'USD', rate: 2, day: '2020-01-01' }])
  await app.put('hotels', [
    hotel('h1', 'Garden Inn', 'Paris', 3),
    hotel('h2', 'Garden Inn', 'Lyon', 4, 'other'),
    hotel('h3', 'Harbour House', 'Paris', 5),
  ])
  await app.put('rooms', [
    room('r1', 'h1', 'Double', 90),
    room('r2', 'h2', 'Suite', 300),
    room('r3', null, 'Single', 50),
  ])
  await app.put('rooms', [room('r1', 'h1', 'Double', 120)])
  await app.post('/v1/collections/hotels/matches', { a: 'h1', b: 'h2', same: true })
}

async function addHidden(app) {
  await app.define(collectionOf('notes', { secret: 'string' }, 'hotels'))
  await app.put('notes', [{ _id: 'x0', _parent: 'h1', secret: 'Garden secret' }])
  await app.put('hotels', [
    hotel('x1', 'Secret Garden', 'Oslo', 9),
    hotel('x2', 'Harbor Secret', 'Oslo', 1, 'third'),
    hotel('x3', 'Gardeninn Secret', 'Oslo', 2),
  ])
  await app.put('rooms', [room('x4', 'h1', 'Secret', 900), room('x5', 'h3', 'Secret', 800, 'CHF')])
  await app.put('rooms', [room('x4', 'h1', 'Secret', 700)])
  // It passes its own filter, but its hotel does not.
  await app.put('rooms', [room('x6', 'x1', 'Secret', 50)])
  await app.remove(['x3'])
  await app.post('/v1/collections/hotels/matches', { a: 'h1', b: 'x2', same: true })
}

const expand = (prefix: string, ...queries: string[]) => queries.map((query) => prefix + query)
const inAllWays = (route: string) => [
  ...expand(
    `hotels/${route}`,
    '',
    'sort=-stars',
    'where[city]=Oslo',
    'where={"or":[{"city":"Oslo"},{"stars":{"gt":0}}]}',
    'where={"rooms":{"some":{"type":"Secret"}}}',
    'where={"rooms":{"none":{}}}',
    'where={"notes":{"some":{}}}',
    'sort=-rooms.price&include=rooms,_matches',
    'sort=-rooms.price&currency=EUR',
    'sort=notes.secret',
    'include=notes',
    'include=nothing',
    'distinct=_entity&sort=stars',
  ),
  ...expand(
    `rooms/${route}`,
    'include=parent',
    'where[parent][city]=Oslo',
    'where={"parent":{"rooms":{"some":{"price":{"gt":500}}}}}',
    'sort=-parent.stars',
    'distinct=parent.city',
    'currency=EUR&where[price][gt]=0',
  ),
  `notes/${route}`,
]
const ofEachRecord = (suffix: string) =>
  [
    'hotels/records/h1',
    'hotels/records/x1',
    'hotels/records/x0',
    'rooms/records/r1',
    'rooms/records/x4',
    'rooms/records/x6',
    'notes/records/x0',
  ].map((path) => path + suffix)

/** By operation, its action and its requests. A path with no slash in front is under /v1/collections/. */
const READS: Record<string, [action: string, ...requests: (string | [string, object])[]]> = {
  listCollections: ['any', '/v1/collections'],
  getCollection: ['any', 'hotels', 'rooms', 'notes'],
  search: [
    'search',
    ...inAllWays('search?'),
    ...expand('hotels/search?', 'q=garden&highlight=true&limit=1&offset=1', 'q=secret', 'q=oslo', 'q=harbor'),
    ...expand('hotels/search?', 'q=garden+inn', 'q=gardeninn', 'facets=city,stars,tags', 'near=9,2'),
    ...expand(
      'rooms/search?',
      'facets=type,price',
      'facets=parent.city,parent.tags,parent.stars',
      'near=9,2',
    ),
    'rooms/search?facets=price&currency=EUR',
    'hotels/search?facets=city&facetMode=any&where[city]=Paris',
    'rooms/search?facets=price,parent.city&facetMode=any&where[price][gt]=100&where[parent][city]=Lyon',
    'hotels/search?facets=city,tags&facetQuery[city]=o&facetQuery[tags]=gard',
    'hotels/search?q=park',
  ],
  searchByPost: ['search', ['hotels/search', { facets: ['*'] }], ['notes/search', {}]],
  searchAll: [
    'search',
    ...expand(
      '/v1/search?',
      'q=garden&highlight=true&limit=5',
      'q=secret',
      'q=',
      'q=garden&collections=hotels',
      'q=&collections=notes',
    ),
  ],
  listRecords: ['records', ...inAllWays('records?'), 'hotels/records?limit=3&cursor='],
  getRecord: [
    'records',
    ...ofEachRecord(''),
    'hotels/records/h1?include=rooms,_matches&currency=EUR',
    'rooms/records/r3?include=parent',
  ],
  getHistory: ['records', ...ofEachRecord('/history?limit=9&cursor='), 'hotels/records/x3/history'],
  listMatches: [
    'records',
    ...expand('hotels/matches?', 'status=linked&limit=9&cursor=', '', 'status=rejected', 'decided=true'),
    'notes/matches',
  ],
  getSeries: [
    'records',
    ...expand(
      'rooms/series?field=price&',
      '',
      'record=x4',
      'q=secret',
      'q=double',
      'groupBy=type&currency=EUR',
      'where[parent][city]=Oslo',
    ),
    'rooms/series?field=price&dateField=day&interval=month&from=2026-01-01&to=2028-01-01&timezone=UTC',
    'notes/series?field=secret',
  ],
  listChanges: [
    'changes',
    ...expand(
      '/v1/changes?',
      '',
      'limit=2&cursor=',
      'collection=hotels',
      'collection=notes',
      'template=third',
      'crawl=1',
    ),
    ...expand('/v1/changes?collection=rooms&', 'where[type]=Secret', 'where[parent][stars][gt]=0'),
  ],
  exportRecords: [
    'export',
    ...inAllWays('export?format=jsonl&'),
    ...expand('hotels/export?', 'q=garden', 'format=sql'),
    'rooms/export?include=parent',
  ],
}
/** What these tell a key is tested in lifecycle.test.ts. */
const CRAWL_OPERATIONS = ['startCrawl', 'listCrawls', 'getCrawl', 'watchCrawl', 'cancelCrawl']
const OPEN_OPERATIONS = ['getHealth', 'getReadiness', 'getRole']

/** By field of Query, its action and its arguments. Each is asked for all its fields, and for theirs. */
const GRAPHQL_READS: Record<string, [action: string, ...argumentLists: string[]]> = {
  collections: ['any', ''],
  search: ['search', '(q: "garden")'],
  changes: ['changes', '', '(collection: "notes")'],
  collectionMatches: ['records', '(name: "hotels", status: linked)', '(name: "notes")'],
  hotels: ['search', '(facets: ["city"])', '(sort: "-rooms.price", where: {rooms: {some: {}}})'],
  rooms: ['search', '(facets: ["parent.city"], currency: "EUR")'],
  rates: ['search', ''],
  ...Object.fromEntries(
    Object.entries({ hotels: 'stars', rooms: 'price', rates: 'rate' }).flatMap(([name, field]) => {
      const byId = ['h1', 'r3', 'x1', 'x4'].map((id) => `(id: "${id}")`)
      return [
        [`${name}Records`, ['records', '']],
        [`${name}ById`, ['records', ...byId]],
        [`${name}History`, ['records', ...byId]],
        [`${name}Series`, ['records', `(field: "${field}")`]],
      ]
    }),
  ),
}
const CRAWL_FIELDS = ['crawls', 'crawl', 'startCrawl', 'cancelCrawl']
/** Their errors would suggest a name that is like the misspelt one. */
const GRAPHQL_DOCUMENTS = [
  getIntrospectionQuery(),
  '{ __type(name: "notes_Record") { name } }',
  '{ note { total } }',
  '{ notesRecords { total } }',
  '{ hotels(where: {note: {}}) { records { note } } }',
  'query($where: note_Where) { hotels(where: $where) { total } }',
]

/** By tool of MCP, its action and its inputs. */
const MCP_READS: Record<string, [action: string, ...inputs: object[]]> = {
  list_collections: ['any', {}],
  search: ['search', { collection: 'hotels', include: 'rooms', facets: 'city' }, { collection: 'notes' }],
  search_all: ['search', { q: 'garden' }],
  list_records: ['records', { collection: 'rooms', include: 'parent' }],
  get_record: ['records', { collection: 'hotels', id: 'x1' }],
  get_history: ['records', { collection: 'rooms', id: 'x4' }],
  get_series: ['records', { collection: 'rooms', field: 'price' }],
  list_changes: ['changes', {}],
}
const CRAWL_TOOLS = ['start_crawl', 'get_crawl']

const headers = { accept: 'application/json, text/event-stream' }
const toMessage = (method: string, params = {}) => ({ jsonrpc: '2.0', id: 1, method, params })

const operations = Object.entries(openapi.paths).flatMap(([path, methods]) =>
  Object.entries(methods).map(([method, operation]) => ({
    ...operation,
    method: method.toUpperCase(),
    path,
  })),
)

function selectAll(type, depth: number): string {
  const named = getNamedType(type)
  if (!isObjectType(named)) return ''
  const fields = Object.values(named.getFields()).filter(
    (field) => depth > 0 || !isObjectType(getNamedType(field.type)),
  )
  return `{ __typename ${fields.map((field) => field.name + selectAll(field.type, depth - 1)).join(' ')} }`
}

/**
 * By request, its status and body. Left out are the feed's cursor, which moves with every write, `matching`, which a key
 * is not told, and the weight of a match's reason, which is learned from the whole collection.
 */
async function askEverything(app, key: string, schema) {
  const requests: [string, object?][] = [
    ...Object.values(READS).flatMap(([, ...all]) => all.map((each) => [each].flat() as [string])),
    ...Object.entries(GRAPHQL_READS).flatMap(([name, [, ...lists]]) =>
      lists.map((list): [string, object] => [
        '/graphql',
        { query: `{ ${name}${list}${selectAll(schema.getQueryType().getFields()[name].type, 3)} }` },
      ]),
    ),
    ...GRAPHQL_DOCUMENTS.map((query): [string, object] => ['/graphql', { query }]),
    ...Object.entries(MCP_READS).flatMap(([name, [, ...inputs]]) =>
      inputs.map((input): [string, object] => ['/mcp', toMessage('tools/call', { name, arguments: input })]),
    ),
  ]
  const answers = new Map<string, string>()
  for (const [path, body] of requests) {
    const url = path.startsWith('/') ? path : `/v1/collections/${path}`
    const { status, text } = await app.call(body ? 'POST' : 'GET', url, body, { key, headers })
    const stable = text.replace(/\b\d+-\d+-\w{8}\b|"weight":[\d.]+|,\\?"matching\\?":(null|\{.*?\})/g, '')
    answers.set(`${url} ${JSON.stringify(body)?.slice(0, 150) ?? ''}`, `${status} ${stable}`)
  }
  return answers
}

async function compareAnswers(t, options) {
  const app = await startStockedApp(t, { ...options, rateLimit: 0 })
  const settle = async () => {
    await eventually(async () => (await app.get('/v1/collections/hotels')).matching.pending === 0, 'matching')
    for (const { name } of options.meili ? app.server.services.catalog.all() : [])
      await eventually(async () => (await app.get(`/v1/collections/${name}/search`)).engine === 'meilisearch')
  }
  await addVisible(app)
  await settle()
  const schema = buildClientSchema(await app.graphql(getIntrospectionQuery()))
  const expected = await askEverything(app, keys.read, schema)
  await addHidden(app)
  await settle()

  // These answers are now in the cache, where the key must not find them.
  const unlimited = await askEverything(app, keys.read, schema)
  const changed = [...expected].filter(([request, answer]) => unlimited.get(request) !== answer)
  t.ok(
    changed.length > 0.7 * expected.size,
    `${changed.length} of ${expected.size} requests reach hidden data`,
  )
  t.same(
    [...expected.values()].filter((answer) => /^5|"internal"|too_large/.test(answer)),
    [],
  )

  const { key } = await createKey(app, LIMITS)
  for (const [request, answer] of await askEverything(app, key, schema))
    t.equal(answer, expected.get(request), request)
  t.equal(
    (await app.get('/v1/collections/hotels/search?where[city]=Oslo')).total,
    2,
    'nor do others get its answers',
  )
}

t.test('hidden records change no answer, on SQLite with Meilisearch', needsMeili(), (t) =>
  compareAnswers(t, { meili: true }),
)
t.test('hidden records change no answer, on SQLite', (t) => compareAnswers(t, {}))
t.test('hidden records change no answer, on PostgreSQL', needsPostgres(), (t) =>
  compareAnswers(t, { engine: 'postgres' }),
)

t.test('every parameter of a route that reads records is tried', async (t) => {
  for (const { operationId, parameters = [] } of operations.filter(
    ({ operationId }) => operationId in READS,
  )) {
    const tried = READS[operationId].join('&')
    const untried = parameters.filter(
      (each) => each.in === 'query' && !new RegExp(`[?&]${each.name}[=[]`).test(tried),
    )
    t.same(
      untried.map(({ name }) => name),
      [],
      operationId,
    )
  }
})

t.test('each action opens its routes and fields, and all others are refused', async (t) => {
  const app = await startStockedApp(t, { rateLimit: 0 })
  await app.define(hotels, rooms, rates)
  const schema = buildClientSchema(await app.graphql(getIntrospectionQuery()))
  const placeholders = { Int: '1', Boolean: 'true', KeyAction: 'search' }
  const documents = Object.entries({
    query: schema.getQueryType(),
    mutation: schema.getMutationType(),
  }).flatMap(([kind, root]) =>
    Object.values(root.getFields()).map(({ name, args, type }) => {
      const given = args
        .filter(isRequiredArgument)
        .map((arg) => `${arg.name}: ${placeholders[getNamedType(arg.type).name] ?? '"a"'}`)
      return {
        name,
        query: `${kind} { ${name}${given.length > 0 ? `(${given})` : ''}${selectAll(type, 0)} }`,
      }
    }),
  )

  const listTools = async (key: string) =>
    (await app.call('POST', '/mcp', toMessage('tools/list'), { key, headers })).body.result.tools

  for (const action of ACTIONS) {
    const { call, key } = await createKey(app, { collections: LIMITS.collections, actions: [action] })
    const listAllowed = (reads: Record<string, unknown[]>, ofCrawls: string[]) => [
      ...Object.keys(reads).filter((name) => [action, 'any'].includes(reads[name][0] as string)),
      ...(action === 'crawl' ? ofCrawls : []),
    ]
    const routes = []
    for (const { operationId, method, path } of operations)
      if (!/^This key allows only/.test((await call(method, path.replace(/\{\w+\}/g, 'a'))).body.detail))
        routes.push(operationId)
    t.same(routes.sort(), [...OPEN_OPERATIONS, ...listAllowed(READS, CRAWL_OPERATIONS)].sort(), action)

    const fields = []
    for (const { name, query } of documents)
      if (!/This key allows only/.test((await call('POST', '/graphql', { query })).text)) fields.push(name)
    t.same(fields.sort(), listAllowed(GRAPHQL_READS, CRAWL_FIELDS).sort(), action)

    const usable = []
    for (const { name } of await listTools(keys.admin)) {
      const { text } = await app.call('POST', '/mcp', toMessage('tools/call', { name }), { key, headers })
      if (!/This key allows only/.test(text)) usable.push(name)
    }
    t.same(usable.toSorted(), listAllowed(MCP_READS, CRAWL_TOOLS).sort(), action)
    t.same(
      (await listTools(key)).map(({ name }) => name),
      usable,
    )
  }

  const steps: string[] = []
  const paths = [...app.server.api.printRoutes({ commonPrefix: false }).matchAll(/^(.*?)── (\S+)/gm)].map(
    ([, indent, step]) => {
      steps.splice((indent.length - 1) / 4, Infinity, step)
      return steps.join('').replace(/:(\w+)/g, '{$1}')
    },
  )
  t.same(
    paths
      .filter((path) => !(path in openapi.paths) && !/^\/($|docs|picker|assets\/|\w+\.\w+$)/.test(path))
      .sort(),
    ['*', '/graphql', '/mcp'],
    'no route is outside the walk, but the web pages and the preflight',
  )
})
