import t from 'tap'
import { seeded } from '../support/random.ts'
import { recordsOf } from './support/read.ts'

t.test('a JSON-stat dataset gives each value with its categories', async (t) => {
  const { int, chance } = seeded(3)
  const group = {
    json: '$.observations[*]',
    fields: { at: { json: '$[?@.id].id', list: true }, value: { json: 'value' } },
  }
  for (let round = 0; round < 30; round++) {
    const id = ['a', 'b', 'c'].slice(0, int(1, 3))
    const categories = id.map((name) => Array.from({ length: int(1, 4) }, (_, index) => name + (9 - index)))
    const cells = categories.reduce(
      (heads, list) => heads.flatMap((head) => list.map((one) => [...head, one])),
      [[]],
    )
    const values = cells.map((cell) => (chance(0.2) ? null : cell.join()))
    const writeIndex = (list) =>
      chance(0.5) ? list : Object.fromEntries(list.map((one, at) => [one, at]).reverse())
    const dataset = {
      class: 'dataset',
      id,
      size: categories.map((list) => list.length),
      dimension: Object.fromEntries(
        id.map((name, at) => [name, { category: { index: writeIndex(categories[at]) } }]),
      ),
      value: chance(0.5) ? values : Object.fromEntries([...values.entries()].filter(([, value]) => value)),
    }
    t.same(
      recordsOf(group, JSON.stringify(dataset), { kind: 'json' }),
      values.filter(Boolean).map((value) => ({ at: value.split(','), value })),
    )
  }
  const cut = {
    class: 'dataset',
    id: ['a'],
    size: [2],
    dimension: { a: { category: { index: ['x', 'y'] } } },
    value: [1],
  }
  t.throws(
    () => recordsOf(group, JSON.stringify(cut), { kind: 'json' }),
    /has 1 values, but its dimensions give 2/,
  )
})

t.test('a parallel array that is too short gives null, and `[~]` in quotes is a name', async (t) => {
  const fields = { rate: { json: '$' }, day: { json: '^.days[~].iso' }, odd: { json: "^['[~]']" } }
  const page = JSON.stringify({ rates: ['a', 'b'], days: [{ iso: 'first' }], '[~]': 'x' })
  t.same(recordsOf({ json: '$.rates[*]', fields }, page, { kind: 'json' }), [
    { rate: 'a', day: 'first', odd: 'x' },
    { rate: 'b', day: null, odd: 'x' },
  ])
})

t.test('XML in a string is unwrapped in a SOAP response, and nowhere else', async (t) => {
  const result =
    '<Result>&lt;Rates&gt;&lt;Rate&gt;1&lt;/Rate&gt;&lt;/Rates&gt;</Result><Note>a &lt;b&gt; c</Note>'
  const group = { fields: { rate: 'Rate', note: 'Note' } }
  const envelope = `<s:Envelope xmlns:s="http://schemas.xmlsoap.org/soap/envelope/"><s:Body>${result}</s:Body></s:Envelope>`
  t.same(recordsOf(group, envelope, { kind: 'xml' }), [{ rate: '1', note: 'a <b> c' }])
  t.same(recordsOf(group, `<Envelope>${result}</Envelope>`, { kind: 'xml' }), [
    { rate: null, note: 'a <b> c' },
  ])
})

t.test('`averageWith` takes the mean in decimal, and needs both numbers', async (t) => {
  const fields = {
    rate: { css: 'b', type: 'number', averageWith: 'sell' },
    sell: { css: 'i', type: 'number' },
    code: 'u',
  }
  t.same(recordsOf({ each: 'p', fields }, '<p><u>A</u> <b>0.1</b> <i>0.2</i><p><u>B</u> <b>0.1</b>'), [
    { rate: 0.15, sell: 0.2, code: 'A' },
    { rate: null, sell: null, code: 'B' },
  ])
})
