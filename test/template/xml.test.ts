import { readFileSync } from 'node:fs'
import t from 'tap'
import { escapeMarkup } from '../../src/export/markup.ts'
import { compileTemplate } from '../../src/extract/compile.ts'
import { load, refusal } from './support.ts'

const sequence = `<link>http://inns.example/show.asp</link><type>sequence</type>
<params><param><name>id</name><value type="counter"><from>1</from><to>5000</to></value></param></params>`
const file = (groups, discovery = sequence) =>
  `<site><name>宾馆</name><key>inns</key><locale>zh</locale>${discovery}\n<props>${groups}</props></site>`
const regx = (exp, props) =>
  `<regx><exp>${escapeMarkup(exp)}</exp>${Object.entries(props)
    .map(([field, group]) => `<prop><field>${field}</field><group>${group}</group></prop>`)
    .join('')}</regx>`
const group = (table, type, ...regxes) =>
  `<group><table>${table}</table><type>${type}</type>${regxes.join('')}</group>`
const hotel = group('hotels', 1, regx('<h2>\\s*([\\u4e00-\\u9fff]+)\\s*</h2>', { name: 1 }))

const recordsOf = (groups, text, kind = 'html') =>
  compileTemplate(load(file(groups))).read({ url: 'http://inns.example/', kind, text }).records
const valuesOf = (groups, text) => recordsOf(groups, text).map(({ values }) => values)

t.test('key, name, table and field take their JSON places', async (t) => {
  t.match(load(file(hotel.replace('<field>', '<name>宾馆名称</name><field>'))), {
    name: 'inns',
    label: '宾馆',
    discover: {
      type: 'sequence',
      url: 'http://inns.example/show.asp',
      params: { id: { from: 1, to: 5000 } },
    },
    extract: [{ collection: 'hotels', fields: { name: { label: '宾馆名称' } } }],
  })
})

t.test('a group of type 1 is the parent of the repeated ones, wherever it stands', async (t) => {
  const rooms = (type) => group('rooms', type, regx('<li>(.+?):(\\d+)', { kind: 1, price: 2, cost: 2 }))
  const page = '<li>单人间:280<li>套房:900<li>别墅:2000<h2> 镕城酒店 </h2>'
  const [inn, ...children] = recordsOf(rooms(0) + hotel, page)
  t.same(inn.values, { name: '镕城酒店' })
  t.same(
    children.map(({ parentId }) => parentId),
    [inn.id, inn.id, inn.id],
  )
  t.same(children[1].values, { kind: '套房', price: '900', cost: '900' })
  t.equal(recordsOf(rooms(2), page).length, 2)
})

t.test('with several expressions, a missing value never shifts the later ones', async (t) => {
  const rooms = group('rooms', 0, regx('<(b|i)>(\\w+)</\\1>', { kind: 2 }), regx('¥(\\d+)', { price: 1 }))
  t.same(valuesOf(rooms, '<b>A</b>¥1 <i>B</i> <b>C</b>\n¥3'), [
    { kind: 'A', price: '1' },
    { kind: 'B', price: null },
    { kind: 'C', price: '3' },
  ])
})

t.test('a group that takes no part in the match gives null', async (t) => {
  t.same(valuesOf(group('inns', 1, regx('(new )?(\\w+)!', { flag: 1, name: 2, all: 0 })), 'inn!'), [
    { flag: null, name: 'inn', all: 'inn!' },
  ])
})

