import t from 'tap'
import { compileTemplate } from '../../../src/extract/compile.ts'
import { repair } from '../../../src/induce/repair/repair.ts'
import { pageOf, rowsOf } from '../examples/support.ts'

const hotels = ['Aurora', 'Bellevue', 'Castle Inn', 'Dune House', 'Elm Lodge', 'Fjord View'].map(
  (name, index) => ({
    name,
    city: ['Oslo', 'Riga', 'Bern', 'Graz', 'Turin', 'Porto'][index],
    price: 60 + index * 47,
  }),
)
const dearer = hotels.map((hotel, index) => ({ ...hotel, price: hotel.price + 3 + index }))
const each = (records, write) => records.map(write).join('')

const templateOf = (group, discover = {}) => ({
  name: 'inns',
  locale: 'en',
  discover: { type: 'links', start: ['https://inns.example/'], ...discover },
  extract: [group].flat().map((own) => ({ collection: 'hotels', ...own })),
})
const fields = {
  name: 'h1.name',
  city: { css: '.city', facet: true },
  price: { css: '.price', type: 'number' },
}
const detail = templateOf({ key: ['name'], fields })
const oldPage = ({ name, city, price }) =>
  `<h1 class="name">${name}</h1><p class="city">${city}</p><p class="price">$${price}</p>`

/** Stores what the template reads from the old pages, then repairs it on the new ones. */
function repairOn(template, before, after, details = undefined) {
  const extractor = compileTemplate(template)
  const pages = after.map((body, index) => ({
    page: pageOf(body, `${index}`),
    records: extractor.read(pageOf(before[index], `${index}`)).records,
  }))
  const result = repair({ template, pages, details: details?.(pages.flatMap(({ records }) => records)) })
  const outcomes = Object.fromEntries(result.fields?.map(({ field, outcome }) => [field, outcome]) ?? [])
  return {
    ...result,
    outcomes,
    rows: result.template && pages.flatMap(({ page }) => rowsOf(result.template, page)),
  }
}

t.test('broken rules are learned again, and all else is kept', async (t) => {
  const moved = hotels.with(2, { ...hotels[2], city: 'Basel' })
  const newPage = ({ name, city, price }) =>
    `<h1 class="name">${name}</h1><dl><dt>Town</dt><dd>${city}</dd><dt>From</dt><dd>$${price}</dd></dl>`
  const { template, outcomes, rows, preview } = repairOn(detail, hotels.map(oldPage), moved.map(newPage))
  t.strictSame(outcomes, { name: 'kept', city: 'repaired', price: 'repaired' })
  t.strictSame(rows, moved)
  t.match(template, {
    ...detail,
    extract: [{ key: ['name'], fields: { name: 'h1.name', city: { afterLabel: 'Town', facet: true } } }],
  })
  t.strictSame(preview[0], {
    collection: 'hotels',
    url: 'https://inns.example/0',
    stored: hotels[0],
    before: { name: 'Aurora', city: null, price: null },
    after: hotels[0],
  })
})

t.test(
  'a price that changed everywhere is found by label, type and range, not as the former price',
  async (t) => {
    const newPage = ({ name, city, price }, index) =>
      `<h2>${name}</h2><p>In: ${city}</p><p>Rooms: ${70 + index * 40}</p><p><s>$${hotels[index].price}</s></p><p>Price: $${price}</p>`
    t.strictSame(repairOn(detail, hotels.map(oldPage), dearer.map(newPage)).rows, dearer)
  },
)

t.test('of two values that fit equally, neither is taken', async (t) => {
  const newPage = ({ name, city, price }) =>
    `<h2>${name}</h2><p>In: ${city}</p><p>Weekday: $${price}</p><p>Weekend: $${price + 9}</p>`
  const { outcomes, rows } = repairOn(detail, hotels.map(oldPage), dearer.map(newPage))
  t.equal(outcomes.price, 'lost')
  t.strictSame(
    rows,
    hotels.map((hotel) => ({ ...hotel, price: null })),
  )
})

t.test('an old rule that now reads something else is silenced', async (t) => {
  const newPage = ({ name, price }) =>
    `<h2>${name}</h2><p class="city">Call 555 0100 ${price}</p><p class="price">$${price}</p>`
  const { outcomes, rows } = repairOn(detail, hotels.map(oldPage), hotels.map(newPage))
  t.equal(outcomes.city, 'lost')
  t.strictSame(
    rows,
    hotels.map((hotel) => ({ ...hotel, city: null })),
  )
})

