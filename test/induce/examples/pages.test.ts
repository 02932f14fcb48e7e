import t from 'tap'
import { seeded } from '../../support/random.ts'
import { learnFrom } from './support.ts'

const facts = (entries) =>
  `<table>${Object.entries(entries)
    .map(([label, value]) => `<tr><td>${label}:</td><td>${value}</td></tr>`)
    .join('')}</table>`

t.test('one page gives a readable template with types, a locale and a key', async (t) => {
  const hotel = (id, name, price) =>
    `<h1>${name}</h1><span class="hotel-id">${id}</span><p class="price css-1x9fq2">$${price}</p>`
  const { template, group, read } = learnFrom(
    [[hotel(7, 'Aurora', '1,299.50'), { id: 7, name: 'Aurora', price: 1299.5 }]],
    { name: 'hotels' },
  )
  t.match(template, { name: 'hotels', locale: 'en' })
  t.strictSame(group, {
    collection: 'hotels',
    key: ['id'],
    fields: {
      id: { css: 'span.hotel-id', type: 'integer' },
      name: 'h1',
      price: { css: 'p.price', type: 'number', currency: 'USD' },
    },
  })
  t.strictSame(read(hotel(8, 'Bellevue', '80')), [{ id: 8, name: 'Bellevue', price: 80 }])
})

t.test('a value is found by its label, and is null where the label is absent', async (t) => {
  const { read } = learnFrom([
    [facts({ City: 'Oslo', Owner: 'Nora Lind', Floors: 4 }), { city: 'Oslo', owner: 'Nora Lind' }],
  ])
  t.strictSame(read(facts({ Floors: 2, Chef: 'Ana Diaz', City: 'Riga' })), [{ city: 'Riga', owner: null }])
})

t.test('a field does not fall back on another that had the same value in the example', async (t) => {
  const { read } = learnFrom([[facts({ Owner: 'Nora Lind', Chef: 'Nora Lind' }), { owner: 'Nora Lind' }]])
  t.strictSame(read(facts({ Chef: 'Ana Diaz' })), [])
})

t.test('generated class names are not used', async (t) => {
  const page = (hash, name) =>
    `<div class="css-${hash}"><b class="Card_owner__${hash}">${name}</b><b>Open</b></div>`
  const { read } = learnFrom([[page('1k3x9z', 'Nora Lind'), { owner: 'Nora Lind' }]])
  t.strictSame(read(page('7q2m4b', 'Ana Diaz')), [{ owner: 'Ana Diaz' }])
})

t.test('values may be given as people type them', async (t) => {
  const cases = [
    ['<td>\n   Rooms: 212</td>', 212, '<td>Rooms: 35</td>', 35],
    ['<p>Opened on March 4, 2027</p>', '2027-03-04', '<p>Opened on May 11, 2019</p>', '2019-05-11'],
    ['<p>04/03/2027</p>', '2027-03-04', '<p>01/02/2020</p>', '2020-02-01'],
    ['<p>Since 25/03/2027</p>', '2027-03-25', '<p>Since 01/02/2020</p>', '2020-02-01'],
    ['<p>1.085,50 €</p>', 1085.5, '<p>2.400 €</p>', 2400],
    ['<p>$49.00</p>', '49', '<p>$36.50</p>', 36.5],
    ['<p>$12<sup>99</sup></p>', 12.99, '<p>$8<sup>50</sup></p>', 8.5],
    ['<p>Check-in from 3 pm</p>', '15:00', '<p>Check-in from 11 am</p>', '11:00:00'],
    ['<p>12 High St, Leeds</p>', 'Leeds', '<p>3 Mill Lane, New Mills</p>', 'New Mills'],
    [
      '<p>Aurora<br>12 High St<br>Leeds</p>',
      '12 High St',
      '<p>Inn<br>3 Mill Lane<br>York</p>',
      '3 Mill Lane',
    ],
    ['<p>GRAND  O’NEILL</p>', "Grand O'Neill", '<p>THE SWAN</p>', 'THE SWAN'],
    ['<i class="stars" data-stars="4"></i>', 4, '<i class="stars" data-stars="2"></i>', 2],
    [
      '<a href="/map/1">Map</a>',
      'https://inns.example/map/1',
      '<a href="/map/2">Map</a>',
      'https://inns.example/map/2',
    ],
    ['<p>€ 80</p>', 'EUR', '<p>£ 75</p>', 'GBP'],
  ]
  const boxed = (markup) =>
    `<main class="fact">${markup.startsWith('<td') ? `<table>${markup}</table>` : markup}</main>`
  for (const [example, given, other, value] of cases) {
    const { read, report } = learnFrom([[boxed(example), { value: given }]])
    t.strictSame(read(boxed(other)), [{ value }], example)
    t.strictSame(report.fields[0].examples, { given: 1, reproduced: 1 })
  }
})

