import { checkTextModel } from './check.ts'
import { computeFeatures, type Familiarity, Lexicon } from './features.ts'
import { compileFinder } from './finders.ts'
import { tokenize } from './tokens.ts'
import { castBallot, tally } from './vote.ts'

/**
 * Compiles a trained model into a function that gives the distinct values found in a text, best first,
 * in time linear in the text. Throws `template_invalid` for a malformed model.
 */
export function compileTextModel(model: unknown): (text: string) => string[] {
  const { words, voters, threshold } = checkTextModel(model)
  const lexicon = new Lexicon()
  const finders = voters.map(({ finder }) => compileFinder(finder, lexicon))
  const weights = voters.map(({ weight }) => weight)
  const [everyday, known] = [new Set(words.everyday.split(' ')), new Set(words.known.split(' '))]
  const getFamiliarity = (word: string): Familiarity =>
    everyday.has(word) ? 'everyday' : known.has(word) ? 'known' : 'new'

  return (text) => {
    const tokenized = computeFeatures(tokenize(text), {
      lexicon,
      familiarityOf: getFamiliarity,
      grows: false,
    })
    const ballots = finders.map((find) => castBallot(find, tokenized))
    return tally(ballots, weights)
      .filter(({ vote }) => vote >= threshold)
      .map(({ value }) => value)
  }
}
