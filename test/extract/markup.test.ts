import t from 'tap'
import { decodePage } from '../../src/document/decode.ts'
import { pageOf, suggestChecked } from '../induce/suggest/support.ts'
import { extract, fieldOf, readField } from './support/read.ts'
import { readResponse } from './support/responses.ts'

const XHTML = `<?xml version="1.0"?><html xmlns="http://www.w3.org/1999/xhtml"><head><title/><script src="/a/b.js"/>
  <script>/*<![CDATA[*/ var data = {"tag": "<i/>"} /*]]>*/</script><!-- <b/> --></head>
  <body><p><a id="top"/><b class="old" />Salt<br/><![CDATA[& <Pepper>]]></p><textarea/><p>Oil</p></body></html>`

t.test('XHTML is read by its content type, as a browser reads it', async (t) => {
  const group = { each: 'p', fields: { name: ':scope', old: '.old', tag: { json: 'tag', scope: 'page' } } }
  const expected = ['Salt & <Pepper>', 'Oil'].map((name) => ({ name, old: null, tag: '<i/>' }))
  for (const type of ['application/xhtml+xml', 'application/xml'])
    t.strictSame(readResponse(group, XHTML, type), expected)
  t.strictSame(readResponse(group, XHTML, 'text/html'), [])
})

const rss = (item) => `<rss version="2.0"><channel><item>${item}</item></channel></rss>`
const atom = (entries) =>
  `<feed xmlns="http://www.w3.org/2005/Atom" xml:base="https://news.example/a/">${entries}</feed>`

t.test('a feed is XML whatever its content type', async (t) => {
  const feed = rss('<title><![CDATA[<html> explained]]></title><link>https://news.example/1</link>')
  const group = { each: 'item', fields: { title: 'title', link: { css: 'link', type: 'url' } } }
  for (const start of ['', '\n<?xml version="1.0"?>', '<!-- cached --><?xml-stylesheet href="a.xsl"?>\n'])
    for (const type of ['text/html', 'text/plain', undefined])
      t.strictSame(readResponse(group, start + feed, type), [
        { title: '<html> explained', link: 'https://news.example/1' },
      ])
  t.equal(decodePage(Buffer.from(atom('')), 'text/html').kind, 'xml')
  t.equal(decodePage(Buffer.from('<feed-list></feed-list>'), 'text/html').kind, 'html')
})

t.test('the HTML in an RSS item is shown as text', async (t) => {
  const read = (field, item) =>
    readResponse({ each: 'item', fields: { field } }, rss(item), 'text/xml')[0].field
  for (const html of [
    '&lt;p&gt;Salt &amp;amp; &lt;b&gt;P&lt;/b&gt;epper&lt;/p&gt;',
    '<![CDATA[<p>Salt &amp; <b>P</b>epper<script>a()</script>]]>',
    '<p>Salt &amp; <b>P</b>epper</p>',
    'Salt &amp; Pepper',
  ]) {
    t.equal(read('description', `<description>${html}</description>`), 'Salt & Pepper', html)
    t.equal(read('content|encoded', `<content:encoded>${html}</content:encoded>`), 'Salt & Pepper')
  }
  t.equal(read('title', '<title><![CDATA[Joe&#8217;s]]></title>'), 'Joe’s')
  const described = '<description><![CDATA[<img src="/p.jpg"><p>One<p>Two]]></description>'
  t.equal(read({ css: 'description', attr: 'src' }, described), '/p.jpg')
  t.equal(read({ css: 'description', line: -1 }, described), 'Two')
  const other = '<parts><description>a &lt;b&gt; c</description></parts>'
  t.strictSame(readResponse({ fields: { text: 'description' } }, other, 'text/xml'), [{ text: 'a <b> c' }])
})

const readEntry = (field, entry) =>
  readResponse(
    { each: 'entry', fields: { field, id: 'id' } },
    atom(`<entry xml:base="b/"><id>1</id>${entry}</entry>`),
  )[0].field

t.test('an Atom text is read by its type', async (t) => {
  t.equal(readEntry('title', '<title>a &lt;b&gt; &amp;amp;</title>'), 'a <b> &amp;')
  t.equal(readEntry('title', '<title type="html">a &lt;b&gt;&amp;amp;&lt;/b&gt;</title>'), 'a &')
  const xhtml =
    '<x:div xmlns:x="http://www.w3.org/1999/xhtml"><x:script/><x:p>S<x:b>alt</x:b> &lt;é</x:p><x:p>Oil</x:p></x:div>'
  t.equal(readEntry('content', `<content type="xhtml">${xhtml}</content>`), 'Salt <é Oil')
})

