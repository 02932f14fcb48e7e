import t from 'tap'
import { extract, fieldOf, readField, recordsOf } from '../support/read.ts'

const json = { kind: 'json' }

t.test('a JSON reply gives a record for each match', async (t) => {
  const text = '\ufeff{"day": "2027-03-04", "rates": [{"code": "USD", "v": 1.085, "tags": ["a", "b"]}]}'
  const fields = {
    code: { json: 'code' },
    rate: { json: '$.v', type: 'number' },
    tags: { json: '@.tags', list: true },
    day: { json: '$.day', scope: 'page', type: 'date' },
  }
  for (const path of ['$.rates[*]', '$.rates', '$.rates[?@.v > 1]']) {
    t.same(recordsOf({ json: path, fields }, text, json), [
      { code: 'USD', rate: 1.085, tags: ['a', 'b'], day: '2027-03-04' },
    ])
  }
})

t.test('keys keep their written order, and can be values', async (t) => {
  const group = { json: '$.*', fields: { key: { json: '~' }, value: { json: '$' } } }
  t.same(
    recordsOf(group, '{"20": "a", "x": "b", "3": "c", "__proto__": "d"}', json).map(
      ({ key, value }) => key + value,
    ),
    ['20a', 'xb', '3c', '__proto__d'],
  )
})

t.test('a long integer is exact as a string, and a problem as an integer', async (t) => {
  const text = '{"id": 9007199254740993}'
  t.equal(fieldOf({ json: 'id' }, text, json), '9007199254740993')
  t.match(readField({ json: 'id', type: 'integer' }, text, json), {
    value: null,
    problems: [{ raw: '9007199254740993' }],
  })
})

t.test('JSON is found in scripts, attributes and JSONP', async (t) => {
  const names = (text, rest = {}, page = {}) =>
    recordsOf({ json: '$.inns[*]', fields: { name: { json: 'name' } }, ...rest }, text, page)
  const data = '{"inns": [{"name": "A } b"}]}'
  const wanted = [{ name: 'A } b' }]
  t.same(names(`<script type="application/json"><!-- ${data} --></script>`), wanted)
  t.same(names(`<script>if (a) { b = [c] }; window.state = ${data}; run()</script>`), wanted)
  t.same(names(`show(${data});`, {}, { kind: 'text' }), wanted)
  t.same(names(data), wanted)
  t.same(
    names(`<script>a = {"inns": [{"name": "x"}]}</script><script id=b>b = ${data}</script>`, {
      within: '#b',
    }),
    wanted,
  )
  t.equal(fieldOf({ css: 'div', attr: 'data-x', json: '$..name' }, `<div data-x='${data}'>`), 'A } b')
})

t.test('every matching script is tried, leniently, and a broken one is a problem', async (t) => {
  const rule = { css: 'script', json: '$.name' }
  t.equal(fieldOf(rule, '<script>{"a": 1}</script><script>{"name": "Old\nInn", /* x */}</script>'), 'Old Inn')
  t.match(readField(rule, '<script>{"name": Inn}</script>'), {
    value: null,
    problems: [{ message: /not valid at line 1/ }],
  })
})

t.test('a reply that is not valid JSON fails with the place', async (t) => {
  const group = { json: '$.*', fields: { a: { json: 'a' } } }
  t.throws(() => extract(group, '{"a": 1,\n "b": [', json), { code: 'page_failed', message: /line 2/ })
  t.throws(() => extract(group, '', json), { code: 'page_failed' })
  t.throws(() => extract(group, '['.repeat(50_000) + ']'.repeat(50_000), json), {
    code: 'page_failed',
    message: /nested/,
  })
})
