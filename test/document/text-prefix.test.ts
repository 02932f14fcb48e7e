import { decodeHTML } from 'entities'
import t from 'tap'
import { bytesMayShareTextPrefix, mayShareTextPrefix } from '../../src/document/text/prefix.ts'
import { normalizeLabel } from '../../src/document/text.ts'
import { seeded } from '../support/random.ts'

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
    const [text, wanted] = [source, label].map((each) => normalizeLabel(decodeHTML(each)))
    const matters = text !== '' && (text.startsWith(wanted) || wanted.startsWith(text))
    const bytes = Buffer.from(source)
    if (
      matters &&
      !(mayShareTextPrefix(wanted, source) && bytesMayShareTextPrefix(wanted, bytes, 0, bytes.length))
    )
      missed.push([source, wanted])
  }
  t.same(missed.slice(0, 5), [])
})

t.test('it passes over other texts', async (t) => {
  t.notOk(mayShareTextPrefix('price', ' Prize'))
  t.notOk(bytesMayShareTextPrefix('price', Buffer.from(' Size'), 0, 5))
  t.notOk(mayShareTextPrefix('价格', '价值'))
})
