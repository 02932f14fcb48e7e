import { decodeHTML } from 'entities'
import { compileTemplate } from '../../src/extract/compile.ts'
import type { Page } from '../../src/extract/types.ts'
import type { Candidate } from '../../src/induce/suggest/shapes.ts'
import { f1 } from './score.ts'
import { type FoundValue, foundValues, normalizeText, type PageScore, wordsOf } from './suggest-pages.ts'

/** The non-empty body cells that stand in order within one record of the best table candidate. */
export function cellRecall(candidates: Candidate[], [, ...body]: string[][], { url }: Page): PageScore {
  const rows = body.map((row) => row.filter((cell) => normalizeText(cell)))
  const inOrder = (row: string[], record: FoundValue[]): number => {
    let from = 0
    return row.filter((cell) => {
      const at = record.findIndex(({ means }, index) => index >= from && means(cell))
      // A cell that spans columns is labelled in each of them.
      if (at >= 0) from = at
      return at >= 0
    }).length
  }
  const foundBy = (candidate: Candidate): number => {
    const records = foundValues(candidate, url)
    const best = (row: string[], y: number): number => {
      const near = records.slice(Math.max(0, y - 3), y + 2)
      if (near.some((record) => inOrder(row, record) === row.length)) return row.length
      return Math.max(0, ...records.map((record) => inOrder(row, record)))
    }
    return rows.reduce((sum, row, y) => sum + best(row, y), 0)
  }
  const weight = rows.flat().length
  return {
    score: Math.max(0, ...candidates.filter(({ kind }) => kind === 'table').map(foundBy)) / weight,
    weight,
  }
}

/** Word F1 of the text that a content candidate reads from a page. */
export function wordF1(candidate: Candidate | undefined, blocks: string[], page: Page): PageScore {
  const [record] = candidate ? compileTemplate(candidate.template).read(page).records : []
  const found = wordsOf(String(record?.values.text ?? ''))
  const wanted = wordsOf(decodeHTML(blocks.join(' ')))
  const left = new Map<string, number>()
  for (const word of wanted) left.set(word, (left.get(word) ?? 0) + 1)
  const right = found.filter((word) => left.get(word) && left.set(word, left.get(word) - 1)).length
  return { score: f1(right, found.length, wanted.length), weight: 1 }
}

/** The plain values of extruct's output, without its wrapping: contexts, types and namespaces. */
export function labelsIn(value: unknown): string[] {
  if (value === null || value === undefined) return []
  if (typeof value !== 'object') return normalizeText(String(value)) ? [String(value)] : []
  if ('namespace' in value && 'properties' in value)
    return labelsIn((value.properties as string[][]).map(([, content]) => content))
  const isWrapping = (key: string): boolean =>
    /^@(?:context|type)$/.test(key) || (key === 'type' && ('properties' in value || 'value' in value))
  return Object.entries(value).flatMap(([key, member]) => (isWrapping(key) ? [] : labelsIn(member)))
}

/** The labelled values that no structured candidate holds. */
export function missingValues(candidates: Candidate[], labels: string[], { url }: Page): string[] {
  const values = candidates
    .filter(({ kind }) => kind === 'structured')
    .flatMap((candidate) => foundValues(candidate, url).flat())
  return [...new Set(labels)].filter((label) => !values.some(({ means }) => means(label)))
}
