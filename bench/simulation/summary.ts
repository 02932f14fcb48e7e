// The figures of a simulation, and the crawls that miss a target.
import type { Finding } from './judge.ts'
import type { Outcome } from './simulate.ts'

const MAX_HELD_SHARE = 0.01

export function describe({ kind, seed, number, events, status }: Outcome): string {
  return `${kind} seed ${seed} crawl ${number} (${events}) ended ${status}`
}

export function summarize(outcomes: Outcome[]) {
  const ordinary = outcomes.filter(({ wasFaulty }) => !wasFaulty)
  const done = outcomes.filter(({ status }) => status === 'done')
  const ending = (status: string) => ordinary.filter((outcome) => outcome.status === status)
  const share = (part: number, whole: number) => `${part} of ${whole} (${((100 * part) / whole).toFixed(1)}%)`
  const count = (type: Finding['type']) =>
    outcomes.flatMap(({ findings }) => findings).filter((finding) => finding.type === type).length
  const sum = (crawls: Outcome[], field: 'firstRequests' | 'extraRequests') =>
    crawls.reduce((total, crawl) => total + crawl[field], 0)
  const extra = (crawls: Outcome[]) => share(sum(crawls, 'extraRequests'), sum(crawls, 'firstRequests'))
  const explain = (outcome: Outcome) => `${describe(outcome)}: ${outcome.reason}`

  const misses = outcomes.flatMap((outcome) =>
    (['wrong', 'lost', 'late'] as const).flatMap((type) => {
      const found = outcome.findings.filter((finding) => finding.type === type)
      return found.length ? `${describe(outcome)}: ${found.length} ${type}, such as ${found[0].detail}` : []
    }),
  )
  const falseHolds = ending('held').map(explain)
  const holdsTooOften = falseHolds.length >= ordinary.length * MAX_HELD_SHARE
  return {
    misses: holdsTooOften ? [...misses, ...falseHolds] : misses,
    notes: [
      ...(holdsTooOften ? [] : falseHolds),
      ...[...ending('partial'), ...ending('failed')].map(explain),
      ...done.filter(({ isBehind }) => isBehind).map((outcome) => `${describe(outcome)}, behind the site`),
    ],
    figures: {
      'Crawls with a fault': share(outcomes.length - ordinary.length, outcomes.length),
      'Records wrong': count('wrong'),
      'Records lost': count('lost'),
      'Records removed late': count('late'),
      'Ordinary crawls held': share(falseHolds.length, ordinary.length),
      'Ordinary crawls partial': share(ending('partial').length, ordinary.length),
      'Ordinary crawls failed': share(ending('failed').length, ordinary.length),
      'Done, but lacking a record or a current value': share(
        done.filter(({ isBehind }) => isBehind).length,
        done.length,
      ),
      'Done, with a record that has gone': share(
        done.filter(({ hasLeftovers }) => hasLeftovers).length,
        done.length,
      ),
      'Extra requests, ordinary crawls': extra(ordinary),
      'Extra requests, all crawls': extra(outcomes),
    },
  }
}
