import t from 'tap'
import { compileTemplate } from '../../../src/extract/compile.ts'
import { pageOf as learnedPage, learnFrom } from '../examples/support.ts'
import { best, MENU, nameOf, pageOf, suggestChecked, times, wordOf } from './support.ts'

const TYPES = ['Single', 'Double', 'Suite', 'Family']

type Rooms = (rooms: (write: (type: string, guests: number, price: string) => string) => string) => string

const ROOMS: Record<string, Rooms> = {
  'a list': (rooms) =>
    `<ul class="rooms">${rooms((type, _, price) => `<li><span class="type">${type}</span> <span class="price">${price}</span></li>`)}</ul>`,
  'blocks among its other values': (rooms) =>
    rooms(
      (type, guests, price) =>
        `<div class="room"><b>${type}</b> <i>${guests} guests</i> <span class="price">${price}</span></div>`,
    ),
  'a table': (rooms) =>
    `<table><tr><th>Room<th>Guests<th>Price${rooms((type, guests, price) => `<tr><td>${type}<td>${guests}<td>${price}`)}</table>`,
  'a table with no header': (rooms) =>
    `<table>${rooms((type, _, price) => `<tr><td>${type}<td>${price}`)}</table>`,
  'terms and their definitions': (rooms) =>
    `<dl>${rooms((type, _, price) => `<dt>${type}<dd>${price}`)}</dl>`,
}

const priceOf = (hotel: number, room: number) => 60 + hotel * 7 + room * 25
const writeRooms = (markup: Rooms, hotel: number, count: number) =>
  markup((write) => times(count, (n) => write(TYPES[n], n + 1, `€${priceOf(hotel, n)}`)))
const address = (n: number) => `<p class="address">${n + 3} ${wordOf(n)} street</p>`

/** For each parent, its name and then the type and the price of each child. */
function readFamilies(template, page) {
  const { records } = compileTemplate(template).read(page)
  const find = ({ values }, form: RegExp) => Object.values(values).find((value) => form.test(String(value)))
  return records
    .filter(({ parentId }) => !parentId)
    .map((hotel) => [
      find(hotel, /house$/),
      ...records
        .filter(({ parentId }) => parentId === hotel.id)
        .flatMap((room) => [find(room, /^[A-Z][a-z]+$/), find(room, /^\d\d+$/)]),
    ])
}

const family = (hotel: number, count: number) => [
  nameOf(hotel),
  ...TYPES.slice(0, count).flatMap((type, n) => [type, priceOf(hotel, n)]),
]

for (const [name, markup] of Object.entries(ROOMS)) {
  const cards = (counts: number[]) =>
    MENU +
    times(
      counts.length,
      (n) =>
        `<article class="hotel"><h2><a href="/h/${n}">${nameOf(n)}</a></h2>${address(n)}${writeRooms(markup, n, counts[n])}</article>`,
    )
  const detail = (n: number, count: number) =>
    `${MENU}<h1>${nameOf(n)}</h1>${address(n)}<p><b>Phone:</b> 555 010${n}</p><h2>Rooms</h2>${writeRooms(markup, n, count)}`

  t.test(`rooms as ${name} in each card are its children`, async (t) => {
    for (const counts of [
      [2, 4, 1, 3, 0, 2],
      [3, 3, 3],
    ]) {
      const { template, group, children } = best(cards(counts))
      t.same(
        readFamilies(template, pageOf(cards(counts))),
        counts.map((count, n) => family(n, count)),
      )
      t.same(Object.keys(group.fields).sort(), ['address', 'title', 'url'])
      t.same(Object.keys(children), [template.extract[1].collection])
    }
  })

  // Outside a card, terms are the page's labels.
  if (!name.startsWith('terms'))
    t.test(`rooms as ${name} on a page about one hotel are its children`, async (t) => {
      for (const pages of [[detail(0, 4)], [detail(0, 3), detail(1, 2), detail(2, 4)]]) {
        const { template, group } = best(pages)
        t.same(readFamilies(template, pageOf(detail(5, 2))), [family(5, 2)])
        t.same(Object.keys(group.fields), ['title', 'address', 'phone'])
      }
    })

  t.test(`rooms as ${name} are learned from records inside an example's`, async (t) => {
    const example = (n: number) => ({
      name: nameOf(n),
      rooms: [0, 1].map((room) => ({ type: TYPES[room], price: priceOf(n, room) })),
    })
    const counts = [2, 4, 1, 3]
    const list = learnFrom([[cards(counts), example(0), example(1)]])
    t.same(
      readFamilies(list.template, learnedPage(cards(counts))),
      counts.map((count, n) => family(n, count)),
    )
    t.match(list.template.extract[1], { collection: 'rooms', parent: 'items' })
    t.match(list.report.fields.at(-1), { field: 'rooms.price', examples: { given: 4, reproduced: 4 } })
    const single = learnFrom([[detail(0, 3), example(0)]])
    t.same(readFamilies(single.template, learnedPage(detail(5, 4))), [family(5, 4)])
  })
}

