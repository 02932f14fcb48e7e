import t from 'tap'
import { extract, extractorOf, fieldOf, pageUrl, readField } from '../extract/support/read.ts'

const textIn = (markup) => fieldOf('#x', `<div id=x>${markup}</div>`)
const numberIn = (markup, rule = {}) =>
  readField({ css: '#x', type: 'number', ...rule }, `<div id=x>${markup}</div>`)

t.test('text is what a reader sees', async (t) => {
  t.equal(textIn('<li>Pool</li><li>S<b>pa</b></li><script>x=1</script>'), 'Pool Spa')
  t.equal(
    textIn(' Bed&nbsp;&amp;\r\n break&shy;fast<br>Ha\u0300<style>a{}</style><!-- b -->'),
    'Bed & breakfast Hà',
  )
  t.equal(textIn('<span style="display: none">0012</span>12 m<sup>2</sup><i hidden>x</i>'), '12 m2')
  t.equal(fieldOf('p', '<p hidden>asked for</p>'), 'asked for')
})

t.test('text holds no NUL and no lone surrogate', async (t) => {
  t.equal(textIn('a\0b'), 'ab')
  t.equal(fieldOf({ json: 'a' }, '{"a": "x\\u0000y"}', { kind: 'json' }), 'xy')
  t.equal(fieldOf({ json: 'a' }, '{"a": "x\\ud800y"}', { kind: 'json' }), null)
})

t.test('a garbled value is a problem that names the setting', async (t) => {
  t.match(readField('p', '<p>Caf\ufffd</p>'), {
    value: null,
    problems: [{ field: 'field', raw: 'Caf\ufffd', message: /fetch\.charset/ }],
  })
})

t.test('UTF-8 that was taken for windows-1252 is garbled too, but true windows-1252 is not', async (t) => {
  const western = { encoding: 'windows-1252' }
  t.match(readField('p', '<p>CafÃ©</p>', western), { value: null, problems: [{ message: /fetch\.charset/ }] })
  t.equal(fieldOf('p', '<p>«Café…»</p>', western), '«Café…»')
})

t.test('raised or styled cents become decimals', async (t) => {
  for (const [markup, value] of [
    ['$12<sup>50</sup>', 12.5],
    ['<sup>$</sup>1,299<sup>99</sup>', 1299.99],
    ['1.299<small>99</small> €', 1299.99],
    ['12€<sup>50</sup>', 12.5],
    ['1,79<sup>9</sup> €', 1.799],
    ['$3.45<sub>9</sub>', 3.459],
    ['12.<sup>50</sup>', 12.5],
    ['12<sup>,50</sup>', 12.5],
    ['<span>12</span> <span class="price-cents">50</span>', 12.5],
    ['<span>1,299<span class="decimal">.</span></span><span class="fraction">05</span>', 1299.05],
  ]) {
    t.same(numberIn(markup), { value, problems: [] }, markup)
  }
})

t.test('footnote marks and powers of units are no part of a number', async (t) => {
  for (const markup of [
    '120<sup>1</sup>',
    '120<sup>[12]</sup>',
    '$120<sup><a href=#n>12</a></sup>',
    '<sup>3</sup>120',
    '120 m<sup>2</sup>',
    '120,00 €<sup>2</sup>',
  ]) {
    t.same(numberIn(markup), { value: 120, problems: [] }, markup)
  }
})

t.test('digits that the markup parts for no clear reason are a problem, never one number', async (t) => {
  for (const markup of [
    '12<sup>50</sup>',
    '12 <sup>500</sup>',
    '10<sup>3</sup>',
    '2<sup>8</sup>',
    '179<sup>9</sup>',
    '120<sub>2</sub>',
    '1.0854<sup>2</sup>',
    '1.08<sup>54</sup>',
    '1,79<small>9</small> €',
    '12<b>50</b>',
    '12<br>500',
    '<s>$100</s><b>80</b>',
    '1<sup>1</sup>⁄<sub>2</sub>',
    '１２<sup>５０</sup>',
    '$12<sup>10%</sup>',
  ]) {
    t.match(numberIn(markup), { value: null, problems: [{ message: /sets apart/ }] }, markup)
  }
  t.match(numberIn('Only 12<br>500 left', { regex: '[\\d ]{3,}' }), {
    value: null,
    problems: [{ raw: '12 500' }],
  })
  t.equal(numberIn('12<br>500', { regex: '12 (\\d+)' }).value, 500)
  t.equal(numberIn('5<sup>1</sup><br>500', { line: 1 }).value, 500)
})

t.test("a number from another field's text is not made of digits that the markup parts", async (t) => {
  const read = (markup, text, number) => {
    const { records, problems } = extract(
      { fields: { text, number: { ...number, type: 'number' } } },
      `<p>${markup}</p>`,
    )
    return [records[0].values.number, problems.length]
  }
  for (const text of ['p', { regex: '<p>(.*)</p>' }]) {
    for (const number of [{ from: 'text' }, { join: '{text}' }]) {
      for (const markup of [
        '12<br>500',
        '5<sup>100</sup>',
        '12<sup><a>100</a></sup>',
        '<s>100</s><b>800</b>',
      ])
        t.same(read(markup, text, number), [null, 1], markup)
      t.same(read('<b>12 500</b>', text, number), [12500, 0])
      t.same(read('$12<sup>50</sup>', text, number), [12.5, 0])
    }
  }
  t.same(read('12<br>500', 'p', { from: 'text', regex: '\\d+$' }), [500, 0])
})

t.test('in a string, too, cents stay apart', async (t) => {
  t.equal(textIn('$12<sup>50</sup>'), '$12 50')
  t.equal(textIn('$12<span class=c>50</span>'), '$12 50')
  t.equal(textIn('CA<b>1</b>234'), 'CA1234')
})

t.test("a number from a text is checked in a detail page's groups too", async (t) => {
  const rooms = {
    collection: 'rooms',
    each: 'p',
    fields: { text: ':scope', price: { from: 'text', type: 'number' } },
  }
  const extractor = extractorOf({
    each: 'li',
    fields: { name: 'a' },
    detail: { link: 'a', fields: {}, extract: [rooms] },
  })
  const { problems } = extractor.readDetail({ url: pageUrl, kind: 'html', text: '<p>12<br>500' }, 0)
  t.match(problems, [{ field: 'price', message: /sets apart/ }])
})
