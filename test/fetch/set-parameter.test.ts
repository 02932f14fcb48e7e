import t from 'tap'
import { builtInModels } from '../../src/discover/models.ts'
import { setParameter } from '../../src/fetch/set-parameter.ts'
import { loadTemplate } from '../../src/service/load-template.ts'
import { seeded } from '../support/random.ts'

const url = 'https://api.example/s'
const post = (contentType, body) => ({ url, method: 'POST', contentType, body })
const FORM = 'application/x-www-form-urlencoded'
const JSON_TYPE = 'application/json'
const fromQuery = (request) => new URL(request.url).searchParams.get('c')
const fromForm = ({ body }) => new URLSearchParams(body).get('c')

t.test('any cursor arrives as it was, after any earlier one', async (t) => {
  const random = seeded(17)
  const parts = [...'a1 +&=#?/%"\\<é', '$&', '{c}', '%7Bc%7D']
  const makeCursor = () =>
    Array.from({ length: 5 }, () => parts[Math.floor(random.next() * parts.length)]).join('')
  for (const [request, read] of [
    [{ url: `${url}?c=0&q=1` }, fromQuery],
    [{ url: `${url}?c={c}&q=1` }, fromQuery],
    [{ url: `${url}/%7Bc%7D/x` }, (sent) => decodeURIComponent(sent.url.slice(url.length + 1, -2))],
    [{ ...post(JSON_TYPE, '{}'), url: `${url}?c=` }, fromQuery],
    [post(FORM, 'q=1'), fromForm],
    [post(FORM, 'q=1&c=%7Bc%7D'), fromForm],
    [post(JSON_TYPE, '{"q":1}'), ({ body }) => JSON.parse(body).c],
    [post(JSON_TYPE, '{"v":{"c":null}}'), ({ body }) => JSON.parse(body).v.c],
    [post(JSON_TYPE, '{"v":["{c}"]}'), ({ body }) => JSON.parse(body).v[0]],
    [post(JSON_TYPE, '{"v":{c}}'), ({ body }) => JSON.parse(body).v],
  ]) {
    const first = setParameter(request, 'c', undefined)
    const cursors = Array.from({ length: 50 }, makeCursor)
    t.same(
      cursors.map((cursor) => read(setParameter(first, 'c', cursor))),
      cursors,
    )
  }
})

t.test('a first page is sent with no cursor', async (t) => {
  t.equal(setParameter({ url: `${url}?after={c}&q=1&x={c}` }, 'c', undefined).url, `${url}?q=1`)
  t.equal(setParameter(post(JSON_TYPE, '{"q":1,"after":"{c}"}'), 'c', undefined).body, '{"q":1}')
  t.equal(setParameter(post(JSON_TYPE, '{"after":{c}}'), 'c', undefined).body, '{"after":null}')
  t.equal(setParameter(post('text/xml', '<c>{c}</c>'), 'c', undefined).body, '<c></c>')
})

t.test('a cursor keeps its type in JSON', async (t) => {
  t.equal(setParameter(post(JSON_TYPE, '{"after":"{c}"}'), 'c', [7, 'x']).body, '{"after":[7,"x"]}')
})

t.test('faults in `next` are refused with their place', async (t) => {
  for (const [options, path, message] of [
    [{ next: { sendAs: 'c' } }, 'discover.next', /needs `counter`, or a source/],
    [{ next: { json: '$[', sendAs: 'c' } }, 'discover.next.json', /cannot use/],
    [{ next: { counter: 'p', step: 0 } }, 'discover.next.step', /1/],
    [{ next: { counter: 'p' }, params: { p: [1, 2] } }, 'discover.next.counter', /other values/],
    [{ next: { counter: 'p' }, body: '<a/>' }, 'discover.next.counter', /needs \{p\}/],
  ]) {
    const value = {
      name: 'a',
      discover: { type: 'form', url, ...options },
      extract: [{ collection: 'a', fields: { a: 'h1' } }],
    }
    t.throws(() => loadTemplate({ value }, builtInModels), { issues: [{ path, message }] })
  }
})
