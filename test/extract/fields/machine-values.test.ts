import t from 'tap'
import { extractorOf, fieldOf, pageUrl, readField } from '../support/read.ts'

const PROBLEM = 'a problem'
const jsonLd = (json) => `<script type="application/ld+json">${json}</script>`

function readIn(settings, field, text, kind = 'html') {
  const extractor = extractorOf({ fields: { field, anything: { regex: '\\w' } } }, settings)
  const { records, problems } = extractor.read({ url: pageUrl, kind: kind as 'html', text })
  return problems.length > 0 ? PROBLEM : records[0].values.field
}

const inGerman = (field, text, kind?) => readIn({ locale: 'de' }, { type: 'number', ...field }, text, kind)

t.test('a moment is read from <time>, whether the selector is at it, around it or in it', async (t) => {
  const markup =
    '<p>Posted <time datetime="2027-03-04T10:00+01:00"><b>4 March 2027</b></time> · 3 comments</p>'
  for (const css of ['time', 'p', 'b'])
    t.equal(fieldOf({ css, type: 'datetime' }, markup), '2027-03-04T09:00:00.000Z')
  t.equal(fieldOf({ afterLabel: 'Posted', type: 'time' }, markup), '10:00:00')
  t.equal(fieldOf('time', markup), '4 March 2027')
  t.equal(fieldOf({ css: 'time', regex: '.+', type: 'datetime' }, markup), '2027-03-04T00:00:00.000Z')
})

t.test('the text of <time> counts only where it says more of the same moment', async (t) => {
  for (const [type, markup, expected] of [
    ['date', '<time datetime=2027-03-04>04/03/2027</time>', '2027-03-04'],
    ['date', '<time datetime=2027-03-04T10:00Z>04/03/2027</time>', '2027-03-04'],
    ['date', '<time datetime=2027-03-04T10:00Z>3 days ago</time>', '2027-03-04'],
    ['date', '<time datetime=2027-03-04T23:30Z>5 March 2027</time>', '2027-03-05'],
    ['date', '<time datetime=soon>5 March 2027</time>', '2027-03-05'],
    ['date', '5 March 2027 (changed <time datetime=2027-04-01>today</time>)', '2027-03-05'],
    ['date', '<time datetime=2027-03-04>4</time>–<time datetime=2027-03-06>6 March 2027</time>', PROBLEM],
    ['time', '<time datetime=20:00>8:00</time>', '20:00:00'],
    ['time', '<time datetime=2027-03-04T09:00Z>10:00</time>', '10:00:00'],
    ['datetime', '<time datetime=2027-03-04>4 March 2027</time>, 10:00', '2027-03-04T10:00:00.000Z'],
    ['datetime', '<time datetime=2027-03-04>Today</time>, 10:00', PROBLEM],
    [
      'datetime',
      '<time datetime=2027-03-04>Today</time> <time datetime=10:00>at ten</time>',
      '2027-03-04T10:00:00.000Z',
    ],
    ['datetime', '<time datetime=2027-03-04T10:00>4 March 2027 10:00 EST</time>', '2027-03-04T15:00:00.000Z'],
    [
      'datetime',
      '<i itemprop=startDate content=2027-03-04T10:00+01:00>Thursday</i>',
      '2027-03-04T09:00:00.000Z',
    ],
  ])
    t.equal(readIn({}, { css: 'p', type }, `<p>${markup}</p>`), expected, markup)
  const dated = { css: 'time', type: 'date', format: 'dd/MM/yyyy' }
  t.equal(fieldOf(dated, '<time datetime=2027-03-04>04/03/2027</time>'), '2027-03-04')
})

t.test('a number in a standard attribute has a decimal point in any locale', async (t) => {
  for (const [markup, expected] of [
    ['<data value=19.990>knapp zwanzig</data>', 19.99],
    ['<meter value=4.125 max=5></meter>', 4.125],
    ['<span itemprop=price content=19.990>19,99 €</span>', 19.99],
    ['<span property=schema:price content=19.990></span>', 19.99],
    ['<meta property=og:price:amount content=19.990>', 19.99],
    ['<meta itemprop=price content="1.234,50">', 1234.5],
    ['<span itemprop=price content="1.234,50"></span>', 1234.5],
    ['<span itemprop=price content=1.299>1.299,00 €</span>', 1299],
    ['<data value=1999>19,99 €</data>', 19.99],
  ] as const)
    t.equal(inGerman({ css: 'p > *' }, `<p>${markup}</p>`), expected, markup)
  t.equal(inGerman({ css: 'meta', attr: 'content' }, '<meta itemprop=price content="19.990">'), 19.99)
  t.equal(inGerman({ css: 'p' }, '<p>Note: <meter value=4.125></meter></p>'), 4.125)
  t.equal(inGerman({ css: 'p' }, '<p><data value=1.5>1,5</data> Mio.</p>'), 1_500_000)
  t.equal(inGerman({ css: 'data', map: { Ausverkauft: null } }, '<data value=0>Ausverkauft</data>'), null)
  t.equal(fieldOf({ css: 'i', type: 'currency' }, '<i itemprop=priceCurrency content=CAD>$</i>'), 'CAD')
})