t.test("a card's labelled values and several prices stay its own fields", async (t) => {
  const pair = (label: string, value: unknown) => `<li><span>${label}</span> <b>${value}</b></li>`
  const card = (n: number) => `<div class="home"><h2><a href="/${n}">${nameOf(n)}</a></h2>${address(n)}
    <ul class="facts">${pair('Beds', n + 1)}${pair('Baths', n + 2)}${n % 2 ? pair('Floors', n) : ''}</ul>
    <ul class="prices">${pair('List price', `$${n + 90}`)}${pair('Our price', `$${n + 80}`)}</ul></div>`
  const { template, records } = best(times(6, card))
  t.equal(template.extract.length, 1)
  t.match(records[1], { beds: 2, baths: 3, ourPrice: 81 })
})

t.test('links to other hotels are no children of a hotel', async (t) => {
  const others = times(
    4,
    (n) => `<li><a href="/h/${n}">${nameOf(n + 1)}</a> <span class="price">€${70 + n}</span></li>`,
  )
  const page = `<h1>${nameOf(0)}</h1>${address(0)}<p><b>Phone:</b> 555 0101</p><ul>${others}</ul>`
  t.same(
    suggestChecked([pageOf(page)]).candidates.filter(({ children }) => children),
    [],
  )
})

t.test('an inner list that cannot be found is left out, with a warning', async (t) => {
  const { template, report } = learnFrom([['<h1>Aurora</h1>', { name: 'Aurora', rooms: [{ type: 'Twin' }] }]])
  t.equal(template.extract.length, 1)
  t.match(report, { notFound: [{ field: 'rooms.type', value: 'Twin' }] })
  t.match(report.warnings.at(-1), /records of rooms/)
})

t.test(
  'a linked name is enough to make a parent, and a header to make rows of two values children',
  async (t) => {
    const rooms = (n: number) => writeRooms(ROOMS['a list'], n, 2 + (n % 3))
    t.equal(
      best(times(4, (n) => `<div class="hotel"><h3><a href="/${n}">${nameOf(n)}</a></h3>${rooms(n)}</div>`))
        .records.length,
      4,
    )
    const sizes = (n: number) =>
      `<table><tr><th>Size<th>Stock${times(2 + (n % 3), (at) => `<tr><td>${'SMLX'[at]}<td>${n + at}`)}</table>`
    const { records, children } = best(
      times(5, (n) => `<div class="item"><h3>${nameOf(n)}</h3><i>A-${n}</i>${sizes(n)}</div>`),
    )
    t.equal(records.length, 5)
    t.same(Object.values(children)[0][1], { size: 'M', stock: 1 })
  },
)

t.test('an array that holds most of a JSON response stays with its items', async (t) => {
  const variantsOf = (n: number) =>
    ['S', 'M', 'L'].map((size, at) => ({ size, sku: `K${n}${size}`, price: n + at }))
  const products = [1, 2, 3].map((n) => ({
    id: n,
    title: nameOf(n),
    handle: `p-${n}`,
    variants: variantsOf(n),
  }))
  const { records, children } = best(pageOf(JSON.stringify({ products }), '/products.json', 'json'))
  t.same(
    records,
    products.map(({ variants: _, ...own }) => own),
  )
  t.same(Object.values(children), [[1, 2, 3].flatMap(variantsOf)])
})
