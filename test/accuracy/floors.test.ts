import t from 'tap'
import { checkFloors } from '../../bench/accuracy/floors.ts'
import type { ReportRow } from '../../bench/accuracy/score.ts'

const verdicts = (row: ReportRow): boolean[] => checkFloors(row).map(({ holds }) => holds)

t.test('a figure that got worse, is not a number or has no floor fails', async (t) => {
  t.same(verdicts({ work: 'Learn: wien, two records', score: 100, heldOut: 99 }), [true, false])
  t.same(verdicts({ work: 'Repair: wrong values', score: 0, heldOut: 1, below: true }), [true, false])
  t.same(verdicts({ work: 'Learn: wien, two records', score: Number.NaN }), [false])
  t.same(verdicts({ work: 'A new measure', score: 100 }), [false])
  t.same(verdicts({ work: 'A time', score: 1, isTiming: true }), [])
})
