import t from 'tap'
import { compileTextModel } from '../../../src/extract/text-model/index.ts'
import { trainText } from '../../../src/induce/text/train.ts'
import { seeded } from '../../support/random.ts'
import { english, labelled } from './descriptions.ts'

const training = english(40, 1)
const unseen = english(40, 2)
const saved = (model) => compileTextModel(JSON.parse(JSON.stringify(model)))

for (const method of ['hmm', 'rapier', 'bwi', 'lp2', 'auto'] as const) {
  const trained = trainText(training, method)

  t.test(`${method} tells values from their decoys in unseen texts`, async (t) => {
    t.same(trained.map(({ field }) => field).sort(), ['checkIn', 'host', 'rooms'])
    for (const { field, model, f1, rules, method: used } of trained) {
      const find = saved(model)
      const right = unseen.filter(({ text, record }) => find(text)[0] === record[field])
      t.ok(right.length >= 36, `${field}: ${right.length} of 40`)
      t.ok(f1 >= 0.85, `${field} is expected to reach ${f1}`)
      t.match(rules[0], /^\w+: a value .* where .*token.* is /)
      if (method !== 'auto') t.equal(used, method)
    }
  })

  t.test(`${method} stays silent on a text without the value, though every example had one`, async (t) => {
    const { model } = trained.find(({ field }) => field === 'checkIn')
    const find = saved(model)
    for (const text of [
      '',
      ' \n',
      'Pets are welcome.',
      'Check-out is by 11:00 daily. The house has 12 rooms.',
    ]) {
      t.same(find(text), [], JSON.stringify(text))
    }
  })

  t.test(`${method} finds every value of a list`, async (t) => {
    const { int, pick } = seeded(3)
    const timetable = () => {
      const times = [
        ...new Set(Array.from({ length: int(1, 4) }, () => `${int(6, 22)}:${pick(['10', '40'])}`)),
      ]
      const shuttles = times.map((time) => `A shuttle leaves at {shuttle:${time}} sharp.`).join(' ')
      return { ...labelled(`The desk closes by ${int(6, 22)}:05 daily. ${shuttles}`), times }
    }
    const [{ model }] = trainText(Array.from({ length: 20 }, timetable), method, ['shuttle'])
    for (const { text, times } of Array.from({ length: 10 }, timetable)) {
      t.same(saved(model)(text).sort(), times.sort())
    }
  })
}

t.test('auto learns from more texts than it compares its learners on', async (t) => {
  for (const { field, model, f1 } of trainText(english(200, 4), 'auto')) {
    const find = saved(model)
    t.same(
      unseen.map(({ text }) => find(text)[0]),
      unseen.map(({ record }) => record[field]),
    )
    t.ok(f1 >= 0.95, `${field} is expected to reach ${f1}`)
  }
})
