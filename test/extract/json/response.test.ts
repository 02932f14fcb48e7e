import t from 'tap'
import { decodePage } from '../../../src/document/decode.ts'
import { pageOf, suggestChecked } from '../../induce/suggest/support.ts'
import { readResponse } from '../support/responses.ts'

const items = [
  { id: 1, name: 'Salt }{' },
  { id: 2, name: 'Oil "(1 l)"' },
  { id: 3, name: 'Rice\n' },
]
const array = JSON.stringify(items)
const lines = items.map((item) => JSON.stringify(item))
const TYPES = ['application/json', 'application/javascript', 'text/plain', 'text/html', undefined]

const readIds = (body, type, json = '$[*]') =>
  readResponse({ json, fields: { id: { json: 'id', type: 'integer' } } }, body, type).map(({ id }) => id)

t.test('JSON Lines opens as an array', async (t) => {
  const bodies = [
    lines.join('\n'),
    lines.join('\r'),
    `\ufeff${lines.join('\r\n\r\n')}\r\n`,
    lines.map((line) => `\x1e${line}\n`).join(''),
    items.map((item) => JSON.stringify(item, null, 2)).join(''),
  ]
  for (const type of [...TYPES, 'application/x-ndjson', 'application/jsonl', 'application/json-seq'])
    for (const body of bodies) t.strictSame(readIds(body, type), [1, 2, 3], `${type} ${body.slice(0, 9)}`)
  t.strictSame(readIds(lines.join('\n'), 'text/plain', '$'), [1, 2, 3])
  t.strictSame(readIds(`${lines[0]}\n`, 'application/x-ndjson'), [1])
  t.strictSame(readIds('', 'application/x-ndjson'), [])
})

t.test('NaN is an absent value, and an infinity costs only its own', async (t) => {
  const body = '[{"id": NaN, "a": "NaN"}, {"id": -Infinity, "a": "b"}, {"id": 3, "a": "c"}]'
  const fields = { id: { json: 'id', type: 'integer' }, a: { json: 'a' } }
  t.strictSame(readResponse({ json: '$', fields }, body), [
    { id: null, a: 'NaN' },
    { id: null, a: 'b' },
    { id: 3, a: 'c' },
  ])
})

t.test('JSON is found in its wrapper', async (t) => {
  for (const wrapper of [
    'show(@)',
    '(@);',
    'jQuery17_13 (\n@\n);\n',
    "/**/ typeof show === 'function' && show(@);",
    '/*O_o*/\ngoogle.visualization.Query.setResponse(@);',
    'try{window["show"]("rates", @, 200)}catch(e){}',
    'var rates = @;',
    ")]}',\n@",
    ")]}'\n@",
    'while(1);@',
    'for (;;);@',
    '{}&&@',
  ])
    for (const type of TYPES)
      t.strictSame(readIds(wrapper.replace('@', array), type), [1, 2, 3], `${type} ${wrapper}`)
})

t.test('a response that is cut anywhere in a record or a wrapper fails', async (t) => {
  const bodies = [lines.join('\n'), `show(${array})`, `)]}'\n${array}`]
  for (const body of bodies) {
    for (const type of TYPES) {
      const passed = []
      for (let end = body.indexOf('"') + 1; end < body.length; end++) {
        if (body[end] === '\n' || body[end - 1] === '\n') continue
        try {
          readIds(body.slice(0, end), type)
          passed.push(body.slice(0, end))
        } catch (error) {
          if (error.code !== 'page_failed') throw error
        }
      }
      t.strictSame(passed, [], `${type} ${body.slice(0, 9)}`)
    }
  }
  t.throws(
    () => readIds(`show(${array});\nshow(${array.slice(0, -9)}`, 'text/javascript'),
    /middle of its JSON/,
  )
})

t.test('a broken line fails the response, and is named', async (t) => {
  for (const type of TYPES) {
    t.throws(() => readIds(`${lines[0]}\n{"id": oops}\n${lines[2]}`, type), /line 2, column 8/)
    t.throws(() => readIds(`${lines[0]}\n${lines[1]}\nTimeout`, type), /line 3/)
  }
})

t.test('text and code that only begin like JSON stay text', async (t) => {
  for (const text of ['[1] Salt\n[2] Oil', '{name} rates', '[rates', 'start({"a": 1}); stop()'])
    t.equal(decodePage(Buffer.from(text), 'text/plain').kind, 'text', text)
})

t.test('suggest reads JSON Lines and JSONP', async (t) => {
  for (const body of [lines.join('\n'), `show(${array})`])
    t.equal(suggestChecked([pageOf(body, '/', 'json')]).candidates[0].records.length, 3)
})
