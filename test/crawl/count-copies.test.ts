import t from 'tap'
import { countCopies } from '../../src/crawl/keyless/count-copies.ts'
import { range } from '../support/mutable-site.ts'
import { seeded } from '../support/random.ts'

/** Each letter is a row. Gives how often each row that has copies is there. */
function count(pages: Record<string, string | string[]>, { isTwin = true, chain = null } = {}) {
  const rows = Object.entries(pages).map(([key, ids]) => ({ key, chain, ids: [...ids] }))
  return Object.fromEntries([...countCopies(rows, () => isTwin)].map(([id, keys]) => [id, keys.length]))
}

for (const [what, pages, copies, options] of [
  ['numbered pages add up', { '/p/1': 'axy', '/p/2': 'bxy' }, { x: 2, y: 2 }],
  ['so do those of a chain', { '/?after=k': 'axy', '/?after=q': 'bxy' }, { x: 2, y: 2 }, { chain: '/' }],
  ['so do different lists', { '/north': 'axb', '/south': 'cxd', '/south?from=menu': 'cxd' }, { x: 2 }],
  ['a last page that is served again adds nothing', { '/p/1': 'ab', '/p/2': 'cd', '/p/3': 'cd' }, {}],
  ['nor does a numbered sort order', { '/?sort=1': 'abc', '/?sort=2': 'cba' }, {}],
  ['nor a longer page of the same list', { '/?size=2': 'ab', '/?size=4': 'abcd' }, {}],
  ['nor a list of all the categories', { '/north': 'abc', '/south': 'def', '/all': 'adbecf' }, {}],
  ['nor pages that overlap', { '/?start=0': 'abcd', '/?start=2': 'cdef' }, {}],
  ['nor a row that slid', { '/p/1': 'abx', '/p/2': 'xcd' }, {}, { isTwin: false }],
  ['but its twin does', { '/p/1': 'abx', '/p/2': 'xcd' }, { x: 2 }],
]) {
  t.test(what, async (t) => t.same(count(pages, options), copies))
}

t.test('further sort orders of a paged list change no count', async (t) => {
  for (const seed of range(1, 200)) {
    const random = seeded(seed)
    const twins = range(1, random.int(0, 3)).map((n) => `twin${n}`)
    const rows = [...range(1, random.int(8, 40)).map(String), ...twins, ...twins]
    const size = random.int(4, 9)
    const pages = ['new', 'name', 'price'].slice(0, random.int(1, 3)).flatMap((order) => {
      const sorted = random.shuffle(rows)
      return range(1, Math.ceil(rows.length / size)).map((n) => [
        `/?page=${n}&sort=${order}`,
        sorted.slice((n - 1) * size, n * size),
      ])
    })
    t.same(
      count(Object.fromEntries(random.shuffle(pages))),
      Object.fromEntries(twins.map((id) => [id, 2])),
      `seed ${seed}`,
    )
  }
})
