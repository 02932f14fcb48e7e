// Compares the store with a site's truth after each crawl. It knows nothing of how the server decides.
import type { Values } from './site.ts'

export type Finding = { type: 'wrong' | 'lost' | 'late'; detail: string }
type Crawl = {
  truthAtStart: Values[]
  truth: Values[]
  stored: Values[]
  wasFaulty: boolean
  stillAnswers: (record: Values) => boolean
}

/** Which thing of the site a record stands for. */
const subjectOf = ({ hotel, type, id, day, code }: Values): string =>
  [hotel, type, id, day, code].filter(Boolean).join('/')
const toText = (record: Values): string => JSON.stringify(record, Object.keys(record).sort())

export function createJudge(isKeyed: boolean) {
  // With no key, a change of a value is one record that goes and another that comes.
  const identify = isKeyed ? subjectOf : toText
  const index = (records: Values[]) => new Map(records.map((record) => [identify(record), record]))
  const pastValues = new Set<string>()
  const everTrue = new Set<string>()
  const soundCrawlsSinceGone = new Map<string, number>()
  let before = new Map<string, Values>()

  return function judge(crawl: Crawl) {
    const [atStart, truth, stored] = [crawl.truthAtStart, crawl.truth, crawl.stored].map(index)
    const findings: Finding[] = []
    for (const [id, record] of atStart) {
      everTrue.add(id)
      for (const [field, value] of Object.entries(record))
        if (value !== null) pastValues.add(`${id} ${field} ${value}`)
    }
    if (stored.size < crawl.stored.length)
      findings.push({ type: 'wrong', detail: 'a record is stored twice' })

    for (const [id, record] of stored) {
      const [old, real] = [before.get(id), atStart.get(id)]
      if (!old && !real) findings.push({ type: 'wrong', detail: `ghost ${toText(record)}` })
      else if (everTrue.has(id)) {
        const isRight = ([field, value]: [string, unknown]) =>
          value === real?.[field] ||
          value === old?.[field] ||
          pastValues.has(`${id} ${field} ${value}`) ||
          // A new record whose detail page is faulty has no value to keep.
          (field === 'phone' && value === null && !old && crawl.wasFaulty)
        if (!Object.entries(record).every(isRight)) {
          findings.push({ type: 'wrong', detail: `${toText(record)} for ${toText(real ?? (old as Values))}` })
        }
      }
      if (atStart.has(id) || !old) soundCrawlsSinceGone.delete(id)
      else if (!crawl.wasFaulty) {
        const crawls = (soundCrawlsSinceGone.get(id) ?? 0) + 1
        const isLate = crawls >= (crawl.stillAnswers(record) ? 3 : 2)
        soundCrawlsSinceGone.set(id, isLate ? Number.NEGATIVE_INFINITY : crawls)
        if (isLate) findings.push({ type: 'late', detail: `${toText(record)} stays after ${crawls} crawls` })
      }
    }

    for (const [id, record] of before) {
      if (truth.has(id) && !stored.has(id)) findings.push({ type: 'lost', detail: toText(record) })
    }
    before = stored
    const isBehind = [...truth].some(([id, record]) => toText(record) !== toText(stored.get(id) ?? {}))
    return { findings, isBehind, hasLeftovers: [...stored.keys()].some((id) => !atStart.has(id)) }
  }
}
