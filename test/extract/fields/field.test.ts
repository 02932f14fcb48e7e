import t from 'tap'
import { extract, extractorOf, fieldOf, readField, recordsOf } from '../support/read.ts'

t.test('a selector reads its first match, an attribute, or all matches', async (t) => {
  const markup =
    '<base href="/stay/"><meta name=city content=Rome><p></p><p title=" a  b">x</p><p>y</p><a href="inn-4#map">Inn</a>'
  t.equal(fieldOf('p', markup), null)
  t.same(fieldOf({ css: 'p', list: true }, markup), [null, 'x', 'y'])
  t.equal(fieldOf({ css: 'p[title]', attr: 'TITLE' }, markup), 'a b')
  t.equal(fieldOf('meta[name=city]', markup), 'Rome')
  t.equal(fieldOf({ css: 'a', type: 'url' }, markup), 'https://hotels.example/stay/inn-4#map')
  t.equal(fieldOf({ css: 'p', attr: 'constructor' }, markup), null)
})

t.test('loose text is reached by position', async (t) => {
  const markup = '<div><a>Inn</a> 12 <i>High</i> St<br>Leeds<small>(map)</small></div>'
  t.equal(fieldOf({ after: 'a', until: 'br' }, markup), '12 High St')
  t.equal(fieldOf({ after: 'br', omit: 'small' }, markup), 'Leeds')
  t.equal(fieldOf({ css: 'div', until: 'i' }, markup), 'Inn 12')
  t.equal(fieldOf({ css: 'div', omit: 'small', line: -1 }, markup), 'Leeds')
  t.equal(fieldOf({ css: 'div', textNode: 1 }, markup), '12')
})

t.test('steps run in order: omit, regex, map, default', async (t) => {
  const rule = {
    css: 'p',
    omit: 's',
    regex: 'Rate (\\w+)',
    map: { ND: null, free: 0 },
    default: -1,
    type: 'number',
  }
  t.equal(fieldOf(rule, '<p><s>Rate 9</s> Rate 7</p>'), 7)
  t.equal(fieldOf(rule, '<p>Rate free</p>'), 0)
  t.equal(fieldOf(rule, '<p>Rate ND</p>'), -1)
  t.match(readField(rule, '<p>Rate constructor</p>'), { value: null, problems: [{ raw: 'constructor' }] })
})

t.test('an expression alone searches the source and gives text', async (t) => {
  t.equal(fieldOf({ regex: '(?is)<H2>(.*?)</h2>' }, '<h2>Bed &amp;\r\n<b>Board</b></h2>'), 'Bed & Board')
  t.equal(
    fieldOf({ regex: 'go\\(\\"(.*?)"', type: 'url' }, 'go("/a?b=1&copy=2&amp;c")'),
    'https://hotels.example/a?b=1&copy=2&c',
  )
  t.same(fieldOf({ regex: '#(\\d)', list: true, type: 'integer' }, '#1 #2'), [1, 2])
})

t.test('a group named value wins over the first group', async (t) => {
  t.equal(fieldOf({ regex: `id=(["'])(?<value>.*?)\\1` }, "<p id='a7'>"), 'a7')
})

t.test('an absent number is null, and an unreadable one a problem too', async (t) => {
  const rule = { css: 'p', type: 'number' }
  t.same(readField(rule, '<p>-</p>'), { value: null, problems: [] })
  t.match(readField(rule, '<p>1.234,5,6</p>'), {
    value: null,
    problems: [{ collection: 'items', field: 'field', raw: '1.234,5,6' }],
  })
})

t.test('alternatives are tried in order, and a later success leaves no problem', async (t) => {
  const rules = [{ css: '.new', type: 'number', default: 0 }, '.old']
  t.same(readField(rules, '<p class=new>5</p><p class=old>7</p>'), { value: 5, problems: [] })
  t.same(readField(rules, '<p class=new>ask us</p><p class=old>7</p>'), { value: 7, problems: [] })
  t.same(readField(rules, '<p>x</p>'), { value: 0, problems: [] })
})

