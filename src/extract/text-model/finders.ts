import { compileBwi } from './bwi.ts'
import type { Lexicon } from './features.ts'
import { compileHmm } from './hmm.ts'
import { compileLp2 } from './lp2.ts'
import { compileRanker } from './ranker.ts'
import { compileRapier } from './rapier.ts'
import type { FinderModel } from './schema.ts'
import type { SpanFinder } from './vote.ts'

/** Adds the values that the model names to the lexicon. */
export function compileFinder(model: FinderModel, lexicon: Lexicon): SpanFinder {
  switch (model.method) {
    case 'hmm':
      return compileHmm(model, lexicon)
    case 'rapier':
      return compileRapier(model, lexicon)
    case 'bwi':
      return compileBwi(model, lexicon)
    case 'lp2':
      return compileLp2(model, lexicon)
    case 'ranker':
      return compileRanker(model, lexicon)
  }
}
