import t from 'tap'
import { seeded } from '../../support/random.ts'
import { best, nameOf, times, wordOf } from '../suggest/support.ts'

const listOf = (count, fields) =>
  best(times(count, (n) => `<div class="inn"><h3><a href="/${n}">${nameOf(n)}</a></h3>${fields(n)}</div>`))

t.test('an optional field is a gap and shifts no column', async (t) => {
  const names = ['street', 'phone', 'owner', 'garden']
  for (let seed = 0; seed < 15; seed++) {
    const random = seeded(seed)
    const rows = Array.from({ length: 12 }, (_, n) =>
      Object.fromEntries(
        names.map((name) => [name, n < 2 || random.chance(0.65) ? `${name} of ${wordOf(n)}` : null]),
      ),
    )
    const { records } = listOf(12, (n) =>
      names.map((name) => (rows[n][name] ? `<span class="${name}">${rows[n][name]}</span>` : '')).join(''),
    )
    t.strictSame(
      records.map(({ title, url, ...rest }) => rest),
      rows,
      `seed ${seed}`,
    )
  }
})

t.test('labels name the values, and are not values themselves', async (t) => {
  const { records } = listOf(
    6,
    (n) => `${n % 2 ? '' : `<b>Rooms:</b> ${n + 10}<br>`}<b>City:</b> ${wordOf(n)}<br>`,
  )
  t.same(
    records.slice(0, 2).map(({ title, url, ...rest }) => rest),
    [
      { rooms: 10, city: 'amber' },
      { rooms: null, city: 'birch' },
    ],
  )
})

t.test('labels within one text split it', async (t) => {
  const { records } = listOf(5, (n) => `<p>Opened: 2001-03-0${n + 1} | Rooms: ${n + 10}</p>`)
  t.match(records[1], { opened: '2001-03-02', rooms: 11 })
})

t.test('a word after a number names that number, not the next', async (t) => {
  const { records } = listOf(
    5,
    (n) => `<div><p><b>${n * 7 + 1}</b> friends</p><p><b>${n * 3 + 40}</b> reviews</p></div>`,
  )
  t.match(records[1], { friends: 8, reviews: 43 })
})

t.test('highlighted words stay within their text', async (t) => {
  const text = (n) =>
    ['An <b>inn</b> by the sea', 'The best <b>inn</b> of any <b>inn</b>', 'No such word at all'][n % 3]
  const { records } = listOf(6, (n) => `<p class="summary">${text(n)} ${n}</p>`)
  t.same(
    records.slice(0, 3).map(({ summary }) => summary),
    ['An inn by the sea 0', 'The best inn of any inn 1', 'No such word at all 2'],
  )
})

t.test('a varying number of like elements is one list field', async (t) => {
  const { records } = listOf(
    6,
    (n) =>
      `<div>Tags: ${times(1 + (n % 3), (k) => `<a class="tag" href="/t/${k}">${wordOf(n + k)}</a> `)}</div>`,
  )
  t.same(records[2].tags, ['cedar', 'delta', 'ember'])
})

t.test('buttons, fixed images and action links give no column', async (t) => {
  const { records } = listOf(
    5,
    (n) => `<img src="/dot.gif"><button>Book</button><a href="/cart?add=${n}">Add to cart</a><i>$${n}</i>`,
  )
  t.same(Object.keys(records[0]), ['title', 'url', 'price'])
})

t.test('a rating that is only a class is read', async (t) => {
  const { records } = listOf(4, (n) => `<p class="rating ${['one', 'two'][n % 2]}"></p><i>$${n}</i>`)
  t.same(
    records.map(({ rating }) => rating),
    ['one', 'two', 'one', 'two'],
  )
})