t.test('fields build on parameters, constants and each other, in any order', async (t) => {
  const fields = {
    pair: { join: '{code}/RUB' },
    rate: { css: 'b', type: 'number', divideBy: 'units' },
    code: { from: 'name', regex: '[A-Z]{3}' },
    units: { from: 'name', regex: '\\d+', type: 'integer' },
    name: 'i',
    id: { param: 'id', type: 'integer' },
    bank: { value: 'CBR' },
  }
  const [record] = recordsOf({ fields }, '<i>100 JPY</i><b>57.07</b>', { params: { id: '007' } })
  t.same(record, {
    pair: 'JPY/RUB',
    rate: 0.5707,
    code: 'JPY',
    units: 100,
    name: '100 JPY',
    id: 7,
    bank: 'CBR',
  })
  t.same(Object.keys(record), Object.keys(fields))
  t.match(extract({ fields }, '<i>yen</i><b>57.07</b>'), {
    records: [{ values: { pair: null, rate: null } }],
    problems: [{ field: 'rate', message: /units is null/ }],
  })
})

t.test('a record reads the page around it by scope and by heading', async (t) => {
  const markup =
    '<h1>Inns</h1><p>first</p><h2>Rome</h2><div><p>a</p><p>b</p></div><h2>Oslo</h2><p>c</p><p></p>'
  const fields = { name: ':scope', city: { heading: 'h2' }, title: { css: 'h1', scope: 'page' } }
  t.same(
    recordsOf({ each: 'p', fields }, markup).map((values) => Object.values(values).join()),
    ['first,,Inns', 'a,Rome,Inns', 'b,Rome,Inns', 'c,Oslo,Inns'],
  )
})

t.test("a url is the link in or around an element, and never the link's words", async (t) => {
  const url = (css, markup) => readField({ css, type: 'url' }, markup)
  t.equal(url('h2', '<h2><a href=/inn>Inn</a></h2>').value, 'https://hotels.example/inn')
  t.equal(url('h2', '<a href=/inn><h2>Inn</h2></a>').value, 'https://hotels.example/inn')
  t.equal(url('p', '<p><img src=/inn.jpg></p>').value, 'https://hotels.example/inn.jpg')
  t.equal(url('p', '<p><a href=/out?7>https://inn.example/</a></p>').value, 'https://inn.example/')
  t.equal(
    fieldOf({ afterLabel: 'Site', type: 'url' }, '<p>Site: <a href=/inn>here</a>'),
    'https://hotels.example/inn',
  )
  t.match(url('p', '<p>Call us'), { value: null, problems: [{ message: /words/ }] })
  t.match(url('p', '<p>www.inn.example'), { value: null, problems: [{ message: /scheme/ }] })
})

t.test('a number that passes through an expression or a join is not read again by the locale', async (t) => {
  const fields = {
    rate: { json: 'rate', regex: '[\\d.]+', type: 'number' },
    loss: { join: '-{rate}', type: 'number' },
  }
  const page = { url: 'https://bank.example/', kind: 'json', text: '{"rate": 1.085}' }
  t.same(extractorOf({ fields }, { locale: 'de' }).read(page).records[0].values, {
    rate: 1.085,
    loss: -1.085,
  })
})

t.test('a header that stands over two separate columns is a problem', async (t) => {
  const { records, problems } = extract(
    { table: { headers: ['Buy'] }, fields: { buy: { column: 'Buy' }, change: { column: 'Change' } } },
    '<table><tr><th>Buy<th>Change<th>Sell<th>Change<tr><td>1<td><td>2<td>+5</table>',
  )
  t.same(records[0].values, { buy: '1', change: null })
  t.match(problems, [{ message: /column 1; column 3/ }])
})

t.test("a labelled value ends at the next element of the label's class", async (t) => {
  const markup = '<p><i class=k>Rooms</i><i class=v>12</i><i class=k>Floors</i><i class=v>3</i>'
  t.equal(fieldOf({ afterLabel: 'Rooms' }, markup), '12')
})

t.test('XPath is refused by name, and a faulty expression is reported once', async (t) => {
  t.throws(() => fieldOf('//h1', ''), /XPath/)
  t.throws(() => fieldOf({ regex: '(' }, ''), /^(?!.*; extract).*field\.regex/)
})