t.test('common Java and .NET syntax works', async (t) => {
  for (const [exp, text, expected, number = 1] of [
    ['(?i)<H2>(inn)', '<h2>INN', 'INN'],
    ['(?s)a(.+)c', 'a1\n2c', '1 2'],
    ['(?s:a.)(.+)', 'a\nb\nc', 'b'],
    ['(?m)^(\\d+)$', 'a1\r\n22\r\nb', '22'],
    ['(?x) (\\d+) \\ m  # metres', '5m 7 m', '7'],
    ['\\A(\\p{Alpha}+)\\p{Punct}\\Z', 'ab!\n', 'ab'],
    ['([\\p{IsHan}\\p{Digit}]+)', 'x北京8x', '北京8'],
    ['(\\p{InCJKUnifiedIdeographs}+)\\p{IsCJKUnifiedIdeographs}', 'x北京市', '北京'],
    ['\\Q$(\\E(\\d+)\\h\\x{41}\\R', '$(5\u00a0A\r\n', '5'],
    ['\\<a\\ href\\=\\"([\\w-\\.\\/]+)\\"(?#link)', '<a href="/a-b.c"', '/a-b.c'],
    ['{([]a[]+)}', '{a][}', 'a]['],
    ["(?'q'[\"'])(?<text>.*?)\\k<q>", `"it's"`, "it's", 'text'],
  ])
    t.same(
      recordsOf(group('inns', 1, regx(exp, { value: number })), text, 'text')[0]?.values,
      { value: expected },
      exp,
    )
})

t.test('other syntax is refused by name, with its line', async (t) => {
  for (const [exp, name] of [
    ['(a++)', 'possessive quantifier'],
    ['((?>a))', 'atomic group'],
    ['(a)(?(1)b)', 'conditional'],
    ['(?<a-b>x)', 'balancing group'],
    ['([a-z&&[^b]])', 'class intersection'],
    ['([a-z-[b]])', 'class subtraction'],
    ['([a[bc]])', 'nested class'],
    ['\\G(a)', 'previous match'],
    ['(a)(?i)b', 'case sensitivity'],
    ['(\\p{javaLowerCase})', 'Unicode property'],
    ['(?<n>a)(b)', 'number these groups differently'],
    ['(a', 'Unterminated group'],
    ['a', 'no group 1'],
  ])
    t.match(
      refusal(() => load(file(group('inns', 1, regx(exp, { value: 1 }))))),
      new RegExp(`^line 3, <.*${name}`),
      exp,
    )
})

t.test('links and forms are written with the names of JSON', async (t) => {
  const links =
    '<Type>Links</Type><link>http://a.example/</link><link>http://b.example/</link><maxdepth>2</maxdepth><sitemap>true</sitemap>'
  t.strictSame(load(file(hotel, links)).discover, {
    type: 'links',
    start: ['http://a.example/', 'http://b.example/'],
    maxDepth: 2,
    sitemap: true,
  })
  const form = `<type>form</type><link>http://a.example/</link><method>POST</method><params>
    <param name="city"><value type="list"><item>007</item></value></param>
    <param name="day"><value type="dates" fromDate="today" days="7"/></param>
    <param name="route"><value><item from="PEK" to="SHA"/></value></param>
    <param name="promo"><value/></param></params>`
  t.strictSame(load(file(hotel, form)).discover.params, {
    city: ['007'],
    day: { fromDate: 'today', days: 7 },
    route: [{ from: 'PEK', to: 'SHA' }],
    promo: [''],
  })
})

t.test('a misplaced or missing element is named', async (t) => {
  for (const [groups, message] of [
    [hotel.replace('<table>hotels</table>', ''), '<group>: needs <table>'],
    [hotel.replace('<type>1', '<type>all'), '0 for all'],
    [hotel.replaceAll('regx>', 'regex>'), 'regex: must be text'],
    [hotel.replace('&lt;h2&gt;', '<h2>').replace('&lt;/h2&gt;', '</h2>'), 'write < as &lt;'],
    [group('inns', 1, regx('(a)', { a: 1 }), regx('(b)', { a: 1 })), 'the field a is given twice'],
  ])
    t.match(
      refusal(() => load(file(groups))),
      message,
    )
})

t.test('the example of the manual works', async (t) => {
  const manual = readFileSync(new URL('../../docs/xml-templates.md', import.meta.url), 'utf8')
  const page = { url: 'http://inns.example/', kind: 'html', text: '<h2>镕城酒店</h2><li>套房: 900元' }
  const { records } = compileTemplate(load(/```xml\n([^`]+)/.exec(manual)[1])).read(page)
  t.same(
    records.map(({ values }) => values),
    [{ name: '镕城酒店' }, { kind: '套房', price: 900 }],
  )
})
