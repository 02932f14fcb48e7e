import { groupBy, mapKeys, range } from 'es-toolkit'
import t from 'tap'
import { chooseEntityIds } from '../../src/match/entities.ts'
import { chooseRoles } from '../../src/match/fields.ts'
import { IntMap } from '../../src/match/int-map.ts'
import { Linker } from '../../src/match/linker.ts'
import { describeHotel, hotelFields } from '../support/hotels-on-sites.ts'
import { listings, readListing } from '../support/listings.ts'
import { seeded } from '../support/random.ts'

function finish(steps: Generator) {
  for (;;) {
    const { done, value } = steps.next()
    if (done) return value
  }
}

/** Site `s` has the numbers from `1000 * s` on. A field is a string unless `types` says otherwise. */
function link(sites: object[][], types = {}) {
  const names = [...new Set(sites.flat().flatMap(Object.keys))]
  const fields = names.map((name) => ({ name, type: types[name] ?? 'string' }))
  const linker = new Linker(chooseRoles(fields, sites), sites.flat().length)
  for (const [site, records] of sites.entries())
    for (const [index, values] of records.entries()) linker.put(1000 * site + index, `site${site}`, values)
  finish(linker.update())
  return linker
}

const membersOf = (linker, num) => linker.listMembers(num).sort((a, b) => a - b)
const isLinked = (a, b, types?) => link([[a], [b]], types).listMembers(0).length === 2
const hotels = (ids: number[], site: number) => ids.map((id) => describeHotel(id, site))

t.test('one thing is recognised in other spellings, even with nothing to learn from', async (t) => {
  for (const [a, b] of [
    [{ name: 'Hôtel de la Paix' }, { name: 'HOTEL DE LA PAIX' }],
    [
      { name: 'Garden Inn', address: '12 Rose Street' },
      { name: 'The Garden Inn Hotel', address: '12 Rose St.' },
    ],
    [{ name: 'Blue Heron Lodge' }, { title: 'Blue Heron Lodge' }],
    [{ name: 'Метрополь Москва' }, { name: 'Metropol Moskva' }],
    [{ name: '北京王府井' }, { name: 'Beijing Wangfujing' }],
    [{ name: '臺北國際飯店' }, { name: '台北国际饭店' }],
    [{ name: 'Ξενοδοχείο Ακρόπολη' }, { name: 'Xenodocheio Akropoli' }],
    [{ name: 'Khách sạn Hà Nội' }, { name: 'Khach san Hanoi' }],
    [{ name: 'Panasonic Cordless Phone KXTG4321B' }, { name: 'Panasonic KX-TG4321B 5.8 GHz' }],
    [
      { name: 'Chez Marie', phone: '+33 1 42 68 53 00' },
      { name: 'Restaurant Marie', phone: '01.42.68.53.00' },
    ],
    [
      { title: 'Steel kettle', brand: 'Brenta' },
      { title: 'Brenta steel kettle', brand: null },
    ],
  ])
    t.ok(isLinked(a, b), `${JSON.stringify(a)} is ${JSON.stringify(b)}`)
  const near = [
    { name: 'Marina', place: { lat: 59.9101, lng: 10.7501 } },
    { name: 'Marina Bay Rooms', place: { lat: 59.9102, lng: 10.75 } },
  ]
  t.ok(isLinked(near[0], near[1], { place: 'geo' }))
  t.ok(
    isLinked(
      { name: 'Kettle', ean: 4006381333931 },
      { name: 'Brenta kettle 1.7 l', ean: 4006381333931 },
      { ean: 'integer' },
    ),
  )
})

