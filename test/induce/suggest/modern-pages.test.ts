import t from 'tap'
import { best, MENU, nameOf, pageOf, suggestChecked, times, wordOf } from './support.ts'

const CURRENCIES = ['美元', '欧元', '英镑', '日元', '港币', '泰国铢']
const cells = (texts) => texts.map((text) => `<span>${text}</span>`).join('')
const rates = (first) =>
  times(
    6,
    (n) =>
      `<div class="row">${cells(n === 0 && first ? first : [CURRENCIES[n], n === 3 ? '' : `${n + 1}.25`, `${n + 1}.5`])}</div>`,
  )

t.test('a table of divs is named by its header, and an empty cell shifts no column', async (t) => {
  const header = cells(['货币名称', '买入价', '卖出价'])
  for (const page of [
    `<div><div class="top">${header}</div>${rates()}</div>`,
    `<div><div class="row">${header}</div>${rates()}</div>`,
    `<div><div>${header}</div></div><section>${rates()}</section>`,
  ]) {
    const { records } = best(page)
    t.equal(records.length, 6)
    t.strictSame(records[3], { currencyName: '日元', buy: null, sell: 4.5 })
  }
})

t.test('a first record that lacks its numbers is no header', async (t) => {
  t.equal(best(rates(['美元', 'N/A', 'N/A'])).records.length, 6)
  t.equal(best(rates(['美元', 'Closed', '1.5'])).records.length, 6)
})

t.test('utility classes name no field, and a struck price is the old one', async (t) => {
  const card = (
    n,
  ) => `<div class="group flex"><img srcset="/${n}.jpg 1x, /${n}-big.jpg 2x" class="object-cover">
    <h3><a href="/p/${n}">${nameOf(n)}</a></h3><p class="uppercase tracking-wide">${wordOf(n)}</p>
    <div>${n % 3 === 1 ? `<span class="line-through">$${n + 50}</span>` : ''}<span class="font-bold">$${n + 20}</span></div></div>`
  t.strictSame(best(times(9, card)).records[1], {
    image: 'https://www.acme.example/1.jpg',
    title: nameOf(1),
    url: 'https://www.acme.example/p/1',
    text: wordOf(1),
    oldPrice: 51,
    price: 21,
  })
})

t.test('the classes of CSS modules are used without their hashes', async (t) => {
  const flight = (n) => `<li class="Results_item__9fKq1"><span class="Leg_carrier__a8Xk2">${nameOf(n)}</span>
    <span class="Leg_gate__Zp3x9">${wordOf(n)}</span><span class="Fare_price__L1o9s">£${600 + n}</span></li>`
  const { group } = best(`<ul>${times(6, flight)}</ul>`)
  t.equal(group.fields.legGate, 'span[class*="Leg_gate__"]')
})

t.test('short items under a heading are a list field of the page', async (t) => {
  const inn = (n) => `${MENU}<h1>${nameOf(n)}</h1><p>Rooms: ${n + 20}</p>
    <h2>Amenities</h2><ul>${times(n + 2, (at) => `<li>${wordOf(n + at)}</li>`)}</ul>
    <h2>Why us</h2><ul><li>No fees</li><li>Best prices</li></ul>`
  t.strictSame(best([inn(0), inn(1), inn(2)], 'detail').records, [
    { title: nameOf(0), rooms: 20, amenities: [wordOf(0), wordOf(1)] },
  ])
})

t.test('a table is typed by all the rows that its template reads', async (t) => {
  const table = (headers, value) =>
    `<table><tr>${headers.map((text) => `<th>${text}`).join('')}${times(4, (n) => `<tr>${headers.map((_, x) => `<td>${x ? value(n) : nameOf(n)}`).join('')}`)}</table>`
  const page = table(['Team', 'Race'], (n) => n + 1) + table(['Team', 'Race', 'Heat'], wordOf)
  for (const { records } of suggestChecked([pageOf(page)]).candidates)
    t.notOk(records.some(({ race }) => race === null))
})

t.test('like chips under a heading are a list too', async (t) => {
  const inn = (n) => `<h1>${nameOf(n)}</h1><p>Rooms: ${n + 20}</p>
    <h3>酒店设施</h3><div>${times(n + 2, (at) => `<span class="chip">${wordOf(n + at)}</span>`)}</div>`
  t.strictSame(best([inn(0), inn(1), inn(2)], 'detail').records[0].hotelFacilities, [wordOf(0), wordOf(1)])
})

t.test('a relative date and a sold-out price still give a date and an amount', async (t) => {
  const offer = (
    n,
  ) => `<li><a href="/${n}">${nameOf(n)}</a> <b class="price">${n === 2 ? 'Sold out' : `$${n + 20}`}</b>
    <time datetime="2027-03-1${n}">${9 - n} days ago</time></li>`
  const { records } = best(`<ul>${times(6, offer)}</ul>`)
  t.hasStrict(records[1], { price: '$21', amount: 21, date: '2027-03-11' })
  t.hasStrict(records[2], { price: 'Sold out', amount: null })
})
