import { decodeHTML } from 'entities'
import type { Page } from '../../src/extract/types.ts'
import type { Candidate } from '../../src/mine/shapes.ts'
import { f1 } from './score.ts'
import { type Mark, squeezed, textsIn, wordsOf } from './suggest-pages.ts'

type Records = Candidate['records']

/** A found record matches one true record when it holds half its words. */
export function recordMark(found: Records, wanted: { text: string }[]): Mark {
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

export function countMark(found: Records, count: number): Mark {
  return { score: f1(Math.min(found.length, count), found.length, count), weight: 1 }
}

/** For each true column, how many of its values the best-matching found column contains, a record each. */
export function columnMark(found: Records, wanted: string[][], page: Page): Mark {
  const spellings = (value: string): string[] => {
    const text = decodeHTML(value.replace(/<[^>]*>/g, ''))
    return [
      text,
      ...(/[/?]/.test(text) && URL.canParse(text, page.url) ? [new URL(text, page.url).href] : []),
    ].map(squeezed)
  }
  const columns = Object.keys(found[0] ?? {}).map((name) =>
    found.map((record) => squeezed(String(record[name] ?? ''))),
  )
  let right = 0
  let total = 0
  for (const x of wanted[0]?.keys() ?? []) {
    const values = wanted.map((row) => spellings(row[x] ?? '')).filter(([text]) => text)
    const heldBy = (column: string[]): number => {
      const free = [...column]
      return values.filter((value) => {
        const at = free.findIndex((text) => value.some((spelling) => text.includes(spelling)))
        return at >= 0 && free.splice(at, 1)
      }).length
    }
    right += Math.max(0, ...columns.map(heldBy))
    total += values.length
  }
  return { score: total === 0 ? 1 : right / total, weight: 1 }
}
