import { uniq } from 'es-toolkit'
import { GleaneryError, type Issue } from '../errors.ts'
import type { Params, Scalar } from '../template/format/common.ts'
import type { Counter } from '../template/format/discover.ts'
import { fetchDefaults } from '../template/format/fetch.ts'
import type { Template } from '../template/format/template.ts'

export const BATCH_SIZE = 500

/** Values for one or more parameters. */
export interface Assignment {
  /** The values that `param` fields read. */
  params: Params
  /** The values that are sent, where they differ, as for a formatted date. */
  sent?: Params
}

/** The values that one entry of `params` takes, without listing them. */
export interface ParamDomain {
  names: string[]
  size: number
  at(index: number): Assignment
}

export function listDomain(names: string[], assignments: Assignment[]): ParamDomain {
  return { names, size: assignments.length, at: (index) => assignments[index] as Assignment }
}

export function valuesDomain(name: string, values: Scalar[]): ParamDomain {
  const assignments = uniq(values).map((value) => ({ params: { [name]: value } }))
  return listDomain([name], assignments)
}

/** With no `to`, its size is infinite. `narrowed` values are written as the counter's own would be. */
export function counterDomain(name: string, counter: Counter, narrowed?: Scalar[]): ParamDomain {
  const { from, to, step = 1, pad } = counter
  const write = (value: number): Scalar =>
    pad ? (value < 0 ? '-' : '') + String(Math.abs(value)).padStart(pad, '0') : value
  if (narrowed) {
    const values = narrowed.map((value) =>
      /^-?\d{1,15}$/.test(String(value)) ? write(Number(value)) : value,
    )
    return valuesDomain(name, values)
  }
  const size = to === undefined ? Number.POSITIVE_INFINITY : Math.floor((to - from) / step) + 1
  return { names: [name], size, at: (index) => ({ params: { [name]: write(from + index * step) } }) }
}

export function checkCounter(path: string, { from, to, step = 1 }: Counter): Issue[] {
  if (step === 0) return [{ path: `${path}.step`, message: 'must not be 0' }]
  if (to === undefined || (to - from) * step >= 0) return []
  return [{ path: `${path}.to`, message: `is never reached from ${from} in steps of ${step}` }]
}

export function getOverride(narrowed: Record<string, Scalar[]>, name: string): Scalar[] | undefined {
  return Object.hasOwn(narrowed, name) ? narrowed[name] : undefined
}

export function countCombinations(domains: ParamDomain[]): number {
  return domains.reduce((product, { size }) => product * size, 1)
}

/** Every combination, the last domain varying fastest. */
export function* combinations(
  domains: ParamDomain[],
  chosen: Assignment = { params: {} },
): Generator<Assignment> {
  const [first, ...rest] = domains
  if (!first) return yield chosen
  for (let index = 0; index < first.size; index++) {
    const { params, sent } = first.at(index)
    const combined = {
      params: { ...chosen.params, ...params },
      sent: sent ? { ...chosen.sent, ...sent } : chosen.sent,
    }
    yield* combinations(rest, combined)
  }
}

export function* inBatches<Item, Result>(
  items: Iterable<Item>,
  convert: (item: Item) => Result,
): Generator<Result[]> {
  let batch: Result[] = []
  for (const item of items) {
    if (batch.push(convert(item)) < BATCH_SIZE) continue
    yield batch
    batch = []
  }
  if (batch.length > 0) yield batch
}

export function refuseIfTooMany(size: number, template: Template): void {
  const maxPages = template.fetch?.maxPages ?? fetchDefaults.maxPages
  if (size <= maxPages) return
  throw new GleaneryError(
    'crawl_refused',
    `The parameters make ${size} requests, more than fetch.maxPages (${maxPages})`,
  )
}
