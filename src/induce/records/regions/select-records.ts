import { maxBy, sumBy } from 'es-toolkit'
import { groupBy, median, sampleEvenly, shareOf } from '../../arrays.ts'
import { similarity } from '../../dom/matching.ts'
import type { Segment } from './segments.ts'

const MAX_MODELS = 9
/** Less alike than this, a span is something else that stands among the records. */
const MIN_SIMILARITY = 0.5

export interface DataRecord extends Segment {
  /** To the typical record, from 0 to 1. */
  similarity: number
}

/** The span most like the others, counting long ones for more: headers and menus are short. */
function findTypical(segments: Segment[]): Segment | undefined {
  const sample = sampleEvenly(segments, MAX_MODELS * 3)
  const kinds = [...groupBy(sample, ({ shape }) => shape).values()]
    .map((kind) => ({ span: kind[0] as Segment, weight: sumBy(kind, ({ chars }) => Math.sqrt(chars)) }))
    .sort((a, b) => b.weight - a.weight)
    .slice(0, MAX_MODELS)
  // A span's likeness to itself must not let one very long span win.
  const cap = Math.sqrt(median(sample.map(({ chars }) => chars))) * 3
  return maxBy(kinds, ({ span: segment }) =>
    sumBy(
      sample,
      (other) => similarity(segment.shape, other.shape) ** 2 * Math.min(cap, Math.sqrt(other.chars)),
    ),
  )?.span
}

/** Headers, page links and footers stand first or last among a list's siblings, and only look like records. */
function trimOutliers(records: DataRecord[], isOutlier: (record: DataRecord) => boolean): DataRecord[] {
  return records.slice(
    Math.max(
      0,
      records.findIndex((record) => !isOutlier(record)),
    ),
    records.findLastIndex((record) => !isOutlier(record)) + 1,
  )
}

/** The spans that are records of one kind. */
export function selectRecords(segments: Segment[]): DataRecord[] {
  const filled = segments.filter(({ chars }) => chars > 0)
  const typical = findTypical(filled)
  if (!typical) return []
  const all = filled.map(
    // Spelled out, as a spread is several times slower.
    ({ head, nodes, shape, chars, linkChars, runs, links }): DataRecord => ({
      head,
      nodes,
      shape,
      chars,
      linkChars,
      runs,
      links,
      similarity: similarity(shape, typical.shape),
    }),
  )
  const alike = all.filter((record) => record.similarity >= MIN_SIMILARITY)
  if (alike.length < 3) return alike

  const usualChars = median(alike.map(({ chars }) => chars))
  const usualSimilarity = median(alike.map((record) => record.similarity))
  const areLinked = shareOf(alike, ({ links }) => links > 0) >= 0.75
  const lacksLink = (record: DataRecord): boolean => areLinked && record.links === 0
  const isOutlier = (record: DataRecord): boolean =>
    (lacksLink(record) && record.similarity < 0.95) ||
    record.similarity <
      Math.max(MIN_SIMILARITY, usualSimilarity - (record.chars < usualChars / 2 ? 0.3 : 0.4)) ||
    (record.chars < usualChars / 3 &&
      record.similarity < usualSimilarity - (record.links > 0 && areLinked ? 0.25 : 0.1))
  // Between two records, a sibling needs less likeness.
  const belongs = (record: DataRecord): boolean =>
    record.similarity >= MIN_SIMILARITY
      ? !(lacksLink(record) && record.runs === 1 && typical.runs > 1)
      : record.similarity >= 0.3 && !lacksLink(record) && record.runs > 1 && record.chars > usualChars / 3
  return [...groupBy(all, ({ head }) => head.parent).values()].flatMap((siblings) =>
    trimOutliers(siblings, isOutlier).filter(belongs),
  )
}
