import t from 'tap'
import { spanText, tokenize } from '../../../src/extract/text-model/tokens.ts'
import { seeded } from '../../support/random.ts'

const split = (text) => tokenize(text).map((token) => token.text)

t.test('a number keeps its separators, and other marks stand alone', async (t) => {
  t.same(split('From 3:30pm, $1,280.50 (2\u00a0450).'), [
    'From',
    '3:30',
    'pm',
    ',',
    '$',
    '1,280.50',
    '(',
    '2\u00a0450',
    ')',
    '.',
  ])
})

t.test('Chinese is split into words and Vietnamese into syllables', async (t) => {
  t.same(split('酒店位于北京，14：00开始'), ['酒店', '位于', '北京', '，', '14：00', '开始'])
  const words = tokenize('Đà Nẵng'.normalize('NFD')).map(({ word }) => word)
  t.same(words, ['đà', 'nẵng'])
})

t.test('line breaks count the same in every convention', async (t) => {
  for (const end of ['\n', '\r\n', '\r']) {
    const gaps = tokenize(`a b,\tc${end}  d${end} ${end}e`).map(({ gap }) => gap)
    t.same(gaps, ['paragraph', 'space', 'none', 'wide', 'line', 'paragraph'])
  }
})

t.test('tokens cover all but the white space of any text, in order', async (t) => {
  const { int, pick } = seeded(1)
  const parts = [
    'a',
    'Zé',
    '7',
    '.',
    ':',
    ' ',
    '\n',
    '\t',
    '酒店',
    'ホテル',
    'โรงแรม',
    '😀',
    '𠮷',
    '\u0301',
    '字'.repeat(300),
  ]
  for (let round = 0; round < 200; round++) {
    const text = Array.from({ length: int(0, 20) }, () => pick(parts)).join('')
    const tokens = tokenize(text)
    t.same(
      [
        tokens.map(({ start, end }) => text.slice(start, end)).join(''),
        spanText(tokens, { first: 0, last: tokens.length - 1 }),
      ],
      [text.replace(/\s/g, ''), text.replace(/\s+/g, ' ').trim().normalize()],
    )
  }
})