t.test('like things stay apart', async (t) => {
  for (const [a, b, types] of [
    [
      { name: 'Ibis Paris Bastille', city: 'Paris' },
      { name: 'Ibis Paris Montmartre', city: 'Paris' },
    ],
    [
      { name: 'Holiday Inn Express', address: '12 Rose Street', city: 'Leeds' },
      { name: 'Holiday Inn Express', address: '340 Canal Road', city: 'Leeds' },
    ],
    [
      { name: 'Starbucks', place: { lat: 48.85, lng: 2.35 } },
      { name: 'Starbucks', place: { lat: 48.86, lng: 2.35 } },
      { place: 'geo' },
    ],
    [{ name: 'Sony Cyber-shot DSC-T300 camera' }, { name: 'Sony Cyber-shot DSC-T500 camera' }],
    [{ name: 'Apple iPhone 15 Pro 128 GB' }, { name: 'Apple iPhone 15 Pro 256 GB' }],
    [
      { name: 'Steel kettle', ean: '4006381333931' },
      { name: 'Steel kettle', ean: '5012345678900' },
    ],
    [{ name: 'Swan Lake', day: '2027-03-01' }, { name: 'Swan Lake', day: '2027-03-02' }, { day: 'date' }],
    [{ name: 'Blue Heron Lodge' }, { title: 'Blue Lagoon Lodge' }],
    [{ name: null }, { name: null }],
    [{ name: '---' }, { name: '!' }],
  ])
    t.notOk(isLinked(a, b, types), `${JSON.stringify(a)} is not ${JSON.stringify(b)}`)
})

const OTHER_NAMES = {
  name: 'title',
  title: 'name',
  address: 'where',
  city: 'area',
  place: 'position',
  phone: 'contact',
  day: 'date',
  isbn: 'code',
}

/** Site `b` has its own names for the fields. */
function renameFields({ types, records }: ReturnType<typeof readListing>) {
  const rename = (values) => mapKeys(values, (_, name: string) => OTHER_NAMES[name] ?? name)
  return {
    types: { ...types, ...rename(types) },
    records: records.map((record) =>
      record.site === 'b' ? { ...record, values: rename(record.values) } : record,
    ),
  }
}

for (const [kind, { types, records }] of Object.entries(listings).flatMap(([kind, listing]) => [
  [kind, readListing(listing)] as const,
  [`${kind}, with other field names`, renameFields(readListing(listing))] as const,
])) {
  t.test(`a small collection gives exactly the real things: ${kind}`, async (t) => {
    const sites = Object.values(groupBy(records, ({ site }) => site))
    const things = new Map(
      sites.flatMap((own, site) => own.map(({ thing }, at) => [1000 * site + at, thing])),
    )
    const linker = link(
      sites.map((own) => own.map(({ values }) => values)),
      types,
    )
    const nums = [...things.keys()]
    t.same(
      nums.map((num) => membersOf(linker, num)),
      nums.map((num) => nums.filter((other) => things.get(other) === things.get(num))),
    )
  })
}

t.test('fields are taken for one only where no other is as like, and no site has both', async (t) => {
  const sites = [
    [
      { name: 'Night train', from: 'Paris', to: 'Lyon' },
      { name: 'Day train', from: 'Lyon', to: 'Paris' },
    ],
    [
      { title: 'Express', end: 'Paris', start: 'Lyon' },
      { title: 'Local', end: 'Lyon', start: 'Paris' },
    ],
  ]
  const fields = sites
    .flatMap(([first]) => Object.keys(first))
    .map((name) => ({ name, type: 'string' as const }))
  t.same(
    chooseRoles(fields, sites).map(({ name, aliases = [] }) => [name, ...aliases]),
    [['name', 'title'], ['from'], ['to'], ['end'], ['start']],
  )
})

t.test("a town's name in another language does not part a pair", async (t) => {
  const inn = { name: 'Hotel Sacher', address: 'Philharmonikerstrasse 4' }
  t.ok(isLinked({ ...inn, city: 'Wien' }, { ...inn, city: 'Vienna' }))
})

