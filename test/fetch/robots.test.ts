import t from 'tap'
import { parseRobots } from '../../src/fetch/robots.ts'
import { needsCorpus, truthOf } from '../support/corpus.ts'
import { seeded } from '../support/random.ts'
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

t.test(
  'a group for our agent counts though it is empty, and only a rule ends its list of agents',
  async (t) => {
    t.ok(allows('User-agent: *\nDisallow: /\n\nUser-agent: Gleanery', '/a'))
    t.ok(allows('User-agent: *\nDisallow: /\nUser-agent: Gleanery/0.1\nSitemap: /s.xml', '/a'))
    t.notOk(allows('User-agent: Gleanery-News\nAllow: /\nUser-agent: *\nDisallow: /', '/a'))
    t.notOk(allows('User-agent: Gleanery\nCrawl-delay: 5\nUser-agent: other\nDisallow: /', '/a'))
    t.notOk(
      allows(
        'User-agent: gleanery\nAllow: /b\nUser-agent: x\nAllow: /\nUser-agent: GLEANERY\nDisallow: /a',
        '/a',
      ),
    )
    t.ok(allows('Disallow: /\nUser-agent: *', '/a'))
    const delayOf = (text) => parseRobots(origin, Buffer.from(text)).delayMs
    t.equal(delayOf('User-agent: *\nCrawl-delay: 1\nUser-agent: slow\nCrawl-delay: 3600\nDisallow: /x'), 1000)
    t.equal(delayOf('User-agent: slow\nCrawl-delay: 3600\nUser-agent: *\nDisallow: /x'), 0)
    t.equal(delayOf('User-agent: Gleanery\nUser-agent: slow\nDisallow: /x\nCrawl-delay: 2 # s'), 2000)
  },
)

t.test('a rule matches a URL however either escapes its characters', async (t) => {
  const cases: [rule: string, path: string, matches: boolean][] = [
    ['/a%2A', '/a*', true],
    ['/a%2a', '/a%2A', true],
    ['/a%2A', '/ab', false],
    ['/a%24', '/a$b', true],
    ['/a$b', '/a%24b', true],
    ['/a b|c', '/a%20b%7cc', true],
    ["/?q=it's", '/?q=it%27s', true],
    ['/go?to=https://a.example', '/go?to=https%3A%2F%2Fa.example', true],
    ['/*?', '/a?', true],
    ['/a$', '/a#top', true],
  ]
  for (const [rule, path, matches] of cases) {
    t.equal(allows(`User-agent: *\nDisallow: ${rule}`, path), !matches, `${rule} and ${path}`)
  }
  const latin1 = Buffer.from('User-agent: *\nDisallow: /café', 'latin1')
  t.notOk(parseRobots(origin, latin1).allows(`${origin}/caf%E9`))
})

t.test('wildcards match as the equivalent regex does', async (t) => {
  const random = seeded(9309).next
  const word = (letters) =>
    Array.from(
      { length: Math.floor(random() * 6) },
      () => letters[Math.floor(random() * letters.length)],
    ).join('')
  const wrong = Array.from({ length: 3000 }, () => [
    `/${word('ab*')}${random() < 0.5 ? '$' : ''}`,
    `/${word('ab')}`,
  ]).filter(
    ([rule, path]) =>
      allows(`User-agent: *\nDisallow: ${rule}`, path) ===
      new RegExp(`^${rule.replaceAll('*', '.*')}`).test(path),
  )
  t.same(wrong, [])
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
