import t from 'tap'
import { compileTextModel } from '../../../src/extract/text-model/index.ts'

const word = (at, value) => ({ at, feature: 'word', oneOf: [value] })
const number = { at: 0, feature: 'kind', oneOf: ['number'] }
const modelOf = (finder, threshold = 0.3) => ({
  version: 1,
  threshold,
  words: { everyday: '', known: '' },
  voters: [{ weight: 1, finder }],
})
const rule = (cue, confidence) => ({
  start: [word(-1, cue), number],
  inside: [],
  end: [],
  minLength: 1,
  maxLength: 1,
  confidence,
})
const rapier = { method: 'rapier', rules: [rule('about', 0.5), rule('exactly', 0.9), rule('perhaps', 0.2)] }

t.test('values come once each, best first, down to the threshold', async (t) => {
  const text = 'about 10, perhaps 30, exactly 20, about 10'
  t.same(compileTextModel(modelOf(rapier))(text), ['20', '10'])
  t.same(compileTextModel(modelOf(rapier, 0.1))(text), ['20', '10', '30'])
})

t.test('(LP)² completes a tag by a contextual rule, and moves one by a correction', async (t) => {
  const none = { tagging: [], contextual: [], corrections: [] }
  const start = {
    ...none,
    tagging: [{ pattern: [word(-1, 'by')], weight: 1 }],
    corrections: [{ pattern: [word(0, 'the')], shift: 1 }],
  }
  const end = { ...none, contextual: [{ pattern: [word(1, '.')], weight: 1 }] }
  const find = compileTextModel(modelOf({ method: 'lp2', start, end, lengths: [1, 1, 1] }))
  t.same(find('Open daily. Run by the Moreau\n family.'), ['Moreau family'])
})

const rankerOf = (traits) => ({ method: 'ranker', places: [], lengths: [-20], traits, several: false })

t.test('the places that spell one value pool their chances', async (t) => {
  const find = compileTextModel(modelOf(rankerOf('23 text lena\t23.5 text omar'), 0.5))
  t.same(find('Lena met Omar'), ['Omar'])
  t.same(find('Lena met Omar and Lena left'), ['Lena'])
})

t.test('the words near another mention of a value count for it', async (t) => {
  const find = compileTextModel(modelOf(rankerOf('15 outline A\t10 followed by cooks')))
  const filler = 'and so on '.repeat(4)
  t.same(find(`Lena ${filler} Omar ${filler} lena cooks`), ['Lena'])
  t.same(find(`Lena ${filler} Omar ${filler} omar cooks`), ['Omar'])
})

t.test('a malformed model is refused with the place of its fault', async (t) => {
  const state = { role: 'background', next: [[7, 0]], base: 0, emits: [] }
  for (const [model, message] of [
    [null, /must be object/],
    [{ ...modelOf(rapier), version: 2 }, /version/],
    [modelOf({ method: 'constructor' }), /voters\/0\/finder\/method/],
    [modelOf({ method: 'rapier', rules: [{ ...rule('a', 1), maxLength: 1e9 }] }), /rules\/0\/maxLength/],
    [modelOf({ method: 'rapier', rules: Array(401).fill(rule('a', 1)) }), /rules .*400/],
    [
      modelOf({ method: 'ranker', places: [], lengths: [0], traits: 'NaN x', several: false }),
      /"NaN x" is not a weight/,
    ],
    [modelOf({ method: 'hmm', states: [state], maxLength: 3 }), /state 7/],
    [{ ...modelOf(rapier), words: { everyday: 'a'.repeat(1e6), known: '' } }, /the limit is 1000000/],
  ]) {
    t.throws(() => compileTextModel(model), { code: 'template_invalid', message })
  }
})
