import { scoreHeldOutFold } from '../../bench/accuracy/text.ts'
import { testFloors } from './support.ts'

// All four folds take two minutes, so the three that were tuned on are left to the benchmark.
for (const method of ['hmm', 'rapier', 'bwi', 'lp2', 'auto'] as const) {
  testFloors(`${method} reads the held-out seminar announcements as accurately as before`, () =>
    scoreHeldOutFold([method]),
  )
}
