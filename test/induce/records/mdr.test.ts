import t from 'tap'
import { best, MENU, nameOf, pageOf, recordsOf, times, wordOf } from '../suggest/support.ts'

const link = (n) => `<a href="/inn/${n}">${nameOf(n)}</a>`
const titlesOf = (records) => records.map(({ title }) => title)
const names = (count) => Array.from({ length: count }, (_, n) => nameOf(n))

t.test('cards in the rows of a grid are one list, selected by their own class', async (t) => {
  const card = (n) =>
    `<div class="col-4"><article class="inn css-1x9f3k"><h3>${link(n)}</h3><span class="price">$${n + 10}.50</span></article></div>`
  const grid = (from) =>
    times(3, (row) => `<div class="row">${times(3, (n) => card(from + row * 3 + n))}</div>`)
  const { kind, group, records, template } = best(MENU + grid(0))
  t.equal(kind, 'list')
  t.equal(group.each, 'article.inn')
  t.same(records[4], { title: nameOf(4), url: 'https://www.acme.example/inn/4', price: 14.5 })
  t.same(group.key, ['url'])
  t.equal(recordsOf(template, pageOf(grid(20)))[8].price, 38.5)
})

t.test('a record may span several rows', async (t) => {
  const rows = times(
    6,
    (n) =>
      `<tr><td>${link(n)}</td></tr><tr><td><i>${wordOf(n)} lane</i></td><td>$${n + 5}</td></tr><tr><td></td></tr>`,
  )
  const { records, group } = best(`<table>${rows}</table>`)
  t.ok(group.until)
  t.same(titlesOf(records), names(6))
  t.same(
    records.map(({ price }) => price),
    [5, 6, 7, 8, 9, 10],
  )
})

t.test('a record may begin with loose text', async (t) => {
  const { records } = best(times(5, (n) => `${n + 1}. ${link(n)} - <i>${wordOf(n)}</i><br>`))
  t.same(
    records.map(({ position }) => position),
    [1, 2, 3, 4, 5],
  )
  t.same(titlesOf(records), names(5))
})

t.test('records may lie in the columns of a grid', async (t) => {
  const band = (from) =>
    [(n) => `<img src="/${n}.jpg">`, link, (n) => `$${n + 10}.00`]
      .map((cell) => `<tr>${times(3, (n) => `<td>${cell(from + n)}</td>`)}</tr>`)
      .join('')
  const { records, group } = best(`<table>${band(0)}${band(3)}</table>`)
  t.equal(group.stack, 3)
  t.match(records[4], { image: 'https://www.acme.example/4.jpg', title: nameOf(4), price: 14 })
})

t.test('records that lack an optional part stay in the list', async (t) => {
  const item = (n) =>
    `<li class="item"><h3>${link(n)}</h3>${n % 3 ? `<p>A fine place, number ${n}, to stay at</p>` : ''}<b>$${n}</b></li>`
  t.same(titlesOf(best(`<ul>${times(12, item)}</ul>`).records), names(12))
})

t.test('records whose closing tag is missing are read one by one', async (t) => {
  const { records } = best(
    times(6, (n) => `<div class="hit"><h3>${link(n)}</h3><p>About ${wordOf(n)} and more</p>`),
  )
  t.same(titlesOf(records), names(6))
  t.equal(Object.values(records[1]).at(-1), 'About birch and more')
})

t.test('a row of page links among the records is left out', async (t) => {
  const rows = times(
    8,
    (n) => `<tr><td>${link(n)}<br>A good place on ${wordOf(n)} lane, near the station</td></tr>`,
  )
  const { records, template } = best(
    `<table>${rows}<tr><td><b>1</b> <a href="?p=2">2</a> <a href="?p=2">Next</a></td></tr></table>`,
  )
  t.same(titlesOf(records), names(8))
  t.equal(template.discover.next, 'a:contains("Next")')
})

t.test('records under dated headings take the date of theirs', async (t) => {
  const day = (d) =>
    `<h2>March ${d + 3}, 2027</h2><ul>${times(d + 1, (n) => `<li>${link(d * 3 + n)} - No. ${d}-${n}</li>`)}</ul>`
  t.same(
    best(times(3, day)).records.map(({ date }) => date.slice(-2)),
    ['03', '04', '04', '05', '05', '05'],
  )
})

t.test('a list that all pages share loses to the one that changes', async (t) => {
  const item = (n) => `<li>${link(n)} <span>${n} rooms in ${wordOf(n)}</span></li>`
  const page = (from) =>
    `<ul id="popular">${times(9, (n) => item(n + 50))}</ul><ul id="found">${times(4, (n) => item(from + n))}</ul>`
  t.same(titlesOf(best([page(0), page(4)]).records), names(4))
})

t.test('long reviews are a list, not an article', async (t) => {
  const review = (n) =>
    `<div class="review">${link(n)}<p>${`We liked the ${wordOf(n)} room very much. `.repeat(30)}</p></div>`
  t.match(best(times(5, review)), { kind: 'list', records: { length: 5 } })
})