t.test('an Atom link is the alternate one, resolved against xml:base', async (t) => {
  const links = '<link rel="edit" href="/edit"/><link type="application/pdf" href="1.pdf"/><link href="1"/>'
  t.equal(readEntry({ css: 'link', type: 'url' }, links), 'https://news.example/a/b/1')
  t.equal(readEntry({ css: 'link', attr: 'href', type: 'url' }, links), 'https://news.example/a/b/1')
  t.equal(readEntry('link', links), '1')
  t.equal(readEntry({ css: 'link[rel=edit]', type: 'url' }, links), 'https://news.example/edit')
  t.equal(readEntry({ css: 'link', type: 'url' }, '<link rel="enclosure" href="1.mp3"/>'), null)
})

t.test("a detail link in Atom is the entry's alternate one", async (t) => {
  const group = { each: 'entry', fields: { id: 'id' }, detail: { link: 'link', fields: { text: 'p' } } }
  const feed = atom('<entry><id>1</id><link rel="edit" href="/edit"/><link href="1"/></entry>')
  t.equal(extract(group, feed, { kind: 'xml' }).records[0].detailUrl, 'https://news.example/a/1')
})

t.test('ruby text is left out, unless it is selected', async (t) => {
  const markup = '<p><ruby>京<rt>きょう</rt>都<rp>(<rt>と<rp>)<rtc>Kyoto</ruby></p>'
  t.equal(fieldOf('p', markup), '京都')
  t.equal(fieldOf({ regex: '<p>(.+)</p>' }, '<p><ruby>京<rt>きょう</rt>都<rt>と</rt></ruby></p>'), '京都')
  t.strictSame(fieldOf({ css: 'rt', list: true }, markup), ['きょう', 'と'])
})

t.test('an email address that a CDN hid is decoded, or else is a problem', async (t) => {
  const hex = Buffer.from([0x5a, ...Buffer.from('zoë@inn.example').map((byte) => byte ^ 0x5a)]).toString(
    'hex',
  )
  const notice = '[email&#160;protected]'
  const markup = `<p>Mail: <a href="/cdn-cgi/l/email-protection#${hex}"><span data-cfemail="${hex}">${notice}</span></a></p>`
  for (const field of [
    'span',
    'a',
    { afterLabel: 'Mail' },
    { css: 'p', textNode: 1 },
    { regex: 'Mail: (.+)</p>' },
  ])
    t.equal(fieldOf(field, markup), 'zoë@inn.example')
  t.equal(fieldOf({ css: 'a', attr: 'href' }, markup), 'mailto:zoë@inn.example')
  for (const lost of [`<p>Write to ${notice}</p>`, `<p data-cfemail="zz">${notice}</p>`]) {
    const { value, problems } = readField('p', lost)
    t.equal(value, null)
    t.match(problems[0].message, /CDN/)
  }
})

t.test('suggest reads an Atom feed as a feed reader does', async (t) => {
  const entry = (n) =>
    `<entry><title type="html">&lt;b&gt;Post&lt;/b&gt; ${n}</title><link rel="edit" href="/e/${n}"/><link href="${n}"/></entry>`
  const [{ records }] = suggestChecked([pageOf(atom(entry(1) + entry(2) + entry(3)), '/', 'xml')]).candidates
  t.strictSame(records[0], { title: 'Post 1', url: 'https://news.example/a/1' })
})

t.test("XML's declared entities and HTML's are decoded, within a limit", async (t) => {
  const read = (declarations, content) =>
    readResponse(
      { fields: { a: 'a' } },
      `<!DOCTYPE r [${declarations}]><r><a>${content}</a></r>`,
      'text/xml',
    )[0].a
  t.equal(
    read('', 'Caf&eacute;&nbsp;&amp;eacute; &nope; <![CDATA[&eacute;]]>'),
    'Café &eacute; &nope; &eacute;',
  )
  t.equal(read(`<!ENTITY inn "Inn"><!ENTITY full 'Old &inn;'>`, '&full;'), 'Old Inn')
  const levels = Array.from({ length: 9 }, (_, n) => `<!ENTITY e${n + 1} "${`&e${n};`.repeat(10)}">`)
  t.throws(() => read(`<!ENTITY e0 "abc">${levels.join('')}`, '&e9;'), /entities expand to more/)
})
