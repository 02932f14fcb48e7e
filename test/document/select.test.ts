import { load } from 'cheerio'
import t from 'tap'
import { compileCheerioQuery } from '../../src/document/cheerio/select.ts'
import { parseDocument } from '../../src/document/document.ts'
import { compileQuery } from '../../src/document/fast-html/matcher/query.ts'
import { openHtml } from '../../src/document/html.ts'
import { compileSelector } from '../../src/document/select.ts'
import { parseSelectorList } from '../../src/document/selector-syntax.ts'
import { visibleText } from '../../src/document/text.ts'

const page = `<div class=outer><ul id=list><li class=a>one</li><li>two <b>2</b></li><li class=a>three <b>3</b></li><li>four</li></ul>
<dl><dt>Stars</dt><dd>5</dd><dt>Rooms</dt><dd>80</dd></dl></div>`
const textsOf = (css, scope = openHtml(Buffer.from(page))) =>
  compileSelector(css)
    .all(scope)
    .map((element) => visibleText(element))

t.test("jQuery's additions select what cheerio selects", async (t) => {
  const $ = load(page)
  // biome-ignore format: a list of cases
  const selectors = [
    'li:first', 'li:last', 'li:eq(1)', 'li:eq(-1)', 'li:gt(1)', 'li:lt(2)', 'li:even', 'li:odd', 'li:not(:first)', 'li:gt(0):lt(2)',
    'li:gt(0) b', 'li:eq(2) > b', 'li:gt(0).a', 'li:has(b)', 'li:has(+ .a)', 'dt:contains("Rooms") + dd', 'dd:last, li:first',
    'li:icontains(TWO)', 'li:is(.a, :last-child)', 'LI:nth-child(even)',
  ]
  for (const css of selectors) {
    const wanted = $(css)
      .toArray()
      .map((element) => $(element).text())
    t.ok(wanted.length > 0)
    t.same(textsOf(css), wanted, css)
  }
})

t.test('a selector is relative to its scope', async (t) => {
  const document = openHtml(Buffer.from(page))
  const [list, term] = ['ul', 'dt'].map((css) => compileSelector(css).first(document))
  t.same(textsOf('.outer b', list), [])
  t.same(textsOf('#list b', list), ['2', '3'])
  t.same(textsOf('> .a', list), ['one', 'three 3'])
  t.same(textsOf(':scope', term), ['Stars'])
  t.same(textsOf('+ dd', term), ['5'])
  t.same(textsOf('dt:first + dd'), ['5'])
  t.same(textsOf('~ dd, :scope', term), ['Stars', '5', '80'])
})

t.test(':contains sees text as a reader does', async (t) => {
  t.same(textsOf('p:contains("Check in")', parseDocument('<p>Check&nbsp;\n in</p><p>Checkin</p>')), [
    'Check in',
  ])
})

t.test('XML is case-sensitive, with prefixes as written', async (t) => {
  const feed = parseDocument(
    '<g:Env><Cube Rate="1">a</Cube><cube>b</cube><g:name><![CDATA[<c>]]></g:name></g:Env>',
    'xml',
  )
  t.same(textsOf('Cube[Rate]', feed), ['a'])
  t.same(textsOf('cube', feed), ['b'])
  t.same([textsOf('g\\:name', feed), textsOf('g|name', feed), textsOf('name', feed)], [['<c>'], ['<c>'], []])
})

t.test('a faulty selector is refused with its cause', async (t) => {
  t.throws(() => compileSelector('h1::text'), /`attr` reads an attribute/)
  t.throws(() => compileSelector('li:eq(x)'), /whole number/)
  t.throws(() => compileSelector('li >'), /both sides/)
  t.throws(() => compileSelector('ul:has(li:first)'), /cannot be used here/)
  t.throws(() => compileSelector('li:odd b:has(:nope)'), /Unknown pseudo-class/)
  t.throws(() => compileSelector('li:nope'), /Unknown pseudo-class/)
})

t.test('where cheerio departs from CSS and jQuery, both routes follow CSS and jQuery', async (t) => {
  const markup = `<div id=a><div id=b><p id=c class=x>1</p><p id=d>2</p><h2 id=e class="w-1/2">3</h2></div></div><ul><li id=f></ul>`
  const $ = load(markup)
  const document = openHtml(Buffer.from(markup))
  const ids = (elements) => elements.map(({ attribs }) => attribs.id).join('')
  for (const [from, css, wanted] of [
    ['body', 'li:eq(-1)', 'f'],
    ['body', 'p:eq(-2)', 'c'],
    ['body', 'p:lt(-1)', 'c'],
    ['body', 'p:gt(-1)', ''],
    ['#a', ':last', 'e'],
    ['body', 'div:has(div p)', 'a'],
    ['#a', ':scope div', 'b'],
    ['#b', 'p:not(#a *)', ''],
    ['#c', '~ :not(p)', 'e'],
    ['#c', '~ :header', 'e'],
    ['#c', ':scope.x + p', 'd'],
    ['body', 'div:lt(2) > p', 'cd'],
    ['#b', 'p:first + *', 'd'],
    ['#b', 'p:first.x + p', 'd'],
    ['#b', '.w-1\\/2, :scope', 'be'],
  ]) {
    const scope = compileSelector(from).first(document)
    const byCheerio = compileCheerioQuery(parseSelectorList(css, 'search'), false)(scope, Infinity)
    t.same([ids(compileSelector(css).all(scope)), ids(byCheerio)], [wanted, wanted], css)
    t.not(ids($(from).find(css).toArray()), wanted, `cheerio still needs ${css} rewritten`)
  }
})

t.test('the fast matcher takes its subset, and leaves the rest to cheerio', async (t) => {
  const isFast = (css) => compileQuery(parseSelectorList(css, 'search'), false) !== undefined
  const fast = ['a, b > c', '+ dd:has(b)', 'tr:gt(0)', 'table:eq(2) tr:last > td', 'li:eq(-1)', '> a, > b']
  const others = [
    'tr:odd',
    'tr:gt(0) td',
    'li:eq(-2)',
    'li:first.a',
    'li:not(:first)',
    'a:first, b',
    '+ a, b',
  ]
  t.same([...fast, ...others].filter(isFast), fast)
})
