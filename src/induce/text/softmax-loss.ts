import { type ScoredSpan, spanOdds, totalOdds } from '../../extract/text-model/ranker.ts'
import { overlap } from '../../extract/text-model/tokens.ts'

export interface TrainingSpan extends ScoredSpan {
  /** Of the log likelihood, with respect to the span's score. */
  gradient: number
}

/** How much a text that has a value also teaches that the rest of it has none. */
const NO_VALUE_WEIGHT = 0.15

/** Adds the gradient of the log probability that one of `wanted` wins or, with none, that nothing does. */
function addSoftmaxGradient(wanted: TrainingSpan[], unwanted: TrainingSpan[], weight: number): void {
  const wantedOdds = totalOdds(wanted)
  const total = 1 + wantedOdds + totalOdds(unwanted)
  for (const span of unwanted) span.gradient -= (weight * spanOdds(span)) / total
  for (const span of wanted) span.gradient += weight * spanOdds(span) * (1 / wantedOdds - 1 / total)
}

/** Sets the gradients of a text's labelled spans and of the wrong spans that scored best. */
export function computeGradients(labelled: TrainingSpan[], wrong: TrainingSpan[], several: boolean): void {
  const apart = wrong.filter((span) => !labelled.some((label) => overlap(span, label)))
  if (several) {
    for (const label of labelled)
      addSoftmaxGradient(
        [label],
        wrong.filter((span) => overlap(span, label)),
        1,
      )
    for (const span of apart) addSoftmaxGradient([], [span], 1)
  } else if (labelled.length === 0) {
    addSoftmaxGradient([], wrong, 1)
  } else {
    // Half the loss asks that any one occurrence wins, as some hold the value by chance; the other half asks it of each.
    addSoftmaxGradient(labelled, wrong, 0.5)
    for (const label of labelled) addSoftmaxGradient([label], wrong, 0.5 / Math.sqrt(labelled.length))
    addSoftmaxGradient([], apart, NO_VALUE_WEIGHT)
  }
}