t.test('a value that is only in structured data is read from there', async (t) => {
  const script = (data) => `<script type="application/ld+json">${JSON.stringify(data)}</script>`
  const page = (name, sku) =>
    script({ '@type': 'WebSite', name: 'Inns' }) + script({ '@type': 'Product', name, offers: [{ sku }] })
  const { read } = learnFrom([[page('Aurora', 'A-1'), { name: 'Aurora', article: 'A-1' }]])
  t.strictSame(read(page('Swan', 'S-9')), [{ name: 'Swan', article: 'S-9' }])
})

t.test('an array asks for a list', async (t) => {
  const page = (tags, words) =>
    `<ul class="tags">${tags.map((tag) => `<li>${tag}</li>`).join('')}</ul><p>Spoken: ${words}</p>`
  const { read } = learnFrom([
    [page(['Pool', 'Spa'], 'Thai, Lao'), { tags: ['Pool', 'Spa'], spoken: ['Thai', 'Lao'] }],
  ])
  t.strictSame(read(page(['Bar', 'Gym', 'Lift'], 'Welsh')), [
    { tags: ['Bar', 'Gym', 'Lift'], spoken: ['Welsh'] },
  ])
})

t.test('several layouts give alternatives', async (t) => {
  const plain = (price) => `<div><span class="price">$${price}</span></div>`
  const sale = (price) => `<div><s class="price">$999</s><b class="deal">$${price}</b></div>`
  const { fields, read } = learnFrom([
    [plain(80), { price: 80 }],
    [sale(65), { price: 65 }],
  ])
  t.equal(fields.price.length, 2)
  t.strictSame([plain(70), sale(55)].flatMap(read), [{ price: 70 }, { price: 55 }])
})

t.test('unlabelled pages decide between rules that fit the example', async (t) => {
  const page = (city) => `<p class="city">Oslo</p><div><p class="where">${city}</p></div>`
  const example = [[page('Oslo'), { city: 'Oslo' }]]
  const { read } = learnFrom(example, { pages: ['Riga', 'Bern', 'Graz'].map(page) })
  t.strictSame(read(page('Turin')), [{ city: 'Turin' }])
})

t.test('a label that was copied with its value leads to it', async (t) => {
  const page = (...lines) => `<div>${lines.join('<br>')}</div>`
  const { read } = learnFrom([[page('Born: 1980', 'Height: 6-5', 'Weight: 205'), { height: 'Height: 6-5' }]])
  t.strictSame(read(page('Height: 5-11', 'Weight: 180')), [{ height: 'Height: 5-11' }])
})

t.test('any text may name a field', async (t) => {
  const record = JSON.parse('{"Giá bán": "25.340", "__proto__": "Hà Nội", "名称": "镕城酒店"}')
  const { fields, read } = learnFrom([['<h1>镕城酒店</h1><b>Hà Nội</b><i>25.340</i>', record]], {
    lang: 'vi',
  })
  t.match(fields.giaBan, { label: 'Giá bán' })
  t.strictSame(read('<h1>北京饭店</h1><b>Huế</b><i>1.200</i>'), [
    { giaBan: 1200, proto: 'Huế', name: '北京饭店' },
  ])
})

t.test('a JSON reply and a short plain text are learned too', async (t) => {
  const reply = (name) => ({
    url: 'https://inns.example/1',
    kind: 'json',
    text: JSON.stringify({ hotel: { name } }),
  })
  t.strictSame(learnFrom([[reply('Aurora'), { name: 'Aurora' }]]).read(reply('Swan')), [{ name: 'Swan' }])
  const note = (text) => ({ url: 'https://inns.example/1', kind: 'text', text })
  const { read } = learnFrom([[note('Guest: Nora Lind\r\nRoom: 12\r\n'), { guest: 'Nora Lind' }]])
  t.strictSame(read(note('Room: 3\nGuest: Ana Diaz')), [{ guest: 'Ana Diaz' }])
})

t.test('any text, among any other facts, is learned and read back', async (t) => {
  const random = seeded(7)
  const word = () =>
    Array.from({ length: random.int(3, 9) }, () => random.pick([...'abcéß北京 ,.()[]"\\$*&<'])).join('')
  const escaped = (text) => text.replaceAll('&', '&amp;').replaceAll('<', '&lt;')
  const rows = [
    (l, v) => `<p><b>${l}:</b> ${v}</p>`,
    (l, v) => `<dl><dt>${l}</dt><dd>${v}</dd></dl>`,
    (l, v) => `<li>${l}: ${v}</li>`,
  ]
  for (let round = 0; round < 30; round++) {
    const row = random.pick(rows)
    const [given, other] = [0, 1].map(() => `X${word()}y`.replace(/ +/g, ' '))
    const page = (owner) =>
      random.shuffle([row('Owner', escaped(owner)), row('City', 'Oslo'), row('Chef', 'Ana')]).join('')
    t.strictSame(learnFrom([[page(given), { owner: given }]]).read(page(other)), [{ owner: other }], given)
  }
})
