import { chunk } from 'es-toolkit'
import t from 'tap'
import { learnFrom } from './support.ts'

const rooms = [
  { name: 'Single', view: 'Court', price: 80 },
  { name: 'Twin', view: 'Garden', price: 95.5 },
  { name: 'Family suite', view: null, price: 210 },
  { name: 'Loft', view: 'River', price: 140 },
]
const others = [
  { name: 'Attic', view: null, price: 61 },
  { name: 'Studio', view: 'Park', price: 1200 },
  { name: 'Cabin', view: 'Lake', price: 75 },
]
const each = (records, write) => records.map(write).join('\n')
const maybe = (value, write) => (value === null ? '' : write(value))

const card = ({ name, view, price }, extra = '') =>
  `<div class="card"><h3><a href="/${name}">${name}</a></h3>${maybe(view, (v) => `<p class="view">${v}</p>`)}<span class="cost">$${price}</span>${extra}</div>`
const PERKS =
  '<ul><li><img src="a.png"><b>Perk</b></li><li><a href="/x">More</a><i>x</i></li><li><table><tr><td>a<td>b</table></ul>'

const layouts = {
  'cards among adverts': (all) =>
    `<div>${each(all, (room) => `${card(room)}<div class="ad"><h3><a href="/ad">Buy a car</a></h3><p>Cheap cars</p></div>`)}</div>`,
  'a featured card apart from the others': ([first, ...rest]) =>
    `<section id="top">${card(first)}</section><main><div class="found">${each(rest, (room) => card(room))}</div></main>`,
  'examples that are much richer than the rest': (all) =>
    `<div>${each(all, (room, at) => card(room, at < 2 ? PERKS : ''))}</div>`,
  'options of a select': (all) =>
    `<select>${each(all, ({ name, view, price }) => `<option data-price="${price}" ${maybe(view, (v) => `data-view="${v}"`)}>${name}</option>`)}</select>`,
  'images without text': (all) =>
    `<div>${each(all, ({ name, view, price }) => `<img alt="${name}" data-price="${price}" ${maybe(view, (v) => `title="${v}"`)}>`)}</div><img alt="Logo">`,
  'words within a sentence': (all) =>
    `<p>We have ${all.map(({ name, view, price }) => `<span data-price="${price}" ${maybe(view, (v) => `title="${v}"`)}>${name}</span>`).join(', ')}.</p>`,
  cards: (all) =>
    `<div class="list">${each(all, ({ name, view, price }) => `<div class="card"><h3>${name}</h3>${maybe(view, (v) => `<p class="view">${v}</p>`)}<p class="cost">$${price}</p></div>`)}</div><div class="card"><h3>Newsletter</h3></div>`,
  'nameless items': (all) =>
    `<ul>${each(all, ({ name, view, price }) => `<li><b>${name}</b> ${maybe(view, (v) => `<i>${v}</i>`)} <span>$${price}</span></li>`)}</ul>`,
  'a table with a plain header': (all) =>
    `<table><tr><td>Room<td>View<td>Price${each(all, ({ name, view, price }) => `<tr><td>${name}<td>${view ?? ''}<td>$${price}`)}</table>`,
  'a grid of divs with a header': (all) =>
    `<div><div class="r"><div>Room</div><div>View</div><div>Price</div></div>${each(all, ({ name, view, price }) => `<div class="r"><div>${name}</div><div>${view ?? ''}</div><div>$${price}</div></div>`)}</div>`,
  'a table read sideways': (all) =>
    `<table>${['name', 'view', 'price'].map((field) => `<tr><th>${field}${each(all, (record) => `<td>${record[field] ?? ''}`)}`).join('')}</table>`,
  'runs of siblings': (all) =>
    `<dl>${each(all, ({ name, view, price }) => `<dt>${name}</dt>${maybe(view, (v) => `<dd>View: ${v}</dd>`)}<dd>Price: $${price}</dd>`)}</dl>`,
  'lines that begin with loose text': (all) =>
    `<p>${each(all, ({ name, view, price }) => `${name} <b>$${price}</b> ${maybe(view, (v) => `<i>${v}</i>`)}<br>`)}</p>`,
  'paragraph breaks between the records': (all) =>
    `Found: ${each(all, ({ name, view, price }) => `<b>${name}</b> [$${price}]${maybe(view, (v) => ` <i>${v}</i>`)}<p>`)}`,
  'a tag that each record leaves open': (all) =>
    each(
      all,
      ({ name, view, price }) => `<ul><b>${name}</b> <u>$${price}</u>${maybe(view, (v) => ` <i>${v}</i>`)}`,
    ),
  'preformatted lines': (all) =>
    `<pre>Rooms\n${each(all, ({ name, view, price }) => `<a href="#">${name}</a>  $${price}${maybe(view, (v) => `  (${v})`)}`)}\n</pre>`,
  'JSON in a script': (all) =>
    `<script type="application/json" id="state">${JSON.stringify({ data: { rooms: all } })}</script>`,
  'a JSON reply': (all) => ({
    url: 'https://inns.example/rooms',
    kind: 'json',
    text: JSON.stringify({ rooms: all }),
  }),
  'an XML reply': (all) => ({
    url: 'https://inns.example/rooms',
    kind: 'xml',
    text: `<Rooms>${each(all, ({ name, view, price }) => `<Room rate="${price}"><Name>${name}</Name>${maybe(view, (v) => `<View>${v}</View>`)}</Room>`)}</Rooms>`,
  }),
  'plain text in columns': (all) => ({
    url: 'https://inns.example/rooms',
    kind: 'text',
    text: `ROOMS\n${each(all, ({ name, view, price }) => `${name.padEnd(16)}${price.toFixed(2).padEnd(10)}${view ?? ''}`)}\n`,
  }),
}

