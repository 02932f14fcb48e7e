import { readFileSync } from 'node:fs'
import t from 'tap'
import { BUY, cards, framed, jsonLd, productLd, readItem, readTent } from './support.ts'

const PRICE = '<p class="price">$79.00</p>'
const stock = (name: string) => `https://schema.org/${name}`

t.test("the manual's example gives what it says", async (t) => {
  const manual = readFileSync('docs/products-and-hotels.md', 'utf8')
  const [html, json] = ['html', 'json'].map(
    (language) => manual.split(`\`\`\`${language}\n`)[1].split('```')[0],
  )
  t.same(readItem('product', html), JSON.parse(json))
})

t.test('each kind of markup gives the whole product', async (t) => {
  const tent = {
    name: 'Trail Tent',
    price: 79,
    currency: 'EUR',
    sku: 'TT-200',
    gtin: '4006381333931',
    brand: 'Ridge',
    availability: 'OutOfStock',
    image: 'https://shop.example/tent.jpg',
  }
  const offer = { '@type': 'Offer', price: '79.00', priceCurrency: 'EUR', availability: stock('OutOfStock') }
  const own = { sku: 'TT-200', gtin13: tent.gtin, image: ['/tent.jpg'] }
  const pages = {
    'JSON-LD': productLd(offer, { ...own, brand: { '@type': 'Brand', name: 'Ridge' } }),
    'a graph': jsonLd({
      '@graph': [
        { '@type': 'Product', name: 'Trail Tent', ...own, offers: { '@id': '#o' }, brand: { '@id': '#b' } },
        { '@id': '#o', ...offer },
        { '@id': '#b', name: 'Ridge' },
      ],
    }),
    microdata: `<div itemscope itemtype="http://schema.org/Product"><h1 itemprop="name">Trail Tent</h1><img itemprop="image" src="/tent.jpg">
      <b itemprop="brand">Brand: Ridge</b><meta itemprop="sku" content="TT-200"><meta itemprop="gtin13" content="${tent.gtin}">
      <p itemprop="offers" itemscope itemtype="http://schema.org/Offer"><meta itemprop="price" content="79"><meta itemprop="priceCurrency" content="EUR">
      <link itemprop="availability" href="${offer.availability}"></p></div>`,
    RDFa: `<div vocab="https://schema.org/" typeof="Product"><h1 property="name">Trail Tent</h1><img property="image" src="/tent.jpg">
      <b property="brand">Ridge</b><meta property="sku" content="TT-200"><meta property="gtin13" content="${tent.gtin}">
      <p property="offers" typeof="Offer"><meta property="price" content="79"><meta property="priceCurrency" content="EUR">
      <link property="availability" href="${offer.availability}"></p></div>`,
    'Open Graph': Object.entries({
      'og:title': 'Trail Tent | Outdoor',
      'og:image': '/tent.jpg',
      'product:price:amount': 79,
      'product:price:currency': 'EUR',
      'product:availability': 'out of stock',
      'product:retailer_item_id': 'TT-200',
      'product:ean': tent.gtin,
      'product:brand': 'Ridge',
    })
      .map(([property, content]) => `<meta property="${property}" content="${content}">`)
      .join(''),
    'state in a script': `<title>Outdoor</title><div id="app"></div><script id="__NEXT_DATA__" type="application/json">${JSON.stringify(
      {
        props: {
          related: [{ name: 'Stove', price: 11 }],
          product: {
            name: 'Trail Tent',
            sku: 'TT-200',
            ean: tent.gtin,
            brand: { name: 'Ridge' },
            inStock: false,
            images: [{ url: '/tent.jpg' }],
            price: { was: 99, current: { value: 79, currency: 'EUR' } },
          },
        },
      },
    )}</script>`,
    'a literal in code': `<h1>Trail Tent</h1><script>window.page = { item: { title: 'Trail Tent', sku: 'TT-200', gtin: '${tent.gtin}', vendor: 'Ridge', soldOut: true, image: '/tent.jpg', priceCents: 7900, currency: 'EUR' } }</script>`,
    'no markup': `<h1>Trail Tent</h1><img src="/tent.jpg" alt="Trail Tent"><p>€79.00</p><p>Out of stock</p>
      <dl><dt>Brand</dt><dd>Ridge</dd><dt>Item no.</dt><dd>TT-200</dd><dt>EAN</dt><dd>${tent.gtin}</dd></dl>`,
  }
  for (const [kind, html] of Object.entries(pages))
    t.same(readItem('product', framed(html + cards())), tent, kind)
})

