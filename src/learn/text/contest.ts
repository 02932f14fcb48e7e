import { oddsOf, type ScoredSpan, totalOdds } from '../../extract/text-model/ranker.ts'
import { overlap } from '../../extract/text-model/tokens.ts'

export interface Contender extends ScoredSpan {
  /** Which way, and how strongly, its score should move. */
  slope: number
}

/** How much a text that has a value also teaches that the rest of it has none. */
const SILENCE_WORTH = 0.15

/** Adds the slope of the log probability that one of `wanted` wins or, with none, that nothing does. */
function contest(wanted: Contender[], unwanted: Contender[], worth: number): void {
  const wantedOdds = totalOdds(wanted)
  const total = 1 + wantedOdds + totalOdds(unwanted)
  for (const span of unwanted) span.slope -= (worth * oddsOf(span)) / total
  for (const span of wanted) span.slope += worth * oddsOf(span) * (1 / wantedOdds - 1 / total)
}

/** Sets the slopes of a text's labelled spans and of the wrong spans that scored best. */
export function judge(labelled: Contender[], wrong: Contender[], several: boolean): void {
  const apart = wrong.filter((span) => !labelled.some((label) => overlap(span, label)))
  if (several) {
    for (const label of labelled)
      contest(
        [label],
        wrong.filter((span) => overlap(span, label)),
        1,
      )
    for (const span of apart) contest([], [span], 1)
  } else if (labelled.length === 0) {
    contest([], wrong, 1)
  } else {
    // Any one place of the value is enough, as some may hold it by chance; still, each has something to teach.
    contest(labelled, wrong, 0.5)
    for (const label of labelled) contest([label], wrong, 0.5 / Math.sqrt(labelled.length))
    contest([], apart, SILENCE_WORTH)
  }
}
