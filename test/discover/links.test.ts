import t from 'tap'
import { builtInModels } from '../../src/discover/models.ts'
import { issuesIn } from './support.ts'

const site = 'http://site.example'
const open = (options = {}) =>
  builtInModels.get('links').open({ type: 'links', start: [`${site}/`], ...options })

t.test('by default the start hosts are followed, with or without www and https', async (t) => {
  const urls = [
    `${site}/a`,
    'https://www.site.example/',
    `${site}:81/`,
    `${site}.org/`,
    `${site}@other.example/`,
  ]
  t.same(
    urls.map((url) => open().follows(url)),
    [true, true, false, false, false],
  )
})

t.test('a pattern leads to another host only if it names that host', async (t) => {
  const { follows } = open({ follow: ['/hotel/', 'partner\\.example', '/北京/'] })
  t.ok(follows(`${site}/hotel/1`))
  t.ok(follows(`${site}/%E5%8C%97%E4%BA%AC/`))
  t.notOk(follows(`${site}/about`))
  t.notOk(follows(`http://social.example/share?u=${site}/hotel/1`))
  t.ok(follows('http://partner.example/'))
})

t.test('match picks the pages to read, and maxDepth holds exactly', async (t) => {
  const { extracts, limitOf } = open({ match: '/hotel/\\d+$', maxDepth: 2 })
  t.same([`${site}/hotel/1`, `${site}/hotel/`].map(extracts), [true, false])
  t.equal(limitOf(`${site}/a`, 2), undefined)
  t.match(limitOf(`${site}/a`, 3), /maxDepth/)
  t.equal(open({ maxDepth: 0 }).follows, undefined)
})

t.test('addresses that only a trap would write are cut off', async (t) => {
  const { limitOf } = open()
  const far = new Date().getFullYear() + 5
  for (const [path, limited] of [
    ['/a/docs/img/docs/img/docs/img/docs/', /repeat/],
    [`/s?${'f=1&'.repeat(600)}`, /longer than/],
    [`/events?month=${far}-03`, /calendar/],
    [`/cal/${far}/3`, /calendar/],
    ['/agenda?m=1&year=1950', /calendar/],
  ]) {
    t.match(limitOf(site + path, 20), limited, path)
  }
  for (const path of [
    '/1/1/1/1/1',
    '/thread/2150/12',
    '/hotel?id=2150',
    '/rates?date=2019-03-04',
    '/list?page=9000',
  ]) {
    t.equal(limitOf(site + path, 9000), undefined, path)
  }
  t.equal(limitOf(`${site}/eclipses/${far}-08-12`, 2), undefined)
})

t.test('a chain ends when it has long given nothing, and never while it gives records', async (t) => {
  const { limitOf, notePage } = open()
  let depth = 0
  do notePage(depth, depth <= 3000 && depth % 40 === 0 ? 'new' : 'nothing')
  while (limitOf(`${site}/list?p=${++depth}`, depth) === undefined && depth < 9999)
  t.equal(depth, 3051)
})

t.test('many pages without a record cut off only addresses with random values', async (t) => {
  const { limitOf, notePage } = open()
  t.equal(limitOf(`${site}/a?visit=k3j2h4g5f6`, 3), undefined)
  for (let page = 0; page < 5000; page++) notePage(2, 'nothing')
  t.match(limitOf(`${site}/a?visit=k3j2h4g5f6`, 3), /session ids/)
  t.equal(limitOf(`${site}/a?category=furniture&id=123456789`, 3), undefined)
})

t.test('faults are named with their place', async (t) => {
  t.match(issuesIn({ type: 'links', start: [site, 'file:///x'], follow: '*.html', sitemap: ['/s.xml'] }), [
    /^discover.start\[1\]: must be an absolute http/,
    /^discover.follow: Invalid regular expression/,
    /^discover.sitemap\[0\]/,
  ])
})