t.test('nothing is offered for a sound template, for other content, or from a single record', async (t) => {
  const before = hotels.map(oldPage)
  t.match(repairOn(detail, before, dearer.map(oldPage)).reason, /still reads these pages right/)
  t.match(
    repairOn(
      detail,
      before,
      hotels.map(() => '<h2>Checking your browser</h2>'),
    ).reason,
    /hotels\.name/,
  )
  t.match(repairOn(detail, before, ['<h2>Aurora</h2><p>Oslo</p><p>$60</p>']).reason, /could be verified/)
})

const table = (all) =>
  `<table><tr><th>Hotel<th>City<th>Price${each(all, ({ name, city, price }) => `<tr><td><a href="/h/${city}">${name}</a><td>${city}<td>$${price}`)}</table>`
const columns = {
  name: { column: 'Hotel' },
  city: { column: 'City' },
  price: { column: 'Price', type: 'number' },
}
const listed = { key: ['name'], table: { headers: ['Hotel', 'City'] }, fields: columns }

t.test('a one-page table that became a grid is verified on other records', async (t) => {
  const row = (...cells) => `<div class="line">${each(cells, (cell) => `<div>${cell}</div>`)}</div>`
  const now = [{ name: 'Garden Court', city: 'Ghent', price: 99 }, ...dearer.slice(1).toReversed()]
  const grid = `<div>${row('Rate', 'Place', 'Inn')}${each(now, ({ name, city, price }) => row(`$${price}`, city, name))}</div><a class="pager-next" href="?p=2">Next</a>`
  const { rows, template } = repairOn(templateOf(listed, { next: 'a.more' }), [table(hotels)], [grid])
  t.strictSame(rows, now)
  t.equal(template.discover.next, 'a.pager-next')
})

t.test('a column or a named group that is gone leaves a valid template with an empty field', async (t) => {
  const cards = `<ul>${each(hotels, ({ name, price }) => `<li><h3>${name}</h3><p>$${price}</p></li>`)}</ul>`
  const regex = '>(?<name>[^<]+)</a><td>(?<city>[^<]+)<td>(?<price>[^<]+)'
  for (const group of [listed, { regex, fields: { price: { type: 'number' } } }]) {
    const { rows, outcomes } = repairOn(templateOf(group), [table(hotels)], [cards])
    t.equal(outcomes.city, 'lost')
    t.strictSame(
      rows,
      hotels.map((hotel) => ({ ...hotel, city: null })),
    )
  }
})

t.test('a list is not offered with items that are no records', async (t) => {
  const item = (name, city, price) => `<li><b>${name}</b> <i>${city}</i> <u>${price}</u></li>`
  const records = hotels.map(({ name, city, price }) => item(name, city, `$${price}`))
  const advert = item('Join our club', 'Today', 'only 2 or 3 clicks')
  t.match(
    repairOn(templateOf(listed), [table(hotels)], [`<ul>${records.toSpliced(3, 0, advert).join('')}</ul>`])
      .reason,
    /could not be found/,
  )
})

t.test('children are found again inside their parents', async (t) => {
  const template = templateOf([
    { key: ['name'], each: '.hotel', fields: { name: 'h2' } },
    {
      collection: 'rooms',
      parent: 'hotels',
      key: ['type'],
      each: '.room',
      fields: { type: 'b', price: { css: 'i', type: 'number' } },
    },
  ])
  const roomsOf = ({ price }) => [
    { type: 'Single', price },
    { type: 'Twin', price: price + 20 },
  ]
  const before = each(
    hotels,
    (hotel) =>
      `<div class="hotel"><h2>${hotel.name}</h2>${each(roomsOf(hotel), ({ type, price }) => `<p class="room"><b>${type}</b><i>${price}</i></p>`)}</div>`,
  )
  const after = each(
    hotels,
    (hotel) =>
      `<article><header><h3>${hotel.name}</h3></header><ul>${each(roomsOf(hotel), ({ type, price }) => `<li><span>${price}</span> <em>${type}</em></li>`)}</ul></article>`,
  )
  t.strictSame(repairOn(template, [before], [after]).rows, [
    ...hotels.map(({ name }) => ({ name })),
    ...hotels.flatMap(roomsOf),
  ])
})