t.test('recommendations lend the product nothing', async (t) => {
  const stove = jsonLd({
    '@type': 'Product',
    name: 'Camp Stove',
    sku: 'CS-1',
    offers: { price: 11, availability: stock('InStock') },
  })
  const unavailable = '<p>Item no. TT-200</p><p>Currently unavailable</p>'
  for (const others of [
    cards(),
    '<h2>You may also like</h2><div><b>Camp Stove</b><p class="price">$11.00</p><button>Add to cart</button></div>',
    '<section class="related-products"><p>SKU: CS-1</p><p class="price">$11.00</p></section>',
    '<ul><li><a href="/p/stove">Camp Stove</a> $11.00</li><li><a href="/p/mat">Mat</a> $15.00</li></ul>',
    '<div><a href="/p/stove"><img src="/s.jpg"><b>Camp Stove</b><span class="price">$11.00</span></a></div>',
    '<aside><h3>People liked</h3><div><a href="/p/stove">Stove</a><span class="price">$11.00</span></div></aside>',
    stove + cards(),
  ])
    t.match(
      readTent(unavailable + others),
      { name: 'Trail Tent', price: null, sku: 'TT-200', availability: 'OutOfStock' },
      others.slice(0, 60),
    )
  t.match(readTent('', stove + productLd({ price: 79 }, { sku: 'TT-200' })), { price: 79, sku: 'TT-200' })
  t.match(readItem('product', framed(`${cards()}<div><h1>Trail Tent</h1>${PRICE}${BUY}</div>`)), {
    price: 79,
  })
})

t.test('the URL selects a variant, and otherwise any variant in stock counts', async (t) => {
  const sizes = [
    ['S', 69, false],
    ['M', 79, true],
    ['L', 89, false],
  ] as const
  const offers = sizes.map(([size, price, isIn], id) => ({
    sku: `TT-${size}`,
    price,
    url: `/p/trail-tent?variant=${id + 41}`,
    availability: stock(isIn ? 'InStock' : 'OutOfStock'),
  }))
  const state = {
    title: 'Trail Tent',
    variants: sizes.map(([size, price, available], id) => ({
      id: id + 41,
      sku: `TT-${size}`,
      price: price * 100,
      compare_at_price: null,
      available,
    })),
  }
  for (const head of [
    productLd(offers),
    jsonLd({
      '@type': 'ProductGroup',
      name: 'Trail Tent',
      hasVariant: offers.map(({ sku, ...offer }) => ({ '@type': 'Product', sku, offers: offer })),
    }),
    `<script type="application/json">${JSON.stringify(state)}</script>`,
  ]) {
    t.match(readTent(PRICE, head), { price: 79, sku: 'TT-M', availability: 'InStock' })
    t.match(readTent(PRICE, head, 'https://shop.example/p/trail-tent?variant=43'), {
      price: 89,
      sku: 'TT-L',
      availability: 'OutOfStock',
    })
  }
})

t.test('availability follows the button, the notice and the markup', async (t) => {
  const marked = (name: string) => productLd({ price: 79, availability: stock(name) })
  for (const [body, expected, head] of [
    [BUY, 'InStock'],
    ['<p>Auf Lager</p>', 'InStock'],
    ['<p>Nicht auf Lager</p>', 'OutOfStock'],
    ['<p>Нет в наличии</p>', 'OutOfStock'],
    ['<p>在庫切れ</p>', 'OutOfStock'],
    ['<button disabled name="add" class="add-to-cart">Sold out</button>', 'OutOfStock'],
    ['<button>Notify me when available</button>', 'OutOfStock'],
    ['<p>Out of stock online</p><button>Find in store</button>', 'OutOfStock'],
    ['<p>Sold out. We will email you when it is back.</p>', 'OutOfStock'],
    ['<p>Out of stock</p><button disabled>Add to cart</button>', 'OutOfStock', marked('InStock')],
    [`<p>Availability: <b>Out of stock</b></p>${BUY}`, 'OutOfStock'],
    [`<p>In stock</p>${BUY}`, 'InStock', marked('OutOfStock')],
    [BUY, 'OutOfStock', marked('Discontinued')],
    ['', 'InStock', marked('PreOrder')],
    [`<span class="badge">Sold out</span>${BUY}`, 'InStock'],
    [`<p hidden>Out of stock</p>${BUY}`, 'InStock'],
    [
      `<ul class="sizes"><li>S <i>Sold out</i></li><li>M</li></ul><button disabled>Add to cart</button>`,
      'InStock',
      marked('InStock'),
    ],
    [`<p>Sold by Ridge</p><p>120 sold</p><p>Pickup unavailable</p>${BUY}`, 'InStock'],
    ['<p>0 in stock</p>', 'OutOfStock'],
    ['<p>In stock: No</p>', 'OutOfStock'],
    ['<p>Out of stock. Ships in 3 weeks.</p>', 'OutOfStock'],
    ['<button disabled>Add to cart</button><button>Add to wish list</button>', null],
    ['', null],
  ])
    t.equal(readTent(PRICE + body, head).availability, expected, body || head)
})