t.test('a number in JSON-LD has a decimal point, unless the page shows the same numeral', async (t) => {
  const price = (text) => jsonLd(`{"price": "${text}"}`)
  t.equal(inGerman({ json: 'price' }, price('19.990')), 19.99)
  t.equal(inGerman({ regex: '"price": "(.+?)"' }, price('19.990')), 19.99)
  t.equal(inGerman({ json: 'price' }, '{"@context": "https://schema.org", "price": "19.990"}', 'json'), 19.99)
  t.equal(inGerman({ json: 'price' }, price('1.234,50')), 1234.5)
  t.equal(inGerman({ json: 'price' }, `${price('19.990')}<p>$19.990</p>`), 19990)
  t.equal(inGerman({ json: 'price', regex: '[\\d.]+' }, price('nur 1.299 € im Jahr')), 1299)
})

t.test('other data is read as its neighbours or the page show, or else is a problem', async (t) => {
  const prices = (...texts) => JSON.stringify(texts.map((price) => ({ price })))
  const first = { json: '$[0].price' }
  t.equal(inGerman(first, prices('1.299'), 'json'), PROBLEM)
  t.equal(inGerman(first, prices('1.299', '12.50'), 'json'), 1.299)
  t.equal(inGerman(first, prices('1.299', '12,50'), 'json'), 1299)
  t.equal(inGerman(first, prices('1.299', '12,50', '12.50'), 'json'), PROBLEM)
  t.equal(inGerman(first, prices('1.299 €'), 'json'), 1299)
  t.equal(inGerman({ ...first, type: 'integer' }, prices('1.299'), 'json'), 1299)
  t.equal(inGerman({ ...first, locale: 'de' }, prices('1.299'), 'json'), 1299)
  t.equal(inGerman({ ...first, locale: 'en' }, prices('1.299'), 'json'), 1.299)
  t.equal(inGerman({ css: 'rate' }, '<r><rate>1.085</rate><rate>11.4</rate></r>', 'xml'), 1.085)

  const data = { css: 'p', attr: 'data-price' }
  t.equal(inGerman(data, '<p data-price="19.990">Salz</p>'), PROBLEM)
  t.equal(inGerman(data, '<p data-price="19.990">19,99 €</p>'), 19.99)
  t.equal(inGerman(data, '<p data-price=19.990 id=a>19.990 €</p>'), 19990)
  t.equal(inGerman({ css: 'p', attr: 'title' }, '<p title="19.990">Salz</p>'), 19990)
  t.equal(inGerman({ regex: '<p>(.+)</p>' }, '<p>19.990</p>'), 19990)
  t.equal(inGerman({ regex: 'USD: (.+)' }, 'USD: 19.990', 'text'), 19990)
  t.throws(() => inGerman({ ...data, locale: 'zz' }, ''), /locale.*not a known locale/)
})

t.test('entities are decoded in JSON-LD, and in no other JSON', async (t) => {
  const json = '{"name": "Salt &amp; Pepper&#39;s", "a": [{"url": "/a?b=1&copy=2\\u0026amp;c=3"}]}'
  t.equal(fieldOf({ json: 'name' }, jsonLd(json)), "Salt & Pepper's")
  t.equal(fieldOf({ json: 'a[0].url' }, jsonLd(json)), '/a?b=1&copy=2&c=3')
  t.equal(fieldOf({ json: 'name' }, json, { kind: 'json' }), 'Salt &amp; Pepper&#39;s')
})

t.test('a faulty JSON-LD block gives its values or a problem, and never an inner object', async (t) => {
  for (const json of [
    '{"name": "Salt",}',
    '{"name": "Salt"};',
    '{"name": "Salt"}}',
    '{"a": 1}\n{"name": "Salt"}',
    '{"a": "Joe\\\'s 5\\ kg\nbag", "name": "Salt"}',
    '{&quot;name&quot;: &quot;Salt&quot;}',
    '//<![CDATA[\n{"name": "Salt"}\n//]]>',
  ])
    t.strictSame(readField({ json: 'name' }, jsonLd(json)), { value: 'Salt', problems: [] }, json)
  for (const json of [
    "{'name': 'Salt'}",
    '{name: "Salt", brand: {"name": "Acme"}}',
    '{"name": "5" bag", "brand": {"name": "Acme"}}',
    '{"name": "Salt", "offers": {',
    '"name": "Salt"',
  ]) {
    const { value, problems } = readField({ json: 'name' }, jsonLd(json))
    t.equal(value, null, json)
    t.match(problems[0]?.message, /In <script>: The JSON is not valid/)
  }
})
