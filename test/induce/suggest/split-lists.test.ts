import t from 'tap'
import { learnFrom } from '../examples/support.ts'
import { best, MENU, nameOf, times } from './support.ts'

const REGIONS = ['Europe', 'Asia', 'Americas']

type Write = (n: number) => string
type Section = (title: string, list: (write: Write) => string, at: number) => string

const item: Write = (n) => `<a href="/inn/${n}">${nameOf(n)}</a> <span class="price">$${40 + n}</span>`
const li: Write = (n) => `<li>${item(n)}</li>`
const card: Write = (n) =>
  `<div class="card"><h3><a href="/inn/${n}">${nameOf(n)}</a></h3><p class="price">$${40 + n}</p></div>`
const row: Write = (n) => `<tr><td>${nameOf(n)}<td>${n + 3}<td>$${40 + n}`
const HEAD = '<tr><th>Inn<th>Beds<th>Price'

const SECTIONS: Record<string, Section> = {
  'lists under headings': (title, list) => `<h2>${title}</h2><ul>${list(li)}</ul>`,
  'cards between headings': (title, list) => `<h2>${title}</h2>${list(card)}`,
  'sections with ids': (title, list) =>
    `<section id="${title}"><h2>${title}</h2><ul>${list(li)}</ul></section>`,
  'sections with classes': (title, list) =>
    `<div class="${title}"><h2 class="${title}-title">${title}</h2><div>${list(card)}</div></div>`,
  'lists with ids': (title, list) => `<h2 id="${title}-top">${title}</h2><ul id="${title}">${list(li)}</ul>`,
  'sections with an introduction': (title, list) =>
    `<section><h2>${title}</h2><p>The best that we have found in ${title}.</p><div>${list(card)}</div></section>`,
  'sections at different depths': (title, list, at) =>
    `${'<div>'.repeat(at)}<h2>${title}</h2><div class="grid">${list(card)}</div>${'</div>'.repeat(at)}`,
  'titles that are no headings': (title, list) =>
    `<div class="group-title">${title}</div><ul>${list(li)}</ul>`,
  'bold titles': (title, list) => `<p><b>${title}</b></p><ul>${list(li)}</ul>`,
  'titles among the items': (title, list, at) =>
    `${at ? '' : '<ul>'}<li class="divider">${title}</li>${list(li)}`,
  'nested lists': (title, list, at) => `${at ? '' : '<ul>'}<li>${title}<ul>${list(li)}</ul></li>`,
  'folded sections': (title, list) => `<details><summary>${title}</summary><ul>${list(li)}</ul></details>`,
  'tables under headings': (title, list) => `<h2>${title}</h2><table>${HEAD}${list(row)}</table>`,
  'tables with captions': (title, list) =>
    `<table id="${title}"><caption>${title}</caption>${HEAD}${list(row)}</table>`,
  'tables in sections': (title, list) =>
    `<section class="${title}"><h3>${title}</h3><div><table>${HEAD}${list(row)}</table></div></section>`,
  'tables with no header': (title, list) => `<h2>${title}</h2><table id="${title}">${list(row)}</table>`,
  'tables of which only the first has a header': (title, list, at) =>
    `<h2>${title}</h2><table>${at ? '' : HEAD}${list(row)}</table>`,
  'tables with headers in another letter case': (title, list, at) =>
    `<h2>${title}</h2><table>${at ? HEAD.toUpperCase() : HEAD}${list(row)}</table>`,
  'tables with their columns in another order': (title, list, at) =>
    `<h2>${title}</h2><table>${at === 1 ? `<tr><th>Price<th>Inn<th>Beds${list((n) => `<tr><td>$${40 + n}<td>${nameOf(n)}<td>${n + 3}`)}` : HEAD + list(row)}</table>`,
  'tables of which one has a further column': (title, list, at) =>
    `<h2>${title}</h2><table>${at === 1 ? `${HEAD}<th>Note${list((n) => `${row(n)}<td>Note ${n}`)}` : HEAD + list(row)}</table>`,
  'tables that begin with their title': (title, list) =>
    `<table><tr><th colspan=3>${title}${HEAD}${list(row)}</table>`,
  'tables whose first header is their title': (title, list) =>
    `<table><tr><th>${title}<th>Beds<th>Price${list(row)}</table>`,
  'title rows in one table': (title, list, at) =>
    `${at ? '' : `<table>${HEAD}`}<tr><td colspan=3>${title}${list(row)}`,
  'titles in the first cell of a row': (title, list, at) =>
    `${at ? '' : `<table>${HEAD}`}<tr><td><b>${title}</b><td><td>${list(row)}`,
  'titles in rows of one cell': (title, list, at) =>
    `${at ? '' : `<table>${HEAD}`}<tr><td>${title}${list(row)}`,
  'bodies of one table': (title, list, at) =>
    `${at ? '' : `<table><thead>${HEAD}`}<tbody><tr><th colspan=3>${title}${list(row)}</tbody>`,
}

