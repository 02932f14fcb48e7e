import t from 'tap'
import { compileTextModel } from '../../../src/extract/text-model/index.ts'
import { trainText } from '../../../src/induce/text/train.ts'
import { seeded } from '../../support/random.ts'
import { english, labelled } from './descriptions.ts'

const training = english(40, 1)
const saved = (model) => compileTextModel(JSON.parse(JSON.stringify(model)))

t.test('the same texts give the same model', async (t) => {
  t.strictSame(trainText(training.slice(0, 10), 'auto'), trainText(training.slice(0, 10), 'auto'))
})

t.test('labels that follow no pattern get a low F1 and a warning', async (t) => {
  const { int } = seeded(4)
  const texts = Array.from({ length: 30 }, () => {
    const chosen = int(0, 19)
    const numbers = Array.from({ length: 20 }, () => int(100, 999))
    return labelled(numbers.map((number, at) => (at === chosen ? `{lucky:${number}}` : number)).join(' '))
  })
  const [{ f1, warnings }] = trainText(texts, 'auto')
  t.ok(f1 < 0.4, `expects ${f1}`)
  t.match(warnings, [/expected F1 is only/])
})

t.test('a text that leaves a field unlabelled does not teach its absence', async (t) => {
  const silent = english(60, 5).map(({ text }) => ({
    text,
    spans: [],
    unlabelled: ['checkIn', 'rooms', 'host'],
  }))
  for (const { f1 } of trainText([...training, ...silent], 'lp2')) t.ok(f1 >= 0.85)
})

t.test('too few examples are refused by field, and copies of a text count once', async (t) => {
  const refusal = (message) => ({ code: 'examples_invalid', message })
  t.throws(() => trainText(training.slice(0, 4), 'auto'), refusal(/too few examples of rooms: .* 5 .* has 4/))
  t.throws(() => trainText(Array(9).fill(training[0]), 'hmm'), refusal(/has 1/))
  t.throws(() => trainText([{ text: 'Nothing.', spans: [] }], 'auto'), refusal(/no value is labelled/))
})

t.test('a label that marks no value is refused with its place', async (t) => {
  const text = `a  b ${'word '.repeat(50)}`
  for (const [start, end, message] of [
    [3, 999, /is not a stretch of the text/],
    [3, 3, /is not a stretch of the text/],
    [1, 3, /only white space/],
    [0, text.length, /the limit is 40/],
  ]) {
    const faulty = { text, spans: [{ field: 'rooms', start, end }] }
    t.throws(() => trainText([training[0], faulty], 'auto'), {
      code: 'examples_invalid',
      issues: [{ path: 'examples[1].spans[0]', message }],
    })
  }
})

t.test('values that fill their text, are long, or are named like object keys still train', async (t) => {
  const cases = {
    whole: (index) => `{value:${index + 10}}`,
    long: (index) => `Note: {value:${'very '.repeat(38)}long ${index}}. End.`,
    keys: (index) => `constructor __proto__ toString {value:${index + 10}} valueOf`,
  }
  for (const [name, write] of Object.entries(cases)) {
    for (const method of ['hmm', 'rapier', 'bwi', 'lp2', 'auto'] as const) {
      const [{ model, f1 }] = trainText(
        Array.from({ length: 8 }, (_, index) => labelled(write(index))),
        method,
      )
      const find = saved(model)
      const { text, record } = labelled(write(9))
      // An HMM needs a background to tell a value from. Without one it finds nothing, and says so.
      const expected = name === 'whole' && method === 'hmm' ? [0, undefined] : [1, record.value]
      t.same([f1, find(text)[0]], expected, `${name}, ${method}`)
    }
  }
})
