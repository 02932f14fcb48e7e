import t from 'tap'
import { seeded } from '../../support/random.ts'
import { BUY, cards, framed, productLd, readItem, readTent } from './support.ts'

const priceIn = (body: string, head = '') => readTent(`${body}${BUY}${cards()}`, head)?.price

t.test('the price is told from the other amounts beside it', async (t) => {
  for (const body of [
    '<del>$99.00</del> <span>$79.00</span>',
    '<p>Was $99.00, now $79.00</p>',
    '<p>Was: <b>$99.00</b></p><p>Now: <b>$79.00</b></p><p>You save: <b>$20.00</b> (20%)</p>',
    '<span class="price--compare">$99.00</span><span class="price">$79.00</span>',
    '<span class="regular-price">$99.00</span><span class="special-price">$79.00</span>',
    '<span class="a1">$99.00</span><span class="b2">$79.00</span><i>-20%</i>',
    '<span class="a1">$99.00</span><span class="b2">$79.00</span><p>Save $20</p>',
    '<style>.k { color: red } .x1, p > b.y { text-decoration: line-through }</style><i class="x1">$99.00</i><i>$79.00</i>',
    '<dl><dt>Shipping</dt><dd>$4.95</dd><dt>List price</dt><dd>$99.00</dd><dt>Price</dt><dd>$79.00</dd></dl>',
    '<div><div>Delivery</div><div>$4.95</div><div>Was</div><div>$99.00</div><div>Today</div><div>$79.00</div></div>',
    '<ul><li><p>1 - 9 pieces</p><p>$79.00</p></li><li><p>10 - 99 pieces</p><p>$70.00</p></li><li><p>100+ pieces</p><p>$60.00</p></li></ul>',
    '<p>Prix public conseillé : 99,00 €</p><p>79,00 €</p><p>ou 4 x 19,75 €</p><p>Livraison à partir de 4,90 €</p>',
    '<p>79,00 zł</p><p>Najniższa cena z 30 dni: 69,00 zł</p><p>Rata już od 7,90 zł</p><p>Dostawa od 9,99 zł</p>',
    '<p>79:-</p><p>Delbetala från 7 kr/mån</p><p>Fri frakt över 499 kr</p>',
    '<div>原价 <i>¥99.00</i></div><div>促销价 <em>¥</em><i>79.00</i></div><div>运费：¥8.00</div><div>¥26.33×3期</div>',
    '<meta itemprop="price" content="79.00">',
    '<p class="price">$79.00</p><p>RRP $99.00</p>',
    '<p>Price: $79.00 <small>(list price $99.00)</small></p>',
    '<table><tr><td>List Price:</td><td>$99.00</td></tr><tr><td>Price:</td><td>$79.00</td></tr></table>',
    '<p>4 interest-free payments of <b class="price">$19.75</b></p><p>$79.00</p>',
    '<p class="price">$6.58/mo</p><p>or $79.00</p>',
    '<p>From <b>$6.58</b> per month</p><p>$79.00</p>',
    '<p>10x de <b class="price">R$ 7,90</b> sem juros</p><p>R$ 79,00 à vista</p>',
    '<p>De: R$ 99,00</p><p>Por: R$ 79,00</p><p>ou 12x R$ 7,10</p>',
    '<p>3 cuotas sin interés de $26,33</p><p>$79</p>',
    '<p>Shipping: <span class="price">$4.95</span></p><p>$79.00</p>',
    '<p>$79.00 + $4.95 shipping</p>',
    '<p>$79.00 plus shipping</p>',
    '<p>$79.00 Free shipping</p>',
    '<div><span>Free delivery</span><span>$79.00</span></div>',
    '<p>Free returns on orders over $30.00</p><p>$79.00</p>',
    '<p>Save $20.00</p><p>$79.00</p>',
    '<p>$10 off with code TENT</p><p>$79.00</p>',
    '<p class="price">15,80 € / kg</p><p class="price">79,00 €</p>',
    '<p class="price">79,00 € <small>(1 l = 15,80 €)</small></p>',
    '<p>£65.83 ex VAT</p><p>£79.00 inc VAT</p>',
    '<p class="price">£65.83 ex. VAT £79.00 inc. VAT</p>',
    '<p class="price-old">79,00 €</p><p class="price">Brez DDV: 64,75 €</p>',
    '<p class="price">Be PVM: 65,29 €</p><p>79,00 €</p>',
    '<p>Get 5% back, up to <b class="price">$15.00</b></p><p>$79.00</p>',
    '<p>Member price $69.00</p><p>$79.00</p>',
    '<p>$79.00</p><label><input type="checkbox"> Footprint <span class="price">$15.00</span></label>',
    '<p>79,00 € <span>dont 0,50 € d’éco-participation</span></p>',
    '<p class="price">$79.00 – $129.00</p>',
    '<p class="price">79,00 - 129,00 €</p>',
    '<p class="price" style="display:none">$59.00</p><p class="d-none price">$49.00</p><p>$79.00</p>',
    '<div class="price-box has-old-price"><span>$79.00</span></div>',
    '<p class="price">$79.00 <span>was</span> <span>$99.00</span></p>',
    '<div><span class="price">$79.00</span><span>Save</span><span>$20.00</span></div>',
    '<div><span class="price">$79.00</span><span>Shipping</span><span>$4.95</span></div>',
  ])
    t.equal(priceIn(body), 79, body)
})