/** A page with sections of these sizes, and the name, the price and the title of each of its rows. */
function writePage(section: Section, sizes: number[]) {
  const titles = sizes.flatMap((size, at) => new Array(size).fill(REGIONS[at]))
  const listAt = (at: number) => (write: Write) =>
    times(sizes[at], (n) => write(titles.indexOf(REGIONS[at]) + n))
  const html = times(sizes.length, (at) => section(REGIONS[at], listAt(at), at))
  return {
    html: `${MENU}<main><h1>Our inns</h1>${html}</main>`,
    rows: titles.map((title, n) => [nameOf(n), 40 + n, title]),
  }
}

for (const [name, section] of Object.entries(SECTIONS)) {
  t.test(`${name} give all their rows, each with its title`, async (t) => {
    for (const sizes of [
      [4, 4, 4],
      [1, 8, 2],
    ]) {
      const { html, rows } = writePage(section, sizes)
      const found = best(html).records.map((record, n) =>
        rows[n]?.filter((value) => Object.values(record).includes(value)),
      )
      t.same(found, rows)
    }
  })

  t.test(`${name} are learned whole from two rows`, async (t) => {
    const { html, rows } = writePage(section, [4, 4, 4])
    const example = (n: number) => ({ name: rows[n][0], price: rows[n][1] })
    const ofOneSection = learnFrom([[html, example(0), example(1)]])
    t.same(
      ofOneSection.read(html).map(Object.values),
      rows.map((row) => row.slice(0, 2)),
    )
    const titled = learnFrom([[html, ...[0, 5].map((n) => ({ ...example(n), region: rows[n][2] }))]])
    t.same(titled.read(html).map(Object.values), rows)
  })
}

t.test('like cards that only accompany the list are left out', async (t) => {
  const { records } = best(`<main><h2>Results</h2><div id="results">${times(6, card)}</div>
    <h2>You may also like</h2><div id="more">${times(3, (n) => card(n + 6))}</div></main>`)
  t.equal(records.length, 6)
})

t.test('tables about different things stay apart', async (t) => {
  const staff = `<tr><th>Inn<th>Host<th>Since${times(3, (n) => `<tr><td>${nameOf(n)}<td>Host ${n}<td>${2000 + n}`)}`
  const { records } = best(
    `<h2>Prices</h2><table>${HEAD}${times(6, row)}</table><h2>Hosts</h2><table>${staff}</table>`,
  )
  t.same(Object.keys(records[0]), ['inn', 'beds', 'price'])
  t.equal(records.length, 6)
})

t.test('a title is no part of the record before it, and gives its date to those below', async (t) => {
  const lesson = (n: number) =>
    `<div class="lesson"><span>${n + 10}:00</span> <span class="name">${nameOf(n)}</span> <i>Room ${n}</i></div>`
  for (const tag of ['h3', 'p class="day"']) {
    for (const size of [2, 4]) {
      const day = (at: number) =>
        `<${tag}>Monday 1${at} March 2027</${tag.split(' ')[0]}>${times(size, (n) => lesson(at + n))}`
      const { records } = best(`<h1>Lessons</h1>${times(10, day)}`)
      t.same(
        records.map(({ date }) => date),
        Array.from({ length: size * 10 }, (_, n) => `2027-03-1${Math.floor(n / size)}`),
      )
    }
  }
})
