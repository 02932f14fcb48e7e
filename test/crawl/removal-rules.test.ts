import t from 'tap'
import { classifyEnding } from '../../src/crawl/inspect/ending.ts'
import { decideRemoval } from '../../src/crawl/policy/removal.ts'
import { range } from '../support/mutable-site.ts'
import { row, table } from '../support/shop.ts'

const ordinary = {
  page: 'read',
  list: 'whole',
  isEntry: false,
  isConfirmed: true,
  isStillShown: false,
  isSuddenLoss: false,
  isCrawlComplete: true,
}
const never = Number.POSITIVE_INFINITY

/** In which crawl a record goes, if every crawl finds the same. */
function countCrawls(evidence) {
  let misses = 0
  for (const crawl of range(1, 9)) {
    const { action } = decideRemoval({ ...ordinary, ...evidence, misses })
    if (action === 'remove') return crawl
    if (action === 'wait') misses++
  }
  return never
}

for (const [evidence, crawls] of [
  [{}, 1],
  [{ page: 'gone' }, 1],
  [{ page: 'unlinked' }, 1],
  [{ page: 'unlinked', isCrawlComplete: false }, 1],
  [{ page: 'declaredEmpty', list: 'broken', isSuddenLoss: true }, 1],
  [{ page: 'retired', list: 'pageUnread', isConfirmed: false, isSuddenLoss: true }, 1],
  [{ isConfirmed: false }, 2],
  [{ page: 'declaredEmpty', isConfirmed: false }, 2],
  [{ page: 'gone', isEntry: true }, 2],
  [{ page: 'soft404' }, 2],
  [{ page: 'unlinkedAndFails' }, 2],
  [{ list: 'unsettled' }, 2],
  [{ list: 'otherUnread' }, 2],
  [{ isSuddenLoss: true }, 2],
  [{ list: 'pageUnread' }, 3],
  [{ page: 'emptied' }, 3],
  [{ page: 'unlinkedButGives' }, 3],
  [{ page: 'unlinkedButGives', isCrawlComplete: false }, never],
  [{ page: 'unlinkedAndFails', isCrawlComplete: false }, never],
  [{ page: 'unread' }, never],
  [{ page: 'unreached' }, never],
  [{ list: 'broken' }, never],
  [{ page: 'emptied', isStillShown: true }, never],
] as const) {
  t.equal(countCrawls(evidence), crawls, JSON.stringify(evidence))
}

t.test('more doubt never removes a record sooner', async (t) => {
  const pages = [
    'read',
    'declaredEmpty',
    'gone',
    'soft404',
    'emptied',
    'unread',
    'retired',
    'unlinked',
    'unlinkedButGives',
    'unlinkedAndFails',
    'unreached',
  ]
  const doubts = [
    { isConfirmed: false },
    { isStillShown: true },
    { isSuddenLoss: true },
    { isCrawlComplete: false },
    { isEntry: true },
  ]
  const cases = pages.flatMap((page) =>
    ['whole', 'unsettled', 'otherUnread', 'pageUnread', 'broken'].map((list) => ({ page, list })),
  )
  t.same(
    cases.filter(
      (base) =>
        countCrawls(base) < countCrawls({ ...base, list: 'whole' }) ||
        doubts.some((doubt) => countCrawls({ ...base, ...doubt }) < countCrawls(base)),
    ),
    [],
  )
})

t.test('a page that is cut anywhere in its table is not taken for whole', async (t) => {
  const html = table(range(1, 3).map((id) => row(id)))
  const classify = (text: string) =>
    classifyEnding({ url: 'http://shop.example/', kind: 'html', text }, Buffer.from(text))
  const endings = range(html.indexOf('<table>') + 1, html.indexOf('</table>') + 7).map((length) =>
    classify(html.slice(0, length)),
  )
  t.same([...new Set(endings)].sort(), ['cut', 'open'])
  t.equal(classify(html.slice(0, html.indexOf('$102') + 3)), 'cut')
  t.equal(classify(`${html}<script>${'x'.repeat(999)}</script>`), 'document')
  t.equal(classify('<h1>Inn</h1><p>One<p>Two'), 'fragment')
  t.equal(classify('<table><tr><td>1<td>2'), 'open')
})