t.test('things that recur are linked by their day, also where no field is rare', async (t) => {
  const airports = ['LHR', 'CDG', 'FRA', 'AMS']
  const flights = (days: number[], site: number) =>
    days.flatMap((day) =>
      range(12).map((id) => ({
        flight: `BA${site ? ' 0' : ''}${100 + id}`,
        from: airports[id % 4],
        to: airports[(id + 1) % 4],
        day: new Date(Date.UTC(2027, 0, day)).toISOString().slice(0, 10),
      })),
    )
  const linker = link([flights(range(0, 80), 0), flights(range(60, 140), 1)], { day: 'date' })
  t.same(
    range(960).map((num) => membersOf(linker, num)),
    range(960).map((num) => (num < 720 ? [num] : [num, 1000 + num - 720])),
  )
})

t.test("a site's own ids neither join records nor part them", async (t) => {
  const linker = link([
    [
      { id: '1', name: 'Garden Inn' },
      { id: '2', name: 'Harbour View' },
    ],
    [
      { id: '2', name: 'The Garden Inn' },
      { id: '1', name: 'Harbour Lights' },
    ],
  ])
  t.same([membersOf(linker, 0), membersOf(linker, 1)], [[0, 1000], [1]])
})

t.test('a contradiction leaves a pair to a person, whose decisions can overrule it', async (t) => {
  const names = range(8).map(
    (id) => `${describeHotel(id, 2).address.split(' ')[0]} kettle KT${4000 + 17 * id}`,
  )
  const linker = link(
    ['silver', 'grey'].map((colour) => names.map((name) => ({ name: `${name} ${colour}` }))),
  )
  t.match(linker.listLinks(7), [{ b: 1007, status: 'unsure' }])
  linker.setDecisions(range(3).map((a) => ({ a, b: 1000 + a, same: true })))
  finish(linker.reconsider())
  finish(linker.update())
  t.same(membersOf(linker, 7), [7, 1007])
})

t.test('three sites that overlap in part give exactly the real hotels', async (t) => {
  const ids = [range(0, 200), range(50, 250), range(100, 300)]
  const linker = link(ids.map(hotels), hotelFields)
  const numsOf = (id) => ids.flatMap((own, site) => (own.includes(id) ? 1000 * site + own.indexOf(id) : []))
  t.same(
    range(300).map((id) => membersOf(linker, numsOf(id)[0])),
    range(300).map(numsOf),
  )
})

t.test('sites that share chains and cities, but no hotel, are not linked', async (t) => {
  const linker = link(
    [hotels(range(0, 400), 0), hotels(range(400, 800), 1), hotels(range(800, 1200), 2)],
    hotelFields,
  )
  t.same(
    [...range(400), ...range(1000, 1400)].filter((num) => linker.listMembers(num).length > 1),
    [],
  )
})

t.test('two equal candidates are left to a person, with the reasons', async (t) => {
  const inn = { name: 'Garden Inn', address: '12 Rose Street' }
  const linker = link([[inn], [inn, inn]])
  t.match(linker.listLinks(0), [
    { status: 'unsure', doubt: 'rival' },
    { status: 'unsure', doubt: 'rival' },
  ])
  t.match(linker.explain(linker.listLinks(0)[0]), [
    { field: 'name', similarity: 1 },
    { field: 'address', similarity: 1 },
  ])
  linker.setDecisions([{ a: 0, b: 1000, same: false }])
  finish(linker.reconsider())
  finish(linker.update())
  t.same(membersOf(linker, 0), [0, 1001], 'ruling out one settles the other')
})

t.test('a chain of links does not join two records that differ', async (t) => {
  const linker = link([
    [{ name: 'Park Hotel', address: '12 Rose Street', phone: '020 7946 0001' }],
    [{ name: 'Park Hotel' }],
    [{ name: 'Park Hotel', address: '340 Canal Road', phone: '0113 496 0777' }],
  ])
  t.notOk(linker.listMembers(0).includes(2000))
  t.ok([0, 1000].flatMap((num) => linker.listLinks(num)).some(({ doubt }) => doubt === 'conflict'))
})

