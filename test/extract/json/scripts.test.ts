import { createRequire } from 'node:module'
import t from 'tap'
import { seeded } from '../../support/random.ts'
import { extract, fieldOf, readField, recordsOf } from '../support/read.ts'

const script = (code: string, attributes = '') => `<script ${attributes}>${code}</script>`
const hotels = (json = '$..hotels[*]', rest = {}) => ({
  json,
  fields: { name: { json: 'name' }, price: { json: 'price', type: 'number' } },
  ...rest,
})
const A = { name: 'Café "A"', price: 12.5 }
const B = { name: 'B', price: null }
const asText = JSON.stringify({ hotels: [A, B] })

/** The data at a path, as a record's JSON text. */
function dataOf(page: string, json = '$') {
  const group = { json, fields: { text: { regex: '^.*$' } } }
  return recordsOf(group, page).map(({ text }) => JSON.parse(text))
}

t.test('a page whose scripts lack the keys of the path is not parsed as JavaScript', async (t) => {
  const { cache, resolve } = createRequire(import.meta.url)
  const isLoaded = () => resolve('acorn') in cache
  delete cache[resolve('acorn')]
  const page = script('var a = { price: 1 }; show("hotels")') + script('state = {"x": {"hotels": []}}')
  t.same(recordsOf(hotels('$.hotels'), page), [])
  t.notOk(isLoaded())
  t.equal(fieldOf({ json: 'price' }, page), '1')
  t.ok(isLoaded())
})

t.test('object literals and JSON.parse are read wherever they stand', async (t) => {
  const literal = `{ hotels: [{ name: 'Caf\\xe9 "A"', price: 1.25e1, }, /* } */ { 'name': \`B\`, price: undefined }] }`
  for (const code of [
    `window.state = ${literal}`,
    `if (/}'/.test(a)) $(function () { init(1, ${literal}) })`,
    `new Vue({ el: '#app', data() { return ${literal} } })`,
    `import a from './a.js'; export default Object.freeze(${literal})`,
    `<!--\nvar a = ${literal}\n//-->`,
    `a = ${asText.replace('null', 'undefined')}`,
    `a = JSON.parse(${JSON.stringify(asText)})`,
    `a = JSON.parse('${asText.replaceAll('\\', '\\\\')}')`,
    `a = JSON.parse('${asText.replaceAll('\\', '\\\\').replaceAll('"', '\\u0022')}')`,
    `a = JSON.parse(decodeURIComponent("${encodeURIComponent(asText)}"))`,
    `a = JSON.parse(atob("${btoa(asText)}"))`,
    `a = { hotels: JSON.parse('[' + ${JSON.stringify(JSON.stringify(A))} + ',{"name":"B"}]') }`,
  ]) {
    t.same(recordsOf(hotels('$.hotels'), script('not valid (hotels:') + script(code)), [A, B], code)
  }
  t.same(recordsOf(hotels(), `var data = ${literal};`, { kind: 'text' }), [A, B])
  t.equal(fieldOf({ css: 'p', attr: 'x-data', json: 'a.b' }, `<p x-data="{ a: { b: 'c' } }">`), 'c')
})

t.test('values are those that JavaScript would give', async (t) => {
  const code = `{ n: [-.5, 0x10, +1, !0, !1, void 0, NaN, , 1_000], long: 9007199254740993, big: 12n, 2: 'x' + 1,
    day: new Date(86400000), set: new Set([1]), map: new Map([['k', 1]]), ...{ more: 1 }, ['__proto__']: 1 }`
  t.equal(
    JSON.stringify(dataOf(script(`a = { all: ${code} }`), '$.all')),
    '[{"2":"x1","n":[-0.5,16,1,true,false,null,null,null,1000],"long":"9007199254740993","big":"12",' +
      '"day":"1970-01-02T00:00:00.000Z","set":[1],"map":{"k":1},"more":1,"__proto__":1}]',
  )
  t.same(fieldOf({ json: '$.*~', list: true }, script('a = { 20: 1, x: 1, 3: 1 }')), ['20', 'x', '3'])
})

