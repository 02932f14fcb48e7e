import t from 'tap'
import { extract, fieldOf, readField, recordsOf } from '../support/read.ts'

const stock = { type: 'integer', list: true }
const asJson = { kind: 'json' }

t.test('a JSON item that is null, empty or absent keeps its position', async (t) => {
  for (const middle of [{ stock: null }, {}, { stock: '' }, { stock: [] }, { stock: 'N/A' }, null]) {
    const text = JSON.stringify({ variants: [{ stock: 1 }, middle, { stock: 3 }] })
    t.strictSame(fieldOf({ json: 'variants[*].stock', ...stock }, text, asJson), [1, null, 3], text)
  }
  t.strictSame(fieldOf({ json: 'stock', ...stock }, '{"stock": [1, null, 3]}', asJson), [1, null, 3])
  const nested = '[{"a": {"n": [1]}, "on": true}, {"on": true}, {"on": false}, {"a": {"n": [3]}, "on": true}]'
  t.strictSame(fieldOf({ json: '$[?@.on == true].a.n[0]', ...stock }, nested, asJson), [1, null, 3])
  t.equal(fieldOf({ json: '$[*].n', type: 'integer' }, '[{"n": null}, {"n": 2}]', asJson), 2)
})

t.test('gaps alone do not end the search through the scripts', async (t) => {
  const markup =
    '<script type=application/json>{"v": [{}]}</script><script>a = {"v": [{}, {"n": 2}]}</script>'
  t.strictSame(fieldOf({ json: 'v[*].n', ...stock }, markup), [null, 2])
})

t.test('an element that gives nothing keeps its position', async (t) => {
  const around = (middle) => `<i data-n=1 data-j='{"n":1}'>1</i>${middle}<i data-n=3 data-j='{"n":3}'>3</i>`
  const ways = [
    [{}, '<i></i>'],
    [{}, '<i>–</i>'],
    [{ attr: 'data-n' }, '<i>2</i>'],
    [{ attr: 'data-j', json: 'n' }, '<i data-j="{}"></i>'],
    [{ regex: '\\d' }, '<i>none</i>'],
    [{ map: { 'Sold out': null } }, '<i>Sold out</i>'],
  ] as const
  for (const [steps, middle] of ways)
    t.strictSame(readField({ css: 'i', ...stock, ...steps }, around(middle)), {
      value: [1, null, 3],
      problems: [],
    })
})

t.test('an unreadable item is null and a problem, and takes no default', async (t) => {
  const { value, problems } = readField({ css: 'i', ...stock, default: 0 }, '<i>1</i><i>many</i><i></i>')
  t.strictSame(value, [1, null, 0])
  t.strictSame(
    problems.map(({ raw }) => raw),
    ['many'],
  )
})

t.test('a list of nothing but gaps is no value, and the next rule is tried', async (t) => {
  t.equal(fieldOf({ css: 'i', ...stock }, '<i></i><i></i>'), null)
  t.strictSame(fieldOf([{ css: 'i', ...stock }, 'b'], '<i></i><b></b><b>2</b>'), [null, 2])
})

t.test('fields made from a list, and ids, see its gaps as they should', async (t) => {
  const fields = {
    texts: { css: 'i', list: true },
    numbers: { from: 'texts', ...stock },
    first: { from: 'texts' },
    joined: { join: '{texts}' },
  }
  t.strictSame(recordsOf({ fields }, '<i></i><i>2</i><i>3</i>'), [
    { texts: [null, '2', '3'], numbers: [null, 2, 3], first: '2', joined: '2, 3' },
  ])
  for (const key of [undefined, ['texts']]) {
    const idFor = (markup) => extract({ each: 'p', key, fields }, markup).records[0].id
    t.equal(idFor('<p><i>2</i><i></i>'), idFor('<p><i>2</i>'))
  }
})