t.test('decisions teach what the records alone cannot', async (t) => {
  const names = range(40).map(
    (id) => describeHotel(id, 2).address.split(' ')[0] + id.toString(36).replace(/\d/g, 'x'),
  )
  const linker = link([
    names.map((name) => ({ name: `${name} blender`, finish: 'matt' })),
    names.map((name, index) => ({ name: `${name} blender`, finish: index % 2 ? 'matt' : 'gloss' })),
  ])
  const countLinked = (nums) => nums.filter((num) => linker.listMembers(num).length > 1).length
  t.equal(countLinked(range(12, 40, 2)), 14)
  linker.setDecisions(range(12).map((a) => ({ a, b: 1000 + a, same: a % 2 === 1 })))
  finish(linker.reconsider())
  finish(linker.update())
  t.equal(countLinked(range(12, 40, 2)), 0, 'other finishes are now other things')
  t.equal(countLinked(range(13, 40, 2)), 14)
})

t.test(
  'after any changes, entities are right and only records near the changes were looked at',
  async (t) => {
    const random = seeded(7)
    const linker = link(
      range(3).map((site) => hotels(range(300), site)),
      hotelFields,
    )
    const shown = new Map(range(3).flatMap((site) => range(300).map((id) => [1000 * site + id, id])))
    for (let step = 0; step < 150; step++) {
      const site = random.int(0, 2)
      const [num, id] = [1000 * site + random.int(0, 320), random.int(0, 340)]
      const isTaken = [...shown].some(
        ([other, otherId]) => otherId === id && Math.floor(other / 1000) === site,
      )
      if (isTaken) {
        shown.delete(num)
        linker.remove(num)
      } else {
        shown.set(num, id)
        linker.put(num, `site${site}`, describeHotel(id, site))
      }
      const touched = finish(linker.update())
      if (touched.length > 20) t.fail(`step ${step} touched ${touched.length} records`)
    }
    const expected = (id) => [...shown.keys()].filter((num) => shown.get(num) === id).sort((a, b) => a - b)
    t.same(
      [...shown.keys()].map((num) => membersOf(linker, num)),
      [...shown.values()].map(expected),
    )
  },
)

t.test('an entity id follows most of its members, or else the one that did not change', async (t) => {
  const member = (num, entity, seq = num) => ({ num, entity, seq })
  t.same(chooseEntityIds([[member(1, 1)], [member(2, 1), member(3, 1)]]), [undefined, 1])
  t.same(chooseEntityIds([[member(1, 1, 9)], [member(2, 1)]]), [undefined, 1])
  t.same(chooseEntityIds([[member(1, 1), member(2, 2), member(3, 2)]]), [2])
})

t.test(
  'the map of integers agrees with a Map, also for keys that are equal in their low 32 bits',
  async (t) => {
    const random = seeded(3)
    const [map, model] = [new IntMap(), new Map()]
    const pickKey = () => random.int(0, 2000) + 2 ** 32 * random.int(0, 2)
    for (let value = -2000; value < 2000; value++) {
      const key = pickKey()
      map.set(key, value)
      model.set(key, value)
    }
    const keys = range(4000).map(pickKey)
    t.same(
      keys.map((key) => map.get(key)),
      keys.map((key) => model.get(key)),
    )
  },
)

t.test('another town does not part a pair where the sites often disagree on towns', async (t) => {
  const inns = (shift: number) =>
    range(30).map((id) => ({
      ...describeHotel(id, 0),
      place: null,
      phone: null,
      city: ['Hanoi', 'Hue', 'Vinh'][(id + (id < 10 ? shift : 0)) % 3],
    }))
  const linker = link([inns(0), inns(1)], hotelFields)
  t.same(
    range(10).map((num) => membersOf(linker, num)),
    range(10).map((num) => [num, 1000 + num]),
  )
})
