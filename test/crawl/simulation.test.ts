import t from 'tap'
import { simulate } from '../../bench/simulation/simulate.ts'
import { summarize } from '../../bench/simulation/summary.ts'
import { startApp } from '../support/app.ts'

t.test(
  'sites that change and go wrong lose no record, falsify none, and are not held without cause',
  async (t) => {
    const app = await startApp(t)
    const kinds = ['chain', 'category-lists', 'category-items', 'details', 'dates']
    const outcomes = (
      await Promise.all(kinds.map((kind) => simulate(t, app, { kind, seed: 1, crawls: 7 })))
    ).flat()
    t.same(summarize(outcomes).misses, [])
    t.ok(outcomes.filter(({ wasFaulty }) => wasFaulty).length >= kinds.length, 'faults were met')
  },
)
