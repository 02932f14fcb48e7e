import { groupBy, maxBy, median, sampleEvenly, shareOf, sumBy } from '../collections.ts'
import { similarity } from '../tree/matching.ts'
import type { Span } from './spans.ts'

const SAMPLE = 9
/** Less alike than this, a span is something else that stands among the records. */
const LEAST_SIMILARITY = 0.5

export interface Member extends Span {
  /** To the typical record, from 0 to 1. */
  similarity: number
}

/** The span most like the others, counting long ones for more: headers and menus are short. */
function typicalOf(spans: Span[]): Span | undefined {
  const sample = sampleEvenly(spans, SAMPLE * 3)
  const kinds = [...groupBy(sample, ({ shape }) => shape).values()]
    .map((kind) => ({ span: kind[0] as Span, weight: sumBy(kind, ({ letters }) => Math.sqrt(letters)) }))
    .sort((a, b) => b.weight - a.weight)
    .slice(0, SAMPLE)
  // A span's likeness to itself must not let one very long span win.
  const cap = Math.sqrt(median(sample.map(({ letters }) => letters))) * 3
  return maxBy(kinds, ({ span }) =>
    sumBy(
      sample,
      (other) => similarity(span.shape, other.shape) ** 2 * Math.min(cap, Math.sqrt(other.letters)),
    ),
  )?.span
}

/** Headers, page links and footers stand first or last among a list's siblings, and only look like records. */
function withoutOddEnds(members: Member[], isOdd: (member: Member) => boolean): Member[] {
  return members.slice(
    Math.max(
      0,
      members.findIndex((member) => !isOdd(member)),
    ),
    members.findLastIndex((member) => !isOdd(member)) + 1,
  )
}

/** The spans that are records of one kind. */
export function membersOf(spans: Span[]): Member[] {
  const filled = spans.filter(({ letters }) => letters > 0)
  const typical = typicalOf(filled)
  if (!typical) return []
  const all = filled.map(
    // Spelled out, as a spread is several times slower.
    ({ head, parts, shape, letters, linkLetters, runs, links }): Member => ({
      head,
      parts,
      shape,
      letters,
      linkLetters,
      runs,
      links,
      similarity: similarity(shape, typical.shape),
    }),
  )
  const alike = all.filter((member) => member.similarity >= LEAST_SIMILARITY)
  if (alike.length < 3) return alike

  const usualLetters = median(alike.map(({ letters }) => letters))
  const usualSimilarity = median(alike.map((member) => member.similarity))
  const areLinked = shareOf(alike, ({ links }) => links > 0) >= 0.75
  const lacksLink = (member: Member): boolean => areLinked && member.links === 0
  const isOdd = (member: Member): boolean =>
    (lacksLink(member) && member.similarity < 0.95) ||
    member.similarity <
      Math.max(LEAST_SIMILARITY, usualSimilarity - (member.letters < usualLetters / 2 ? 0.3 : 0.4)) ||
    (member.letters < usualLetters / 3 &&
      member.similarity < usualSimilarity - (member.links > 0 && areLinked ? 0.25 : 0.1))
  // Between two records, a sibling needs less likeness.
  const belongs = (member: Member): boolean =>
    member.similarity >= LEAST_SIMILARITY
      ? !(lacksLink(member) && member.runs === 1 && typical.runs > 1)
      : member.similarity >= 0.3 && !lacksLink(member) && member.runs > 1 && member.letters > usualLetters / 3
  return [...groupBy(all, ({ head }) => head.parent).values()].flatMap((siblings) =>
    withoutOddEnds(siblings, isOdd).filter(belongs),
  )
}
