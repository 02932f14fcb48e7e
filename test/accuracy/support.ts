import t from 'tap'
import { checkFloors } from '../../bench/accuracy/floors.ts'
import type { ReportRow } from '../../bench/accuracy/score.ts'
import { needsCorpus } from '../support/corpus.ts'

/** Scores a part of the corpus as `npm run bench:accuracy` does, and fails on any figure below its floor. */
export function testFloors(name: string, score: () => ReportRow[]): void {
  t.test(name, needsCorpus(), async (t) => {
    for (const { holds, message } of score().flatMap(checkFloors)) t.ok(holds, message)
  })
}
