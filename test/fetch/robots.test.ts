import t from 'tap'
import { parseRobots } from '../../src/fetch/robots.ts'
import { needsCorpus, truthOf } from '../support/corpus.ts'
import { redirect, sessionAt, siteOf, textOf, times, watchedRoute } from './support.ts'

const origin = 'http://site.example'
const allows = (text, path) => parseRobots(origin, Buffer.from(text)).allows(origin + path)

t.test('the longest rule wins, also at the end of a redirect, and the file is fetched once', async (t) => {
  const site = await siteOf(t, {
    '/robots.txt': 'User-agent: *\nDisallow:\nDisallow: /book/\nAllow: /book/prices',
    '/offer': redirect('/book/cart'),
    '*': (response, { headers }) => response.end(headers['user-agent']),
  })
  const { get } = sessionAt(t, site.origin)
  const [prices, cart, offer] = await Promise.all([get('/book/prices'), get('/book/cart'), get('/offer')])
  t.match(textOf(prices), /^Gleanery\/\d/)
  t.equal(textOf(cart), 'skipped: Disallowed by robots.txt')
  t.equal(textOf(offer), `skipped: Disallowed by robots.txt: ${site.origin}/book/cart`)
  t.same(site.requests.sort(), ['/book/prices', '/offer', '/robots.txt'])
  t.equal((await sessionAt(t, site.origin, { robots: false }).get('/book/cart')).outcome, 'page')
})

t.test('groups and escapes follow RFC 9309', async (t) => {
  t.ok(allows('User-agent: *\nDisallow: /\n\nUser-agent: gleanery\nDisallow: /x', '/a'))
  t.notOk(allows('User-agent: Gleanery\nSitemap: /s.xml\nUser-agent: other\nDisallow: /', '/a'))
  t.notOk(allows('\uFEFFUSER-AGENT : *\r\ndisallow:/%7Eanna # private', '/~anna'))
  t.notOk(allows('User-agent: *\nDisallow: /baz', '/%62%61%7A'))
  t.notOk(allows('User-agent: *\nDisallow: /ツ', '/%e3%83%84'))
  t.ok(allows('User-agent: *\nDisallow: /a/b', '/a%2Fb'))
  t.ok(allows('User-agent: *\nDisallow: /', '/robots.txt'))
})

t.test('an absent file allows everything; an unreachable one fails the pages', async (t) => {
  const outcomeWith = async (route) => {
    const site = await siteOf(t, { '/robots.txt': route, '/': 'page' })
    return textOf(await sessionAt(t, site.origin, { retries: 0 }).get('/'))
  }
  t.equal(await outcomeWith((response) => response.writeHead(403).end('User-agent: *\nDisallow: /')), 'page')
  t.equal(await outcomeWith(redirect('/robots.txt')), 'page')
  t.match(await outcomeWith((response) => response.writeHead(503).end()), /^failed: HTTP 503.*robots.txt/)
  t.match(await outcomeWith((response) => response.destroy()), /^failed: .*robots.txt/)
})

t.test('Crawl-delay spaces the requests, and an absurd one fails them at once', async (t) => {
  const { seen, route } = watchedRoute(() => 0)
  const site = await siteOf(t, { '/robots.txt': 'User-agent: *\nCrawl-delay: 0.15', '*': route })
  const { get } = sessionAt(t, site.origin)
  const start = performance.now()
  await times(3, (index) => get(`/${index}`))
  t.ok(seen.starts.every((at, index) => at - start >= 148 * (index + 1)))

  const sleepy = await siteOf(t, { '/robots.txt': 'User-agent: *\nCrawl-delay: 86400' })
  t.match(textOf(await sessionAt(t, sleepy.origin).get('/')), /^failed: .*asks for a pause of 86400 s/)
})

t.test("Google's test suite passes, but for its own extensions", needsCorpus(), async (t) => {
  const wrong = truthOf('robots').cases.flatMap(({ robots, robotsBase64, checks }) => {
    const body = robots === undefined ? Buffer.from(robotsBase64, 'base64') : Buffer.from(robots)
    // Two checks are of addresses with unescaped letters, which are never sent.
    return checks
      .filter(({ googleOnly, url }) => !googleOnly && /^[ -~]*$/.test(url))
      .filter(
        ({ url, agent, allowed }) => parseRobots(new URL(url).origin, body, agent).allows(url) !== allowed,
      )
  })
  t.same(wrong, [])
})