t.test('codes are read by their labels, and checked', async (t) => {
  const read = (body: string, head = '', url?: string) => readTent(PRICE + BUY + body, head, url)
  for (const body of [
    '<p>SKU: TT-200</p>',
    '<p>Art.-Nr. <b>TT-200</b></p>',
    '<p>Réf. : TT-200 | Ridge</p>',
    '<p>Артикул: TT-200</p>',
    '<p>Item #TT-200</p>',
    '<table><tr><th>Product code</th><td>TT-200</td></tr></table>',
    '<form data-sku="TT-200"></form>',
  ])
    t.equal(read(body).sku, 'TT-200', body)
  for (const body of [
    '<p>SKU: N/A</p>',
    '<p>Use code TENT10</p>',
    '<p>Code TENT10 takes 10% off</p>',
    '<p>Model: TT-200</p>',
  ])
    t.equal(read(body).sku, null, body)
  t.equal(read('<p>SKU: TT-200</p>', productLd({ price: 79 }, { sku: '99123' })).sku, 'TT-200')
  t.equal(read('<input type="hidden" name="product_id" value="48213">').sku, '48213')
  t.equal(read('', '', 'https://shop.example/p/48213').sku, null)
  t.equal(read('<p>EAN: 4006381333932</p>').gtin, null)
  t.equal(read('<p>ISBN-13: 978-0-306-40615-7</p>').gtin, '9780306406157')
})

t.test('a page that is not about one product gives no record', async (t) => {
  const listed = [1, 2, 3].map((id) => ({
    '@type': 'Product',
    name: `Stove ${id}`,
    sku: `S${id}`,
    offers: { price: id },
  }))
  const pages = {
    'a category': `<h1>Tents</h1><div class="filter"><span class="price">$10</span> - <span class="price">$500</span><label>In stock</label></div>${cards(8)}`,
    'a category with a starting price': `<h1>Tents</h1><p class="price">from $11.00</p>${cards(8)}`,
    'a category of one': `<h1>Tents</h1>${cards(1)}`,
    'a category with no links': `<h1>Tents</h1>${[1, 2, 3].map((id) => `<div class="item"><h3>Tent ${id}</h3><p class="price">$${id}9.00</p>${BUY}</div>`).join('')}`,
    'a category as a table': `<h1>Tents</h1><table>${[1, 2, 3].map((id) => `<tr><td>Tent ${id}</td><td class="price">$${id}9.00</td><td>${BUY}</td></tr>`).join('')}</table>`,
    'a category with markup for each item': `<h1>Stoves</h1>${listed.map(jsonLd).join('')}${cards(3)}`,
    'a category with a list in its markup': `<h1>Stoves</h1>${jsonLd({ '@type': 'ItemList', itemListElement: listed })}`,
    'a category marked as a product': `<h1>Trail Tent</h1>${productLd({ '@type': 'AggregateOffer', lowPrice: 11, highPrice: 81 })}${cards(8)}`,
    'a category whose items are named like it': `<h1>Stove</h1>${listed.map(jsonLd).join('')}${cards(3)}`,
    'a category in microdata': `<h1>Tents</h1>${[1, 2].map((id) => `<div itemscope itemtype="http://schema.org/Product"><b itemprop="name">Stove ${id}</b><i class="price">$${id}5.00</i>${BUY}</div>`).join('')}`,
    'a review':
      '<h1>Trail Tent review</h1><p>At $249 it is not cheap.</p><a class="btn" href="https://store.test/t">Buy now</a>',
    'a search': `<h1>Results for “Stove 1”</h1>${cards(3)}`,
    'a missing page': `<h1>Page not found</h1>${productLd({ price: 79 }, { sku: 'TT-200' })}${cards()}`,
    'a missing page in other words': `<h1>Oops!</h1><p>This product is no longer available.</p>${cards()}`,
    'an article': '<h1>How to choose a tent</h1><p>A good one costs about $200.</p><p>Ours is $79.</p>',
    'a cart': `<h1>Your cart</h1><p>Trail Tent</p><p class="price">$79.00</p><p>Total: $83.95</p><button>Checkout</button>`,
    'a home page': cards(6),
    'a bot check': '<title>Just a moment...</title>',
  }
  for (const [kind, html] of Object.entries(pages))
    t.equal(readItem('product', framed(html)), undefined, kind)
  t.equal(readItem('product', ''), undefined)
})
