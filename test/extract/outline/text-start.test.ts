import { decodeHTML } from 'entities'
import t from 'tap'
import { mayBeginAs } from '../../../src/extract/outline/text-start.ts'
import { foldLabel } from '../../../src/extract/text.ts'
import { seeded } from '../../support/random.ts'

const PIECES = [
  ...'aAeÉéİıßẞΣςσK价한 \n:：\u00a0\u00ad\u200b\ufeff\u0301𐐀',
  'ᄒ',
  'ᅡ',
  '&nbsp;',
  '&#65;',
  '&amp;',
]

t.test('the quick test never passes over a text that begins a label, or begins with one', async (t) => {
  const random = seeded(3)
  const missed = []
  for (let round = 0; round < 20_000; round++) {
    const pieces = Array.from({ length: random.int(1, 6) }, () => random.pick(PIECES))
    const [source, label] = random
      .shuffle([pieces, pieces.slice(0, random.int(1, 6))])
      .map((each) => each.join(''))
    const [text, wanted] = [source, label].map((each) => foldLabel(decodeHTML(each)))
    const matters = text !== '' && (text.startsWith(wanted) || wanted.startsWith(text))
    if (matters && !mayBeginAs(wanted, source, 0, source.length)) missed.push([source, wanted])
  }
  t.same(missed.slice(0, 5), [])
})

t.test('it passes over other texts', async (t) => {
  t.notOk(mayBeginAs('price', ' Prize', 0, 6))
  t.notOk(mayBeginAs('价格', '价值', 0, 2))
})