t.test('an amount is read however it is written or split', async (t) => {
  for (const [body, price, currency] of [
    ['$1,299.50', 1299.5, 'USD'],
    ['1.299,50 €', 1299.5, 'EUR'],
    ['1.299 €', 1299, 'EUR'],
    ['1&nbsp;299,50&nbsp;zł', 1299.5, 'PLN'],
    ['CHF 1’299.–', 1299, 'CHF'],
    ['₹1,29,999', 129999, 'INR'],
    ['1.290.000₫', 1290000, 'VND'],
    ['Rp 129.000', 129000, 'IDR'],
    ['12,800円（税込）', 12800, 'JPY'],
    ['12 990 руб.', 12990, 'RUB'],
    ['١٢٩ ر.س', 129, 'SAR'],
    ['KWD 12.500', 12.5, 'KWD'],
    ['$19.99 AUD', 19.99, 'AUD'],
    ['$5<sup>60</sup>', 5.6, 'USD'],
    ['<span>$</span><span>5</span><span>.60</span>', 5.6, 'USD'],
    ['<i>$</i><i>1,299<i>.</i></i><i>60</i>', 1299.6, 'USD'],
    ['19<sup>€99</sup>', 19.99, 'EUR'],
    ['19€<sup>99</sup>', 19.99, 'EUR'],
    ['<b>1.299</b><sup>99</sup> <span>Lei</span>', 1299.99, 'RON'],
    ['<b>19,</b><sup>-</sup> €', 19, 'EUR'],
    ['1.299,-', 1299, null],
  ] as const)
    t.match(readTent(`<div class="price">${body}</div>${BUY}`), { price, currency }, body)
})

t.test('any amount survives the way that any country writes it', async (t) => {
  const random = seeded(19)
  const markets =
    'en-US:USD en-GB:GBP de-DE:EUR fr-FR:EUR nl-NL:EUR de-CH:CHF pt-BR:BRL es-MX:MXN es-CL:CLP en-CA:CAD en-IN:INR sv-SE:SEK da-DK:DKK nb-NO:NOK pl-PL:PLN cs-CZ:CZK hu-HU:HUF tr-TR:TRY ru-RU:RUB uk-UA:UAH ja-JP:JPY zh-CN:CNY ko-KR:KRW th-TH:THB vi-VN:VND id-ID:IDR he-IL:ILS ar-EG:EGP en-ZA:ZAR'
  for (const [locale, currency] of markets.split(' ').map((market) => market.split(':'))) {
    const format = new Intl.NumberFormat(locale, { style: 'currency', currency })
    const prices = [2, 3, 4, 6].map((digits) =>
      Number((1 + random.next() * 10 ** digits).toFixed(format.resolvedOptions().maximumFractionDigits)),
    )
    const read = prices.map((price) =>
      readItem(
        'product',
        framed(
          `<h1>Tent</h1><s>${format.format(price * 2)}</s> <b>${format.format(price)}</b>${BUY}`,
          '',
          locale,
        ),
      ),
    )
    t.match(
      read,
      prices.map((price) => ({ price, currency })),
      locale,
    )
  }
})

t.test('the markup settles what the page leaves open, and yields to what it clearly shows', async (t) => {
  const stating = (price: unknown, priceCurrency = 'USD') => productLd({ price, priceCurrency })
  t.equal(priceIn('<i>$99.00</i> <i>$79.00</i>', stating(79)), 79)
  t.equal(priceIn('', stating('79.00')), 79)
  t.equal(priceIn('', stating('1.299,50', 'EUR')), 1299.5)
  t.equal(priceIn('', stating('12.990', 'CLP')), 12990)
  t.equal(priceIn('<p>1.299 €</p>', stating('1.299', 'EUR')), 1299)
  t.equal(priceIn('<del>$99.00</del> <b>$79.00</b>', stating(99)), 79)
  t.equal(priceIn('<p class="price">$79.00</p>', stating(7900)), 79)
  t.equal(priceIn('<p class="price">$79.00</p>', stating(0)), 79)
  t.equal(priceIn('<p>Shipping $4.95</p>', stating(79)), 79)
  t.match(readTent(`<p class="price">$79.00</p>`, stating(79, 'CAD')), { currency: 'CAD' })
  t.match(readTent(`<p class="price">€72.00</p>${BUY}`, stating(79)), { price: 72, currency: 'EUR' })
})

t.test('a price in doubt is null', async (t) => {
  const coded = '<p>SKU: TT-200</p>'
  for (const body of [
    '<i>$99.00</i> <i>$79.00</i>',
    '<p>Call for price</p><p>Optional stand: $19.00</p>',
    '<del>$99.00</del>',
    '<p>Delivery $4.95</p>',
    '<p class="price">$0.00</p>',
    '<p class="price">$6.58 / month</p>',
  ])
    t.equal(priceIn(coded + body), null, body)
  t.equal(priceIn('', productLd({ price: '1.299', priceCurrency: 'EUR' })), null)
})

t.test('a shared sign takes its currency from the host, the language or the scripts', async (t) => {
  const body = `<p class="price">$79.00</p>${BUY}`
  t.equal(readTent(body, '', 'https://shop.example.com.au/p/1').currency, 'AUD')
  t.equal(readTent(body, '', 'https://shop.example/en-ca/p/1').currency, 'CAD')
  t.equal(readTent(body, '<script>shop = {"currencyCode":"NZD"}</script>').currency, 'NZD')
  t.equal(readTent(`<p class="price">79 kr</p>${BUY}`).currency, null)
})

t.test('a class on some other mention of the price does not make it a former one', async (t) => {
  const filler = '<p>Light</p><p>Dry</p><p>Green</p><p>Roomy</p><p>Quick to pitch</p>'
  const body = `<p>$79.00</p>${filler}<p class="price">$15.00</p>${filler}<p class="compare-table">The best price is $79.00</p>`
  t.equal(priceIn(body, productLd({ price: 79, priceCurrency: 'USD' })), 79)
})
