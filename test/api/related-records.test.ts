import { DatabaseSync } from '@photostructure/sqlite'
import t from 'tap'
import { startApp } from '../support/app.ts'
import { serveInns } from '../support/inns.ts'

const app = await startApp(t)
const site = await serveInns(t)
await app.register(site.template())
await app.crawl('inns')

const get = (path: string) => app.get(`/v1/collections/${path}`)
const names = async (path: string) => (await get(path)).records.map(({ name }) => name)

t.test('a query string filters and sorts by children, and embeds those that pass', async (t) => {
  const query = 'where[rooms][some][price][lt]=300&sort=-rooms.price&distinct=city&include=rooms'
  for (const route of ['search', 'records']) {
    const { records, total } = await get(`inns/${route}?${query}`)
    t.strictSame(
      [total, records.map(({ name, rooms }) => [name, rooms.map(({ price }) => price)])],
      [
        2,
        [
          ['Garden Court', [260, 180]],
          ['Garden Inn', [140.5, 90]],
        ],
      ],
    )
  }
  t.strictSame(await names('inns/records?where[rooms][none][type]=Single'), ['Harbour House'])
  t.strictSame(await names('inns/records?where[rooms][none]='), [])
})

t.test("rooms are counted, measured and shown by their inn's fields", async (t) => {
  const { records, facets, ranges } = await get(
    'rooms/search?near=42.5,2.25,1000&facets=parent.city,parent.stars',
  )
  t.match(records, { length: 1, 0: { price: 120, _distanceM: 0 } })
  t.strictSame([facets['parent.city'], ranges], [{ Oslo: 1 }, { 'parent.stars': { min: 3, max: 3 } }])
  t.match(await get(`rooms/records/${records[0]._id}?include=parent`), { parent: { name: 'Harbour House' } })
})

t.test('`today` is a date, also where a query string has turned its plus into a space', async (t) => {
  t.equal((await get('inns/records?where[_meta][firstSeen][lt]=today+2')).total, 3)
  t.equal((await get('inns/records?where[_meta][firstSeen][lt]=today-1')).total, 0)
})

t.test("an export takes words, and carries a parent's fields", async (t) => {
  const [header, ...rows] = (await get('rooms/export?q=double&sort=price&include=parent'))
    .trim()
    .split('\r\n')
  t.match(header, /^type,price,parent.name,parent.city,parent.stars,parent.licence,parent.place_lat,/)
  t.strictSame(
    rows.map((row) => row.split(',').slice(1, 3).join()),
    ['120,Harbour House', '140.5,Garden Inn', '260,Garden Court'],
  )
  t.match(JSON.parse(await get('inns/export?format=jsonl&q=harbour&include=rooms')), {
    rooms: [{ price: 120 }],
  })
  t.equal(
    (await app.call('GET', '/v1/collections/inns/export?format=docx&q=garden&distinct=city')).status,
    200,
  )
})

t.test('a table has a row for each included child, and one for a record with none', async (t) => {
  const query =
    'inns/export?sort=-rooms.price&include=rooms&where[or][0][rooms][some][price][gt]=200&where[or][1][name]=Harbour House'
  const database = new DatabaseSync(':memory:')
  database.exec(await get(`${query}&format=sql`))
  t.same(database.prepare('select name, "rooms.price" from inns').all().map(Object.values), [
    ['Garden Court', 410],
    ['Garden Court', 260],
    ['Harbour House', null],
  ])
  t.equal((await app.call('GET', `/v1/collections/${query}&format=xlsx`)).status, 200)
})

t.test('GraphQL takes the same, and each list of children its own `where` and `sort`', async (t) => {
  const query = `query ($below: Float) {
    inns(where: {rooms: {some: {type: {eq: "Single"}}}}, sort: "-rooms.price", distinct: "name") {
      records {
        cheap: rooms(where: {price: {lt: $below}}, sort: "price") { price }
        dearest: rooms(sort: "-price", limit: 1) { price }
        first: rooms(limit: 1) { type }
      }
    }
  }`
  // Often enough for it to be compiled.
  for (let run = 0; run < 10; run++) {
    const { inns } = await app.graphql(query, { below: run % 2 ? 300 : 100 })
    t.strictSame(
      inns.records.map((record) =>
        Object.values<object[]>(record).map((rooms) => rooms.flatMap(Object.values)),
      ),
      run % 2
        ? [
            [[180, 260], [410], ['Suite']],
            [[90, 140.5], [140.5], ['Single']],
          ]
        : [
            [[], [410], ['Suite']],
            [[90], [140.5], ['Single']],
          ],
    )
  }
  const { errors } = await app.post('/graphql', {
    query: '{ inns { records { rooms(sort: "cost") { type } } } }',
  })
  t.match(errors, [{ message: /rooms has no field "cost"/ }])
})

t.test('what cannot be answered is refused with its cause', async (t) => {
  const refusals = {
    'collections/inns/search?where[rooms][price]=1': /where.rooms.*takes {"some"/,
    'collections/inns/search?where[beds][some][size]=1': /no child collection "beds"/,
    'collections/inns/search?where[rooms][some][cost]=1': /where.rooms.some.cost.*rooms has no field/,
    'collections/inns/search?sort=rooms.cost': /rooms has no field "cost"/,
    'collections/inns/search?sort=parent.city': /inns has no parent/,
    'collections/rooms/search?sort=parent.city,-parent.city': /twice/,
    'collections/rooms/records?distinct=parent.place': /distinct.*near/,
    'collections/inns/records?include=room': /"room". It has rooms/,
    'collections/inns/records?include=_matches': /not matched/,
    'changes?collection=inns&where[rooms][some][price]=1': /Follow rooms/,
    'changes?collection=rooms&where[parent][rooms][none][price]=1': /Follow rooms/,
    'changes?collection=inns&where[_meta][firstSeen][gte]=today': /`today`/,
  }
  for (const [path, message] of Object.entries(refusals)) {
    const { status, body } = await app.call('GET', `/v1/${path}`)
    t.match([status, body.detail], [400, message], path)
  }
  const webhook = {
    url: site.origin,
    events: ['records.changed'],
    collection: 'inns',
    where: { rooms: { some: {} } },
  }
  t.match(await app.call('POST', '/v1/webhooks', webhook), { status: 400, text: /Follow rooms/ })
})
