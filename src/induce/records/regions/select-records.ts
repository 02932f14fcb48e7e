import { maxBy, sumBy } from 'es-toolkit'
import { fractionWhere, groupBy, median, sampleEvenly } from '../../arrays.ts'
import { matchSize, similarity } from '../../dom/matching.ts'
import { listRuns } from '../../dom/simplified-tree.ts'
import { LIKE_TYPICAL, MOST } from '../../weights.ts'
import { NAVIGATION_TEXT } from '../../words.ts'
import type { Segment } from './segments.ts'

const SAMPLE_SIZE = 27
const MAX_MODELS = 9

export interface DataRecord extends Segment {
  /** To the typical record, from 0 to 1. */
  similarity: number
}

/** The segment most like the others, counting long ones for more, since headers and menus are short. */
function findTypical(segments: Segment[]): Segment | undefined {
  const sample = sampleEvenly(segments, SAMPLE_SIZE)
  const models = [...groupBy(sample, ({ shape }) => shape).values()]
    .sort((a, b) => b.length - a.length)
    .slice(0, MAX_MODELS)
    .map(([first]) => first as Segment)
  return maxBy(models, ({ shape }) =>
    sumBy(sample, (other) => similarity(shape, other.shape) ** 2 * Math.sqrt(other.chars)),
  )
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

const isNavigation = ({ runs, links, nodes }: Segment): boolean =>
  runs === 1 && links > 0 && NAVIGATION_TEXT.test(nodes.flatMap(listRuns)[0]?.text ?? '')

/** The segments that are records of one kind. */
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
  const alike = all.filter((record) => record.similarity >= LIKE_TYPICAL.min)
  if (alike.length < 3) return alike

  const usualChars = median(alike.map(({ chars }) => chars))
  const usualSimilarity = median(alike.map((record) => record.similarity))
  const areLinked = fractionWhere(alike, ({ links }) => links > 0) >= MOST
  const lacksLink = (record: DataRecord): boolean => areLinked && record.links === 0
  const maxDrop = ({ chars }: DataRecord): number =>
    chars < usualChars * LIKE_TYPICAL.shortShare ? LIKE_TYPICAL.maxDropIfShort : LIKE_TYPICAL.maxDropAtEnds
  // A record that lacks optional values has nothing that the others have not.
  const isShortened = ({ shape, runs, links, chars }: DataRecord): boolean =>
    areLinked &&
    links > 0 &&
    runs > 1 &&
    chars / links >= LIKE_TYPICAL.minCharsPerLink &&
    matchSize(shape, typical.shape) >= shape.size * LIKE_TYPICAL.contained
  const isOutlier = (record: DataRecord): boolean =>
    (typical.runs > 1 && isNavigation(record)) ||
    (record.similarity < Math.max(LIKE_TYPICAL.min, usualSimilarity - maxDrop(record)) &&
      !isShortened(record))
  const belongs = (record: DataRecord): boolean =>
    record.similarity >= LIKE_TYPICAL.min
      ? !(lacksLink(record) && record.runs === 1 && typical.runs > 1)
      : record.similarity >= LIKE_TYPICAL.minBetweenRecords && !lacksLink(record) && record.runs > 1
  return [...groupBy(all, ({ head }) => head.parent).values()].flatMap((siblings) =>
    trimOutliers(siblings, isOutlier).filter(belongs),
  )
}
