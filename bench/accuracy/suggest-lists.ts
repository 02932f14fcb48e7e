import { decodeHTML } from 'entities'
import type { Page } from '../../src/extract/types.ts'
import { groupBy } from '../../src/induce/arrays.ts'
import type { Candidate } from '../../src/induce/suggest/shapes.ts'
import { f1 } from './score.ts'
import {
  type FoundValue,
  foundValues,
  normalizeText,
  type PageScore,
  textsIn,
  wordsOf,
} from './suggest-pages.ts'

type Records = Candidate['records']

/** A found record matches one true record when it holds half its words. */
export function recordF1(found: Records, wanted: { text: string }[]): PageScore {
  const free = new Set(found.map((record) => new Set(wordsOf(textsIn(record).join(' ')))))
  let right = 0
  for (const { text } of wanted) {
    const words = wordsOf(text)
    const held = (record: Set<string>): number => words.filter((word) => record.has(word)).length
    const [best] = [...free].sort((a, b) => held(b) - held(a))
    if (best && held(best) * 2 >= words.length && free.delete(best)) right++
  }
  return { score: f1(right, found.length, wanted.length), weight: 1 }
}

export function countF1(found: unknown[], count: number): PageScore {
  return { score: f1(Math.min(found.length, count), found.length, count), weight: 1 }
}

/** For each true column, how many of its values the best-matching found column contains, a record each. */
export function columnRecall(candidate: Candidate | undefined, wanted: string[][], { url }: Page): PageScore {
  const records = candidate ? foundValues(candidate, url) : []
  const columns = [...groupBy(records.flat(), ({ field }) => field).values()]
  let right = 0
  let total = 0
  for (const x of wanted[0]?.keys() ?? []) {
    const labels = wanted
      .map((row) => decodeHTML((row[x] ?? '').replace(/<[^>]*>/g, '')))
      .filter(normalizeText)
    const heldBy = (column: FoundValue[]): number => {
      const free = [...column]
      return labels.filter((label) => {
        const part = normalizeText(label)
        const at = free.findIndex(({ text, means }) => text.includes(part) || means(label))
        return at >= 0 && free.splice(at, 1)
      }).length
    }
    right += Math.max(0, ...columns.map(heldBy))
    total += labels.length
  }
  return { score: total === 0 ? 1 : right / total, weight: 1 }
}
