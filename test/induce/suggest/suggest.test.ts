import t from 'tap'
import { decodePage } from '../../../src/document/decode.ts'
import { suggest } from '../../../src/induce/suggest/suggest.ts'
import { bytesOf, needsCorpus, truthOf } from '../../support/corpus.ts'
import { seeded } from '../../support/random.ts'
import { MENU, pageOf, suggestChecked, times } from './support.ts'

t.test('a page with nothing to find says why', async (t) => {
  const answerFor = (text, kind) => suggest([pageOf(text, '/', kind)])
  t.match(answerFor(`${MENU}<h1>Hello</h1><p>Welcome.</p><footer>© 2027 Acme</footer>`), {
    candidates: { length: 0 },
    message: /no table/,
  })
  t.match(answerFor(''), { candidates: { length: 0 }, message: /Nothing was found/ })
  t.match(answerFor('<div id="app"></div><script src="/app.js"></script>').message, /rendered/)
  t.match(answerFor('just words', 'text').message, /plain text/)
  t.match(answerFor('[]', 'json').message, /Nothing was found/)
})

t.test('no pages is an error, and a page of another kind is named as left out', async (t) => {
  t.throws(() => suggest([]), { code: 'bad_request' })
  t.match(suggest([pageOf('<p>a'), pageOf('{}', '/data', 'json')]).message, /\/data was left out/)
})

t.test('a page from a file still gives a template that can be registered', async (t) => {
  const { candidates } = suggestChecked([
    { url: 'file:///inns.json', kind: 'json', text: '[{"a": 1}, {"a": 2}]' },
  ])
  t.equal(candidates.length, 1)
})

t.test('on any markup, every template is valid and gives the records shown', async (t) => {
  const tags = 'div p li ul table tr td th b font a span dl dt dd h1 h2 br hr o:p'.split(' ')
  const attributes = [
    '',
    '',
    '',
    ' class="a"',
    ' class="1:b c"',
    ' href="/x"',
    ' colspan=2',
    ' rowspan=2',
    ' hidden',
    ' itemscope',
    ' itemprop="n"',
    ` id="q'"`,
  ]
  const texts = [
    'Name:',
    'Size: 12',
    '$3.50',
    'March 4, 2027',
    '(a*[',
    '价格',
    'a "long" text \\ with words, and more of them to come',
    ' - ',
  ]
  let found = 0
  for (let seed = 0; seed < 120; seed++) {
    const random = seeded(seed)
    const token = () =>
      [
        `<${random.pick(tags)}${random.pick(attributes)}>`,
        `</${random.pick(tags)}>`,
        `${random.pick(texts)}#`,
      ][random.pick([0, 0, 1, 2, 2])]
    const record = Array.from({ length: random.int(3, 14) }, token)
    const frame = times(random.int(0, 8), token)
    const text = () =>
      frame +
      times(random.int(1, 8), () =>
        record
          .filter(() => random.chance(0.93))
          .join('')
          .replaceAll('#', () => random.pick(['', ` ${random.int(1, 99)}`])),
      )
    const pages = Array.from({ length: random.int(1, 3) }, (_, n) => pageOf(text(), `/${n}`))
    t.doesNotThrow(() => {
      found += suggestChecked(pages).candidates.length
    }, `seed ${seed}`)
  }
  t.ok(found > 60, 'the pages hold things to find')
})

t.test('on real pages, every template is valid and gives the records shown', needsCorpus(), async (t) => {
  for (const set of ['search-results', 'wien', 'court-lists', 'tables', 'rate-pages', 'lodging']) {
    const { file } = truthOf(set).pages[1]
    const page = { url: `https://corpus.example/${file}`, ...decodePage(bytesOf(set, file), 'text/html') }
    t.ok(suggestChecked([page]).candidates.length > 0, file)
  }
})
