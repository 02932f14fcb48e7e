// Offers `auto: product` and `auto: hotel` for the pages that they can read.
import { round } from 'es-toolkit'
import { readAuto } from '../../extract/auto/index.ts'
import { type AutoKind, autoKinds } from '../../template/auto.ts'
import { draftTemplate, extractAll } from '../schema/template.ts'
import type { SuggestContext } from './candidate.ts'
import type { Candidate } from './shapes.ts'

/** The share of the best candidate's score that a group gets when it comes second. */
const SECOND_PLACE = 0.99
const SCORE_WHEN_ALONE = 0.5
const SALE_FIELDS = ['price', 'sku', 'gtin', 'brand', 'availability']

function buildAutoCandidate(auto: AutoKind, context: SuggestContext, bestScore: number): Candidate {
  const { pages, locale, collectionFor } = context
  const template = draftTemplate({ collection: collectionFor(auto, true), auto }, pages, locale)
  const records = extractAll(template, pages.slice(0, 1)).flatMap((page) =>
    page.records.map(({ values }) => values),
  )
  // What is on sale is what its page is about. A hotel's page may well be wanted for its rooms.
  const isOnSale = SALE_FIELDS.filter((name) => records[0]?.[name] != null).length > 1
  return { kind: 'detail', score: isOnSale ? 1 : round(bestScore * SECOND_PLACE, 3), template, records }
}

/** `candidates` are the others, best first. */
export function addAutoCandidate(candidates: Candidate[], context: SuggestContext): Candidate[] {
  const [first] = context.pages
  // A hotel with a price may pass for a product, but no product for a hotel.
  const auto = first && autoKinds.findLast((kind) => readAuto(first, kind))
  if (!auto) return candidates
  const candidate = buildAutoCandidate(auto, context, candidates[0]?.score ?? SCORE_WHEN_ALONE)
  return [candidate, ...candidates].sort((a, b) => b.score - a.score)
}
