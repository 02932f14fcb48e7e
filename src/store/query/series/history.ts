import { sql } from 'kysely'
import type { Reader } from '../../store.ts'
import type { ChangeRow } from '../../tables.ts'
import type { Sql } from '../dialect.ts'
import { select } from '../rows.ts'
import type { Group, Tally } from './tally.ts'

export interface Subject {
  num: number
  template: string
  last_seen: number
  group: Group
}

/** A template's first crawl of a day. */
interface Visit {
  crawl: number
  at: number
  day: number
}

type Reading = Pick<ChangeRow, 'record' | 'kind' | 'at' | 'crawl'> & { value: number | null }

async function visitsOf({ db }: Reader, template: string, dayOf: (at: number) => number): Promise<Visit[]> {
  const crawls = await db
    .selectFrom('crawls')
    .select(['id', 'started_at'])
    .where('template', '=', template)
    .where('status', 'in', ['running', 'done', 'partial'])
    .where('started_at', 'is not', null)
    .orderBy('started_at')
    .execute()
  return crawls
    .map(({ id, started_at }) => ({ crawl: id, at: started_at as number, day: dayOf(started_at as number) }))
    .filter(({ day }, index, visits) => day !== visits[index - 1]?.day)
}

/** Tallies records' changes, and the value that they kept on each day on which they were crawled. */
export function historyReader(
  reader: Reader,
  value: Sql,
  dayOf: (at: number) => number,
  tally: Tally,
): (subjects: Subject[]) => Promise<void> {
  const visitsByTemplate = new Map<string, Visit[]>()

  function follow({ group, last_seen }: Subject, readings: Reading[], visits: Visit[]): void {
    let next = 0
    let kept: number | null = null
    const carryUntil = (end: number, changedBy: number | null): void => {
      for (; next < visits.length; next++) {
        const { crawl, at, day } = visits[next] as Visit
        if (at > end) return
        if (kept !== null && crawl !== changedBy) tally.add(group, day, at, kept)
      }
    }
    for (const { kind, at, crawl, value } of readings) {
      carryUntil(Math.min(at, last_seen), crawl)
      kept = kind === 'removed' ? null : value
      if (kept !== null) tally.add(group, dayOf(at), at, kept)
    }
    carryUntil(last_seen, null)
  }

  return async (subjects) => {
    const readings = new Map(subjects.map(({ num }) => [num, [] as Reading[]]))
    const rows = await select<Reading>(
      reader,
      sql`select record, kind, at, crawl, ${value} as value from changes
        where ${reader.isIn('record', [...readings.keys()])} and role is null order by record, seq`,
    )
    for (const row of rows) readings.get(row.record)?.push(row)
    for (const subject of subjects) {
      const visits =
        visitsByTemplate.get(subject.template) ?? (await visitsOf(reader, subject.template, dayOf))
      visitsByTemplate.set(subject.template, visits)
      follow(subject, readings.get(subject.num) ?? [], visits)
    }
  }
}
