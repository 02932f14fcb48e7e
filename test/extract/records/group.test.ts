import t from 'tap'
import { extract, extractorOf, pageUrl, recordsOf } from '../support/read.ts'

const hotels = { collection: 'hotels', each: '.hotel', key: ['name'], fields: { name: 'h2' } }
const rooms = {
  collection: 'rooms',
  parent: 'hotels',
  each: 'li',
  key: ['type'],
  fields: { type: ':scope', hotel: { from: 'parent.name' } },
}
const textsOf = (group, markup) =>
  recordsOf({ ...group, fields: { text: ':scope' } }, markup).map(({ text }) => text)

t.test('a page gives one record, unless nothing on it was found', async (t) => {
  const group = { fields: { id: { param: 'id' }, name: 'h1', stars: { css: '.stars', default: '0' } } }
  t.same(recordsOf(group, '<h1>Inn</h1>', { params: { id: 4 } }), [{ id: '4', name: 'Inn', stars: '0' }])
  t.match(extract(group, '<p>Gone</p>', { params: { id: 4 } }), {
    records: { length: 0 },
    rejections: undefined,
  })
})

t.test('a record may run over siblings or down a grid', async (t) => {
  t.same(textsOf({ each: 'dt', until: 'hr' }, '<dl><dt>a<dd>1</dd>2<dt>b<dd>3</dd><hr>c'), ['a 1 2', 'b 3'])
  t.same(textsOf({ each: 'a', since: 'br', until: 'br' }, '1. <a>a</a> x<br>2. <a>b</a> y'), [
    '1. a x',
    '2. b y',
  ])
  t.same(textsOf({ each: 'tr:first td', stack: 2 }, '<table><tr><td>a<td>b<tr><td>1<td>2<tr><td>end'), [
    'a 1',
    'b 2',
  ])
  t.same(textsOf({ each: 'p', limit: 1 }, '<p>a<p>b'), ['a'])
  const fields = { id: { attr: 'id' }, second: ':scope > dd:nth-of-type(2)' }
  t.same(recordsOf({ each: 'dt', until: 'dt', fields }, '<dt id=a><dd>1<dd>2<dt id=b><dd>3<dd>4'), [
    { id: 'a', second: '2' },
    { id: 'b', second: '4' },
  ])
})

t.test('the named groups of an expression are fields', async (t) => {
  const fields = { rate: { type: 'number' } }
  const rates = [{ rate: 1.5, code: 'USD' }]
  t.same(
    recordsOf({ regex: '(?m)^(?<code>\\w+)\\|(?<rate>[\\d,]+)$', fields }, 'Today\r\nUSD|1,5\r\n', {
      kind: 'text',
    }),
    rates,
  )
  const markup = '<ul><li><b>EUR</b>2</li></ul><ol><li><b><i>US</i>D</b>1.5</li></ol>'
  t.same(recordsOf({ regex: '<b>(?<code>.*?)</b>(?<rate>[\\d.]+)', within: 'ol', fields }, markup), rates)
})

t.test('children are read inside their parent and linked to it', async (t) => {
  const markup = '<div class=hotel><h2>A</h2><li>Twin</div><div class=hotel><h2>B</h2><li>Twin<li>Suite</div>'
  const { records } = extract([hotels, rooms], markup)
  const [a, b, ...children] = records
  t.same(
    children.map(({ parentId, values }) => [parentId, values.hotel]),
    [
      [a.id, 'A'],
      [b.id, 'B'],
      [b.id, 'B'],
    ],
  )
  t.equal(new Set(records.map(({ id }) => id)).size, 5)
})

t.test('a record with no key, no required field or no parent is rejected with the cause', async (t) => {
  const fields = { name: 'h2', city: { css: 'i', required: true } }
  const markup =
    '<div class=hotel><i>Rome</i><li>Twin</div><div class=hotel><h2>B</h2></div><div class=hotel></div>'
  t.match(extract([{ ...hotels, fields }, rooms], markup), {
    records: { length: 0 },
    rejections: [{ cause: 'absent' }, { cause: 'absent' }, { cause: 'absent' }],
    problems: [{ message: /key field name/ }, { message: /required field city/ }, { message: /no parent/ }],
  })
})

t.test('of two records with one key the first wins, and equal records with no key both stay', async (t) => {
  const markup = '<p><b>A</b><i>1</i><p><b>A</b><i>1</i><p><b>A</b><i>2</i>'
  const group = { each: 'p', fields: { name: 'b', n: 'i' } }
  t.match(extract({ ...group, key: ['name'] }, markup), {
    records: { length: 1, 0: { values: { n: '1' } } },
    problems: { length: 1, 0: { raw: '["A"]' } },
  })
  t.equal(extract(group, markup).records.length, 3)
})

t.test('a real "no results" page is told from a broken one', async (t) => {
  const outcome = (empty, text, page = {}) => {
    const { records, emptyGroups } = extract({ each: 'li', empty, fields: { text: ':scope' } }, text, page)
    return [records.length, emptyGroups]
  }
  t.same(outcome('.none', '<p class=none>Sorry'), [0, [0]])
  t.same(outcome('.none', '<p class=none hidden>Sorry'), [0, []])
  t.same(outcome('No flights (yet).', '<li>no <b>flights</b>\n(yet).'), [0, [0]])
  t.same(outcome('No flights', '<li>AMS<li>No flights on Sunday'), [2, []])
  t.same(outcome('0 results', '<p>10 results'), [0, []])
  t.same(outcome('No flights', '<script>"No flights"</script>Checking your browser'), [0, []])
  t.same(outcome('没有航班', '{"message": "\\u6ca1\\u6709\\u822a\\u73ed"}', { kind: 'json' }), [0, [0]])
  t.same(outcome('$.flights', '{"flights": []}', { kind: 'json' }), [0, [0]])
  t.same(outcome('$.flights', '{"error": 1}', { kind: 'json' }), [0, []])
})

t.test('the children of a parent that is gone are gone too', async (t) => {
  const hotel = { collection: 'hotels', empty: 'No such hotel', fields: { name: 'h1' } }
  t.match(extract([hotel, rooms], '<h1>No such hotel</h1><li>Home'), {
    records: { length: 0 },
    rejections: undefined,
    emptyGroups: [0, 1],
  })
})

t.test('a detail page completes a record', async (t) => {
  const fields = { phone: { css: '.tel', required: true } }
  const read = (link) => extractorOf({ ...hotels, detail: { link, fields } })
  const page = {
    url: pageUrl,
    kind: 'html',
    text: '<div class=hotel><a href="../inn#top"><h2>A&B</h2></a></div>',
  }
  t.equal(read('h2').read(page).records[0].detailUrl, 'https://hotels.example/city/inn')
  t.equal(read('/find?q={name}').read(page).records[0].detailUrl, 'https://hotels.example/find?q=A%26B')
  t.has(read('a').readDetail({ ...page, text: '<p class=tel>555' }, 0), {
    values: { phone: '555' },
    problems: [],
  })
  t.match(read('a').readDetail(page, 0), { values: { phone: null }, problems: [{ field: 'phone' }] })
})
