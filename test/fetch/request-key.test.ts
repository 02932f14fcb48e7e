import t from 'tap'
import { requestKey } from '../../src/fetch/request-key.ts'
import { seeded } from '../support/random.ts'

const keyOf = (path, more = {}) => requestKey({ url: `http://site.example${path}`, ...more })
const token = '9f86d081884c7d659a2feaa0c55ad015'

t.test('spellings of one request share a key', async (t) => {
  for (const [first, second] of [
    ['/f?to=OSL&from=AMS', '/f?from=AMS&to=OSL#top'],
    ['/%7eanna/caf%c3%a9?', '/~anna/caf%C3%A9'],
    ['/s?q=a+b&', '/s?q=a%20b'],
    ['/list;jsessionid=AB12?p=2', '/list?p=2&PHPSESSID=1'],
    [`/topic?t=5&sid=${token}`, '/topic?t=5'],
    ['/(S(lit3py55t21z5v55vlm25s55))/a.aspx', '/a.aspx'],
  ]) {
    t.equal(keyOf(first), keyOf(second))
  }
})

t.test('requests that may differ keep apart', async (t) => {
  const paths = `/a /a/ /A /a/b /a%2Fb /a?x /a?x= /a?x=1&x=2 /a?x=2&x=1 /a?x=1%26x=2 /a?x=%2B /a?x=+
    /a?sid=1 /a?sid=2 /a?session=2026-27 /a?id=${token} /a;v=1 /a#/b /a#!/c`.split(/\s+/)
  const keys = paths.map((path) => keyOf(path))
  keys.push(...['', 'x=1', 'x=2'].map((body) => keyOf('/a', { method: 'POST', body })))
  keys.push(keyOf(`/a?sid=${token}`, { params: { sid: token } }))
  t.equal(new Set(keys).size, keys.length)
})

t.test('the order of distinct names never matters, and a key is its own key', async (t) => {
  const { int, pick, shuffle } = seeded(1)
  for (let round = 0; round < 200; round++) {
    const value = () =>
      Array.from({ length: int(0, 3) }, () => pick(['a', '%2f', '%41', '+', '=', '?', '%25'])).join('')
    const pairs = ['a', 'a1', 'B', 'b-'].slice(int(0, 3)).map((name) => `${name}=${value()}`)
    const key = keyOf(`/?${pairs.join('&')}`)
    t.same([keyOf(`/?${shuffle(pairs).join('&')}`), requestKey({ url: key })], [key, key])
  }
})
