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
    urls.map((url) => open().judgeLink(url, 1)),
    ['follow', 'follow', 'ignore', 'ignore', 'ignore'],
  )
})

t.test('a pattern leads to another host only if it names that host', async (t) => {
  const { judgeLink } = open({ follow: ['/hotel/', 'partner\\.example', '/北京/'] })
  t.equal(judgeLink(`${site}/hotel/1`, 1), 'follow')
  t.equal(judgeLink(`${site}/%E5%8C%97%E4%BA%AC/`, 1), 'follow')
  t.equal(judgeLink(`${site}/about`, 1), 'ignore')
  t.equal(judgeLink(`http://social.example/share?u=${site}/hotel/1`, 1), 'ignore')
  t.equal(judgeLink('http://partner.example/', 1), 'follow')
})

t.test('match picks the pages to read, and maxDepth holds exactly', async (t) => {
  const { extracts, judgeLink } = open({ match: '/hotel/\\d+$', maxDepth: 2 })
  t.same([`${site}/hotel/1`, `${site}/hotel/`].map(extracts), [true, false])
  t.equal(judgeLink(`${site}/a`, 2), 'follow')
  t.match(judgeLink(`${site}/a`, 3), { limited: /maxDepth/ })
})

t.test('addresses that only a trap would write are cut off', async (t) => {
  const { judgeLink } = open()
  const far = new Date().getFullYear() + 5
  for (const [path, limited] of [
    ['/a/docs/img/docs/img/docs/img/docs/', /repeat/],
    [`/s?${'f=1&'.repeat(600)}`, /longer than/],
    [`/events?month=${far}-03`, /calendar/],
    [`/cal/${far}/3`, /calendar/],
    ['/agenda?m=1&year=1950', /calendar/],
  ]) {
    t.match(judgeLink(site + path, 20), { limited }, path)
  }
  for (const path of [
    '/1/1/1/1/1',
    '/thread/2150/12',
    '/hotel?id=2150',
    '/rates?date=2019-03-04',
    '/list?page=9000',
  ]) {
    t.equal(judgeLink(site + path, 9000), 'follow', path)
  }
  t.equal(judgeLink(`${site}/eclipses/${far}-08-12`, 2), 'follow')
})

t.test('a chain ends when it has long given nothing, and never while it gives records', async (t) => {
  const { judgeLink, notePage } = open()
  let depth = 0
  do notePage(depth, depth <= 3000 && depth % 40 === 0 ? 'new' : 'nothing')
  while (judgeLink(`${site}/list?p=${++depth}`, depth) === 'follow' && depth < 9999)
  t.equal(depth, 3051)
})

t.test('many pages without a record cut off only addresses with random values', async (t) => {
  const { judgeLink, notePage } = open()
  t.equal(judgeLink(`${site}/a?visit=k3j2h4g5f6`, 3), 'follow')
  for (let page = 0; page < 5000; page++) notePage(2, 'nothing')
  t.match(judgeLink(`${site}/a?visit=k3j2h4g5f6`, 3), { limited: /session ids/ })
  t.equal(judgeLink(`${site}/a?category=furniture&id=123456789`, 3), 'follow')
})

t.test('faults are named with their place', async (t) => {
  t.match(issuesIn({ type: 'links', start: [site, 'file:///x'], follow: '*.html', sitemap: ['/s.xml'] }), [
    /^discover.start\[1\]: must be an absolute http/,
    /^discover.follow: Invalid regular expression/,
    /^discover.sitemap\[0\]/,
  ])
})