t.test('any JSON reads the same when it is written as JavaScript', async (t) => {
  const random = seeded(1)
  const text = () =>
    Array.from({ length: random.int(0, 4) }, () => random.pick([...'a"\'\\{}[]:,$é😀'])).join('')
  const some = (make) => Array.from({ length: random.int(0, 3) }, make)
  const value = (depth) =>
    random.pick([
      text,
      () => random.int(-99, 99) / 4,
      () => random.pick([true, false, null]),
      () => (depth > 0 ? some(() => value(depth - 1)) : []),
      () => (depth > 0 ? Object.fromEntries(some(() => [`k${text()}`, value(depth - 1)])) : {}),
    ])()
  const rounds = Array.from({ length: 300 }, () => ({ data: { inner: value(4) } }))
  const json = rounds.map((round) => JSON.stringify(round))
  for (const write of [
    (text) => `a = { data: ${text.slice('{"data":'.length)}`,
    (text) => `a = JSON.parse(${JSON.stringify(text)})`,
  ]) {
    const read = json.map((text) => ({ data: dataOf(script(write(text)), '$.data')[0] }))
    t.same(read, rounds)
  }
})

t.test('code is never run, and a value that only code can give is null and a problem', async (t) => {
  const page = script(
    `a = { hotels: [{ name: 'A', price: (globalThis.wasRun = 1) }, { name: 'B', price: 2 * 3 }] }`,
  )
  const { records, problems } = extract(hotels(), page)
  t.same(
    records.map(({ values }) => values.price),
    [null, null],
  )
  t.match(problems, [
    { message: /"price" has no value .* but the code `globalThis.wasRun = 1`/ },
    { message: /`2 \* 3`/ },
  ])
  t.notOk('wasRun' in globalThis)
  t.match(extract(hotels(), script(`a = { hotels: [{ name: 'A' }, ...more] }`)).problems, [
    { message: /\.\.\.more/ },
  ])
  t.same(fieldOf({ json: 'tags', list: true }, script(`a = { tags: ['x', y] }`)), ['x', null])
  t.same(readField({ json: 'price' }, script('send({ price: item.price }); item = { price: 5 }')), {
    value: '5',
    problems: [],
  })
})

t.test('JSON literals come before other JavaScript, but scraps of it do not', async (t) => {
  const name = (code: string) => fieldOf({ json: 'name' }, script(code))
  t.equal(name(`a = { name: 'config' }; b = {"name": "data"}`), 'data')
  t.equal(name(`a = { name: 'outer', b: {"name": "inner"} }`), 'outer')
  t.equal(name(`a = { b: {"name": "inner"} }`), 'inner')
  t.equal(name(`a = JSON.parse('{"b":{"name":"inner"},"name":"outer"}')`), 'outer')
  const pushes = script(`all.push({"name": "A"}); all.push({"name": "B", "x": undefined})`)
  t.same(fieldOf({ json: 'name', list: true }, pushes), ['A', 'B'])
})

t.test('a script response that is cut short fails', async (t) => {
  t.throws(() => extract(hotels(), `a = { hotels: [{ name: 'A' }, { na`, { kind: 'text' }), {
    code: 'page_failed',
  })
})

t.test("Nuxt 2's payload is read with its shared values", async (t) => {
  const page =
    script(`window.__NUXT__=(function(a,b,c,d,e,f){c.name=a;c.price=12.5;c.list=d;d[0]=c;d[1]={name:"B",price:b};
    e.add(a).add(1);f.set("k",a);return {data:[{hotels:d,tags:e,byKey:f,other:{"name":"x"}}]}}(${JSON.stringify(A.name)},null,{},Array(2),new Set,new Map));`)
  t.same(recordsOf(hotels('$.data[0].hotels'), page), [A, B])
  t.same(dataOf(page, '$.data[0]')[0], {
    hotels: [{ ...A, list: null }, B],
    tags: [A.name, 1],
    byKey: { k: A.name },
    other: { name: 'x' },
  })
})

const nuxt = (table: unknown[]) => script(JSON.stringify(table), 'type="application/json" id="__NUXT_DATA__"')

t.test("Nuxt 3's payload is read as the data that it stands for", async (t) => {
  // biome-ignore format: one line for each part
  const page = nuxt([
    ['ShallowReactive', 1], { data: 2, state: 9 }, ['Reactive', 3], { hotels: 4 }, [5, 8],
    { name: 6, price: 7 }, A.name, 12.5, { name: 10, price: -1 },
    { day: 11, ids: 12, map: 13, off: 14, bare: 16, self: 9 }, 'B', ['Date', '2027-03-04T00:00:00.000Z'],
    ['Set', 7, 17], ['Map', 10, 7], ['EmptyRef', 15], 'false', ['null', 'k', 10], ['BigInt', '9007199254740993'],
  ])
  t.same(recordsOf(hotels('$.data.hotels'), page), [A, B])
  t.equal(fieldOf({ json: '$..price' }, page), '12.5')
  t.same(dataOf(page, '$.state'), [
    {
      day: '2027-03-04T00:00:00.000Z',
      ids: [12.5, '9007199254740993'],
      map: { B: 12.5 },
      off: false,
      bare: { k: 'B' },
      self: null,
    },
  ])
})

