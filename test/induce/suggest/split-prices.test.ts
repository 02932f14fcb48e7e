import t from 'tap'
import { learnFrom } from '../examples/support.ts'
import { best, MENU, nameOf, times } from './support.ts'

type Write = (whole: number, cents: string) => string

const PRICES: Record<string, [currency: string, write: Write]> = {
  'raised cents with their point': ['USD', (whole, cents) => `$${whole}<sup>.${cents}</sup>`],
  'raised cents': ['USD', (whole, cents) => `$${whole}<sup>${cents}</sup>`],
  'a raised sign too': ['GBP', (whole, cents) => `<sup>£</sup>${whole}<sup>${cents}</sup>`],
  'an element for each piece': [
    'USD',
    (whole, cents) =>
      `<span class="sign">$</span><span class="whole">${whole}<span class="mark">.</span></span><span class="fraction">${cents}</span>`,
  ],
  'a sign of its own': [
    'GBP',
    (whole, cents) => `<span class="sign">£</span><span class="sum">${whole}.${cents}</span>`,
  ],
  'a code of its own': ['CHF', (whole, cents) => `<b>${whole}.${cents}</b> <span class="unit">CHF</span>`],
  'a comma and a final sign': ['EUR', (whole, cents) => `${whole}<small>,${cents}</small> €`],
  'the sign before the cents': ['EUR', (whole, cents) => `<b>${whole}</b><sup>€${cents}</sup>`],
  'cents that only a style sheet raises': [
    'USD',
    (whole, cents) => `<span>$${whole}</span><span>${cents}</span>`,
  ],
  blocks: ['EUR', (whole, cents) => `<div class="euros">€ ${whole}</div>\n<div class="cents">${cents}</div>`],
  'words around it': ['USD', (whole, cents) => `from $${whole}<sup>${cents}</sup> a night`],
}

const centsOf = (n: number) => ['60', '05', '99', '00'][n % 4]
const amountOf = (n: number) => Number(`${5 + n * 3}.${centsOf(n)}`)
const AMOUNTS = Array.from({ length: 6 }, (_, n) => amountOf(n))

/** The values and the currency of each field that holds a digit of the price. */
function findPrices({ records, group }) {
  return Object.keys(group.fields)
    .filter((name) => records.some((record) => /\d/.test(record[name]) && !/^http/.test(record[name])))
    .map((name) => [records.map((record) => record[name]), group.fields[name].currency])
}

for (const [name, [currency, write]] of Object.entries(PRICES)) {
  const price = (n: number) => write(5 + n * 3, centsOf(n))
  const title = (n: number) => `<h3><a href="/inn/${n}">${nameOf(n)}</a></h3>`
  const cards = times(6, (n) => `<div class="card">${title(n)}<div class="price">${price(n)}</div></div>`)

  t.test(`a price with ${name} is one field with its currency`, async (t) => {
    t.same(findPrices(best(MENU + cards)), [[AMOUNTS, currency]], 'in a list')
    const rows = times(6, (n) => `<tr><td>${nameOf(n)}<td>${price(n)}`)
    t.same(
      findPrices(best(`<table><tr><th>Inn<th>Price${rows}</table>`)),
      [[AMOUNTS, currency]],
      'in a table',
    )
    const pages = [0, 1, 2].map(
      (n) =>
        `${MENU}<h1>${nameOf(n)}</h1><div class="price">${price(n)}</div><p class="owner">${nameOf(n + 4)}</p>`,
    )
    t.same(findPrices(best(pages, 'detail')), [[[5.6], currency]], 'on a detail page')
  })

  t.test(`a price with ${name} is learned from its text`, async (t) => {
    const example = (n: number) => ({ name: nameOf(n), price: price(n).replace(/<.*?>/g, '') })
    const { read, group } = learnFrom([[cards, example(0), example(1)]])
    t.same(findPrices({ records: read(cards), group }), [[AMOUNTS, currency]])
  })
}

t.test('the pieces of a price are joined among other values, and a former price stays apart', async (t) => {
  const card = (n: number) => `<li><a href="/inn/${n}">${nameOf(n)}</a> <del>$${30 + n}<sup>50</sup></del>
    <span class="dollars">$${5 + n * 3}</span>${centsOf(n) === '00' ? '' : `<sup>${centsOf(n)}</sup>`}
    <span class="reviews">${20 + n}</span></li>`
  t.same(findPrices(best(`<ul>${times(6, card)}</ul>`)), [
    [[30.5, 31.5, 32.5, 33.5, 34.5, 35.5], 'USD'],
    [AMOUNTS, 'USD'],
    [[20, 21, 22, 23, 24, 25], undefined],
  ])
})

t.test('a count beside a price is not its cents, nor a code beside a rate its currency', async (t) => {
  const offer = (n: number) =>
    `<li><a href="/${n}">${nameOf(n)}</a><p><span class="price">$${n + 5}</span><span class="left">${n + 11}</span></li>`
  t.match(best(`<ul>${times(6, offer)}</ul>`).records[0], { price: 5 })
  const rates = times(
    5,
    (n) => `<li><span class="code">${['USD', 'GBP', 'JPY', 'CHF', 'NOK'][n]}</span> <b>1.${n}5</b>`,
  )
  t.same(Object.values(best(`<ul>${rates}</ul>`).records[0]), ['USD', 1.05])
})

t.test('split prices among which one says "Sold out" still give their amounts', async (t) => {
  const price = (n: number) => (n === 3 ? 'Sold out' : `$${n + 5}<sup>60</sup>`)
  const { records } = best(
    times(6, (n) => `<div><h3><a href="/${n}">${nameOf(n)}</a></h3><p class="price">${price(n)}</p></div>`),
  )
  t.same(
    records.map(({ amount }) => amount),
    [5.6, 6.6, 7.6, null, 9.6, 10.6],
  )
})
