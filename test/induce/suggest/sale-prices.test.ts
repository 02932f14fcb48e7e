import t from 'tap'
import { learnFrom } from '../examples/support.ts'
import { best, MENU, nameOf, times } from './support.ts'

type Sale = (was: string, now: string) => string

const amount = (value: number) => `<span class="price-amount"><bdi>$${value}.50</bdi></span>`
const STRUCK: Record<string, Sale> = {
  'a tag': (was, now) => `<del>${was}</del> <ins>${now}</ins>`,
  'a style': (was, now) => `<span style="text-decoration: line-through">${was}</span> <ins>${now}</ins>`,
}
const SALES: Record<string, Sale> = {
  ...STRUCK,
  'a class': (was, now) => `<span class="old-price">${was}</span> <span class="offer">${now}</span>`,
}

const isOnSale = (n: number) => n % 3 === 2
const PRICES = Array.from({ length: 9 }, (_, n) => 20.5 + n)
const FORMER = PRICES.map((price, n) => (isOnSale(n) ? price + 30 : null))
const column = (records, name: string) => records.map((record) => record[name])
const card = (n: number, price: string) =>
  `<li class="product"><h3><a href="/p/${n}">${nameOf(n)}</a></h3><div class="prices">${price}</div></li>`
const listOf = (write: (n: number) => string) => `<ul>${times(9, (n) => card(n, write(n)))}</ul>`
const shopOf = (sale: Sale) =>
  listOf((n) => (isOnSale(n) ? sale(amount(50 + n), amount(20 + n)) : amount(20 + n)))
const EXAMPLES = [0, 1].map((n) => ({ name: nameOf(n), price: PRICES[n] }))

for (const [name, sale] of Object.entries(SALES))
  t.test(`a learned price passes over a former one that ${name} marks`, async (t) => {
    t.same(column(learnFrom([[shopOf(sale), ...EXAMPLES]]).read(shopOf(sale)), 'price'), PRICES)
  })

t.test('a price that was learned before any sale is right during one', async (t) => {
  const both = (n: number) => `<i>each</i> ${amount(20 + n)}`
  const { read } = learnFrom([[listOf(both), ...EXAMPLES]])
  t.same(column(read(shopOf(STRUCK['a tag'])), 'price'), PRICES)
})

t.test('an example that is the former price is followed', async (t) => {
  const shop = shopOf(STRUCK['a tag'])
  const usual = PRICES.map((price, n) => FORMER[n] ?? price)
  const examples = [0, 1, 2].map((n) => ({ name: nameOf(n), full: usual[n] }))
  t.same(column(learnFrom([[shop, ...examples]]).read(shop), 'full'), usual)
})

for (const [name, sale] of Object.entries(STRUCK))
  t.test(`a suggested list has one price, and the former one that ${name} strikes out`, async (t) => {
    const spoken: Sale = (was, now) =>
      `${sale(was, now)}<span class="spoken">Current price is: ${now.replace(/<.*?>/g, '')}</span>`
    const { records, group } = best(MENU + shopOf(spoken))
    t.same(column(records, 'price'), PRICES)
    t.same(column(records, 'oldPrice'), FORMER)
    t.same(Object.keys(group.fields).sort(), ['oldPrice', 'price', 'title', 'url'])
  })

t.test('a price with words around it gives its amount too', async (t) => {
  const amountsOf = (write: (n: number) => string) => column(best(MENU + listOf(write)).records, 'amount')
  t.same(
    amountsOf((n) => `${n % 2 ? 'From ' : ''}$${PRICES[n]}0`),
    PRICES,
  )
  t.same(
    amountsOf((n) => `£${PRICES[n]}0 pcm`),
    PRICES,
  )
  t.equal(best(MENU + listOf((n) => `From $${PRICES[n]}0 CAD`)).group.fields.amount.currency, 'CAD')
  t.notOk(amountsOf((n) => `about $${PRICES[n]} million`).includes(PRICES[0]), 'not without its scale')
})
