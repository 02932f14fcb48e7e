import t from 'tap'
import { compileResolver } from '../../../src/extract/links/resolve.ts'
import { seeded } from '../../support/random.ts'
import { extract, extractorOf, pageUrl } from '../support/read.ts'

const group = { fields: { name: 'h1' } }
const linksIn = (text, page = {}) =>
  extract(group, text, page, { records: false, links: true }).links.map((link) =>
    link.replace('https://hotels.example', ''),
  )

t.test('links resolve against <base>', async (t) => {
  t.same(linksIn('<base href="/stay/"><a href="inn-4">'), ['/stay/inn-4'])
})

t.test('links come from anchors, maps, frames and refreshes, once each', async (t) => {
  const markup = `<meta http-equiv=Refresh content="0; URL='/moved'"><a href=" a#x "></a><a href=a></a><a href="mailto:a@b"></a>
    <a href="javascript:go()"></a><a href="http://[bad"></a><map><area href="/b?x=1&amp;y=2"></map><iframe src="//other.example"></iframe>
    <!-- <a href=/comment> --><script>'<a href=/script>'</script><template><a href=/inert></template>`
  t.same(linksIn(markup), ['/moved', '/city/rome/a', '/b?x=1&y=2', 'https://other.example/'])
  t.same(linksIn('<frameset><frame src=/menu><frame src=/main></frameset>'), ['/menu', '/main'])
  t.same(linksIn('<rss><item><link>/news</link></item></rss>', { kind: 'xml' }), ['/news'])
})

t.test("a link's query is written in the page's encoding", async (t) => {
  t.same(linksIn('<a href="/京?q=北京">', { encoding: 'GBK' }), ['/%E4%BA%AC?q=%B1%B1%BE%A9'])
})

t.test('the quick route for plain links agrees with the URL parser', async (t) => {
  const random = seeded(1)
  const parts = [
    '/',
    '/',
    'a',
    'B1',
    '.',
    '..',
    '?',
    '#',
    '%2e',
    '=',
    '&',
    ':',
    '@',
    ' ',
    "'",
    '\\',
    '-',
    'é',
    'https://hotels.example',
    '.org',
  ]
  const differences = []
  for (const base of [pageUrl, 'https://hotels.example', 'http://user:pw@hotels.example:81/a/?b/c#d']) {
    const resolve = compileResolver(base)
    for (let round = 0; round < 20_000; round++) {
      const href = Array.from({ length: random.int(1, 6) }, () => random.pick(parts)).join('')
      const url = URL.parse(href, base)
      const wanted = url?.protocol.match(/^https?:/) ? url.href.split('#')[0] : undefined
      if (resolve(href) !== wanted) differences.push([base, href])
    }
  }
  t.same(differences.slice(0, 5), [])
})

t.test('the next page is found by a selector or a JSONPath', async (t) => {
  const nextOf = (next, text, kind = 'html') =>
    extractorOf(group, { discover: { type: 'links', next } }).read({ url: pageUrl, kind, text }).next
  t.equal(nextOf('.next', '<li class=next><a href="?p=2">›</a>'), `${pageUrl}?p=2`)
  t.equal(nextOf('.next', '<a class=next href="#">›</a>'), undefined)
  t.equal(nextOf('$.next', '{"next": "?p=3"}', 'json'), `${pageUrl}?p=3`)
})