t.test('references that expand without end fail the page', async (t) => {
  const doubling = Array.from({ length: 40 }, (_, at) => [at + 1, at + 1])
  t.throws(() => extract(hotels(), nuxt(doubling)), { code: 'page_failed', message: /expands to more than/ })
})

function flight(stream: string, pieceLength: number) {
  const pieces = stream.match(new RegExp(`.{1,${pieceLength}}`, 'gs'))
  const pushes = pieces.map((piece) => script(`self.__next_f.push([1,${JSON.stringify(piece)}])`))
  return script('(self.__next_f=self.__next_f||[]).push([0]);self.__next_f.push([2,null])') + pushes.join('')
}

const STREAM = `:HL["/a.css","style"]
1:I[123,["static/a.js"],"default"]
0:{"f":["$","$L1",null,{"children":"$L2"}]}
a:T8,é😀\n$2:["$","$L1",null,{"city":{"name":"Rome"},"hotels":["$3",{"name":"B","price":"$undefined"}],"more":"$4"}]
3:${JSON.stringify(A)}
4:{"text":"$a","cost":"$$5","day":"$D2027-03-04T00:00:00.000Z","id":"$n12","city":"$2:props:city","map":"$Q5","later":"$@6"}
5:[["k","$$"]]
6:7
`

t.test("Next.js's flight stream is read across its scripts, with its references", async (t) => {
  for (const pieceLength of [1, 7, 1000]) {
    const page = flight(STREAM, pieceLength)
    t.same(recordsOf(hotels(), page), [A, B])
    t.same(dataOf(page, '$..more'), [
      {
        text: 'é😀 $'.replace(' ', '\n'),
        cost: '$5',
        day: '2027-03-04T00:00:00.000Z',
        id: '12',
        city: { name: 'Rome' },
        map: { k: '$' },
        later: 7,
      },
    ])
  }
  const binary = script(
    `self.__next_f.push([3,"${Buffer.from(`1:o2,\n\n0:${asText}\n`).toString('base64')}"])`,
  )
  t.same(recordsOf(hotels(), binary), [A, B])
})

t.test('a flight stream with a part missing is a problem', async (t) => {
  const cut = extract(hotels(), flight(STREAM.slice(0, STREAM.indexOf('12.5')), 50))
  t.match(cut, { records: { length: 0 }, problems: [{ message: /Next.js data cannot be read/ }] })
  const short = extract(hotels(), flight(STREAM.slice(0, STREAM.indexOf('\n3:')), 50))
  t.match(short.problems, [{ message: /does not include/ }])
})

const CITIES = `{ country: 'IT', cities: { rome: { hotels: [
  { name: 'A', rooms: [{ type: 'single' }, { type: 'double' }] }, { name: 'B', rooms: [{ type: 'suite' }] }] } } }`

t.test("a child group reads its JSON record's own arrays", async (t) => {
  for (const json of ['rooms', '$.rooms[*]']) {
    const groups = [
      { collection: 'hotels', json: '$..hotels[*]', key: ['name'], fields: { name: { json: 'name' } } },
      {
        collection: 'rooms',
        parent: 'hotels',
        json,
        fields: { type: { json: 'type' }, of: { json: '^.name' } },
      },
    ]
    const [a, b, ...rooms] = extract(groups, script(`a = ${CITIES}`)).records
    t.same(
      rooms.map(({ parentId, values }) => [parentId, values.type, values.of]),
      [
        [a.id, 'single', 'A'],
        [a.id, 'double', 'A'],
        [b.id, 'suite', 'B'],
      ],
    )
  }
})

t.test('each ^ steps out to an enclosing object', async (t) => {
  const fields = {
    hotel: { json: '^.name' },
    siblings: { json: '^.rooms[*].type', list: true },
    city: { json: '^^~' },
    country: { json: '$^^^^.country' },
    beyond: { json: '^^^^^.country' },
  }
  t.same(recordsOf({ json: '$..rooms[*]', limit: 1, fields }, script(`a = ${CITIES}`)), [
    { hotel: 'A', siblings: ['single', 'double'], city: 'rome', country: 'IT', beyond: null },
  ])
})