for (const [name, layout] of Object.entries(layouts)) {
  t.test(`two records teach a list, and a missing field is null: ${name}`, async (t) => {
    const { read, group } = learnFrom([[layout(rooms), rooms[0], rooms[1]]])
    t.strictSame(read(layout(rooms)), rooms, JSON.stringify(group))
    t.strictSame(read(layout(others)), others)
  })
}

t.test('examples need not be the first records, nor neighbours', async (t) => {
  const all = [...rooms, ...others]
  const grid = (some) =>
    each(chunk(some, 2), (row) => `<div class="row">${each(row, (room) => card(room))}</div>`)
  for (const layout of [grid, layouts['runs of siblings'], layouts['lines that begin with loose text']]) {
    const { read, group } = learnFrom([[layout(all), all[1], all[5]]])
    t.strictSame(read(layout(all)), all, JSON.stringify(group))
  }
})

t.test(
  'a table is read by its headers, with the next-page link, and a key that is only asked about',
  async (t) => {
    const table = (columns) =>
      `<table><tr>${each(columns, (c) => `<th>${c}`)}${each(rooms, (room) => `<tr>${each(columns, (c) => `<td>${room[c] ?? ''}`)}`)}</table><a rel="next" href="?p=2">More</a>`
    const { read, group, template, questions } = learnFrom([
      [table(['name', 'view', 'price']), rooms[0], rooms[3]],
    ])
    t.match([group.key, questions], [undefined, [{ field: '_key', text: /by its name\?/ }]])
    t.equal(template.discover.next, 'a[rel~="next"]')
    t.strictSame(read(table(['price', 'name', 'view'])), rooms)
  },
)

t.test('a value above the records comes from their heading or from the page', async (t) => {
  const floor = (name, all) =>
    `<h2>${name}</h2><ul>${each(all, (room) => `<li><b>${room.name}</b> $${room.price}</li>`)}</ul>`
  const page = (hotel) => `<h1>${hotel}</h1>${floor('Ground', rooms)}${floor('Upper', others)}`
  const { read } = learnFrom([
    [
      page('Aurora'),
      { hotel: 'Aurora', floor: 'Ground', name: 'Twin' },
      { hotel: 'Aurora', floor: 'Upper', name: 'Cabin' },
    ],
  ])
  const rows = read(page('Swan'))
  t.equal(rows.length, 7)
  t.strictSame(rows.slice(3, 5), [
    { hotel: 'Swan', floor: 'Ground', name: 'Loft' },
    { hotel: 'Swan', floor: 'Upper', name: 'Attic' },
  ])
})

t.test('other links in an item are not records', async (t) => {
  const item = ({ name }) => `<li><a href="/${name}">${name}</a> <a href="/share">Share it</a></li>`
  const { read } = learnFrom([[`<ol>${each(rooms, item)}</ol>`, { name: 'Single' }, { name: 'Twin' }]])
  t.strictSame(
    read(`<ol>${each(others, item)}</ol>`),
    others.map(({ name }) => ({ name })),
  )
})

t.test('numbers in bare cells side by side keep their columns', async (t) => {
  const row = (...cells) => `<div class="rate">${cells.map((text) => `<span>${text}</span>`).join('')}</div>`
  const page =
    row('Dollar', 7.18, 6.98, 7.39) +
    row('Euro', 7.54, 7.33, 7.76) +
    row('Yen', '', 4.53, 4.66) +
    row('Won', 0.46, '', 0.47)
  const { read } = learnFrom([[page, { name: 'Dollar', cash: 6.98 }, { name: 'Euro', cash: 7.33 }]])
  t.strictSame(
    read(page).map(({ cash }) => cash),
    [6.98, 7.33, 4.53, null],
  )
})
