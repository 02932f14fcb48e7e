import t from 'tap'
import { best, nameOf, times, wordOf } from './support.ts'

const link = (n: number) => `<a href="/inn/${n}">${nameOf(n)}</a>`
const about = (n: number) =>
  `A quiet place by the ${wordOf(n)}, with rooms over the ${wordOf(n + 2)} and a garden.`
const result = (n: number) =>
  `<p><b>${link(n)}</b><br><span>${about(n)}</span><br><cite>inns.example/${n}</cite></p>`
const listTitles = (html: string) => best(html).records.map(({ title }) => title)
const names = (count: number) => Array.from({ length: count }, (_, n) => nameOf(n))

t.test('an indented record belongs to its list', async (t) => {
  const html = times(7, (n) => (n === 2 ? `<blockquote>${result(n)}</blockquote>` : result(n)))
  t.same(listTitles(`<div>${html}</div>`), names(7))
})

t.test('a first record that lacks most values is kept', async (t) => {
  const full = (n: number) =>
    `<li>${link(n)} <i>${n + 2} rooms</i><div><p>${about(n)}</p><small><b>${wordOf(n)}</b> <u>${n}</u></small></div></li>`
  t.same(listTitles(`<ul><li>${link(0)} <i>2 rooms</i></li>${times(6, (n) => full(n + 1))}</ul>`), names(7))
})

t.test('the first few records may be shown more fully than the rest', async (t) => {
  const full = (n: number) =>
    `<li><img src="/${n}.jpg"><div><h3>${link(n)}</h3><p>${about(n)}</p><p><s>$${n + 90}</s> <b>$${n + 70}</b></p></div></li>`
  const brief = (n: number) =>
    `<li><span><b>${link(n)}</b></span> <i>${wordOf(n)} quarter, near the station</i></li>`
  t.equal(best(`<ul>${times(11, (n) => (n < 3 ? full(n) : brief(n)))}</ul>`).records.length, 11)
})

t.test('a link back is no record', async (t) => {
  const html = times(8, (n) => `<p>${link(n)}, filed in ${2000 + n}</p>`)
  t.same(listTitles(`<div><p><a href="/">Back to all the opinions</a></p>${html}</div>`), names(8))
})

t.test("adverts with headers over their prices alone do not outrank the page's list", async (t) => {
  const adverts = times(6, (n) => `<tr><td>${nameOf(n + 7)}. ${about(n)}<td>$${n + 20}<td>$${n + 2}`)
  const html = `<div>${times(7, result)}</div><table><tr><th><th>Price<th>Save${adverts}</table>`
  t.same(listTitles(html), names(7))
})

for (const [name, hasArea] of Object.entries({ all: () => true, some: (n: number) => n % 3 !== 1 }))
  t.test(`the terms of a definition list name its values, where ${name} records have each`, async (t) => {
    const area = (n: number) => (hasArea(n) ? `<dt>Area</dt><dd>${40 + n}</dd>` : '')
    const flat = (n: number) =>
      `<div class="flat"><h2>${nameOf(n)}</h2><dl><dt>Rent</dt><dd>${700 + n}</dd>${area(n)}<dt>Floor</dt><dd>${n}</dd></dl></div>`
    t.same(
      best(times(9, flat)).records,
      Array.from({ length: 9 }, (_, n) => ({
        title: nameOf(n),
        rent: 700 + n,
        area: hasArea(n) ? 40 + n : null,
        floor: n,
      })),
    )
  })

t.test('a record begins at its heading when one page repeats the records of another', async (t) => {
  const entry = (n: number) =>
    `<h4>${nameOf(n)}</h4><dl><dt>Day</dt><dd>2027-03-${10 + (n % 19)}</dd><dt>Seats</dt><dd>${100 + n * 7}</dd></dl>`
  const { records } = best([`<div>${times(10, entry)}</div>`, `<div>${times(60, entry)}</div>`])
  t.match(records[0], { title: nameOf(0), seats: 100 })
})