t.test('the link to a detail page and its fields are mended', async (t) => {
  const template = templateOf({ ...listed, detail: { link: 'a.details', fields: { phone: '.phone' } } })
  const phoneOf = ({ price }) => `555-0${price}`
  const details = (records) =>
    records.map((record) => ({
      page: pageOf(`<p>Call us: ${phoneOf(record.values)}</p>`, `h/${record.values.city}`),
      records: [{ ...record, values: { ...record.values, phone: phoneOf(record.values) } }],
    }))
  const result = repairOn(template, [table(hotels)], [table(hotels)], details)
  t.equal(
    compileTemplate(result.template).read(pageOf(table(hotels))).records[1].detailUrl,
    'https://inns.example/h/Riga',
  )
  t.match(result.preview[1], { before: { phone: null }, after: { phone: '555-0107' } })
})

t.test("a repair keeps a field's scaling and bounds, and the crawl's date", async (t) => {
  const template = templateOf({
    each: '.bank',
    fields: {
      name: 'b',
      day: { crawl: 'date' },
      assets: { css: 'i', type: 'number', multiplyBy: 1000, min: 1 },
    },
  })
  const banks = [
    ['Arden', 61.5],
    ['Bexley', 92.25],
    ['Corwen', 25.75],
    ['Dunmore', 87.5],
  ]
  const before = each(banks, ([name, assets]) => `<p class="bank"><b>${name}</b> <i>${assets}</i></p>`)
  const after = `<table><tr><th>Assets<th>Bank${each(banks, ([name, assets]) => `<tr><td>${assets}<td>${name}`)}</table>`
  const { fields } = repairOn(template, [before], [after]).template.extract[0]
  t.match(fields, { day: { crawl: 'date' }, assets: { multiplyBy: 1000, min: 1 } })
})

t.test('values that were mapped or divided are looked for as the page shows them', async (t) => {
  const template = templateOf({
    each: '.rate',
    fields: {
      code: 'b',
      open: { css: 'u', map: { Y: 'open', N: 'closed' } },
      units: { css: 's', type: 'integer' },
      rate: { css: 'i', type: 'number', divideBy: 'units' },
    },
  })
  const rates = [
    ['JPY', 'Y', 100, 61.5],
    ['USD', 'N', 1, 92.25],
    ['HUF', 'Y', 100, 25.75],
    ['SEK', 'N', 10, 87.5],
  ]
  const before = each(
    rates,
    ([code, open, units, rate]) =>
      `<p class="rate"><b>${code}</b> <u>${open}</u> <s>${units}</s> <i>${rate}</i></p>`,
  )
  const after = `<table><tr><th>Rate<th>Per<th>Trading<th>Code${each(rates, (cells) => `<tr>${each(cells.toReversed(), (cell) => `<td>${cell}`)}`)}</table>`
  t.strictSame(repairOn(template, [before], [after]).rows, rowsOf(template, pageOf(before)))
})

t.test('a field that no selector finds any more may be read as that of a product', async (t) => {
  const inMarkup = ({ name, city, price }) =>
    `<h1 class="name">${name}</h1><p class="city">${city}</p>
    <script type="application/json">{"title": "${name}", "priceCents": ${price * 100}, "currency": "USD"}</script>`
  const { template, outcomes, rows } = repairOn(detail, hotels.map(oldPage), dearer.map(inMarkup))
  t.equal(outcomes.price, 'repaired')
  t.match(template.extract[0].fields.price, { auto: 'product.price' })
  t.same(rows, dearer)
})

t.test('only the selectors of an auto group are repaired', async (t) => {
  const before = hotels.map((hotel) => `${oldPage(hotel)}<p>SKU: H-${hotel.price}</p><button>Buy</button>`)
  const after = before.map((page) => page.replace('"price"', '"cost"').replace('SKU:', 'Was'))
  t.match(repairOn(templateOf({ auto: 'product' }), before, after), { reason: 'no selectors to repair' })
  const written = { price: '.price', code: { auto: 'product.sku' } }
  const { outcomes, rows } = repairOn(templateOf({ auto: 'product', fields: written }), before, after)
  t.same(outcomes, { price: 'repaired', code: 'kept' })
  t.match(
    rows,
    hotels.map(({ price }) => ({ price })),
  )
})
