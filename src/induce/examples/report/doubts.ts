import { isAbsent } from '../../../types/parse/parser.ts'
import { fractionWhere } from '../../arrays.ts'
import { compileSimilarity } from '../../values/similarity.ts'
import { SIMILARITY } from '../../weights.ts'
import type { LearnedField } from '../learn-fields.ts'
import { findRivals } from '../rivals.ts'
import { describeRule, quote } from './words.ts'

const HIGH_RISK = 1.5
const RIVAL_MARGIN = 0.5

/** Why a field's rules may fail on pages to come. */
export function listDoubts(field: LearnedField): string[] {
  const { task, choice } = field
  if (!choice) return []
  const { rules, texts, hits, ranking } = choice
  const unit = task.repeated ? 'records' : 'pages'
  const doubts: string[] = []
  const unknown = texts.filter((_, index) => task.cases[index]?.expected === undefined)
  const filled = texts.filter((text) => text !== undefined)
  const similarity = compileSimilarity(filled.filter((text) => hits[texts.indexOf(text)]))
  const odd = unknown.filter(
    (text) => text !== undefined && !isAbsent(text) && similarity(text) < SIMILARITY.unremarkable,
  )
  const surplus = texts.find((text, index) => text !== undefined && task.cases[index]?.expected === null)
  const best = rules[0]
  const rival = ranking.find(
    (other) =>
      other.totalCost < (best?.totalCost ?? 0) + RIVAL_MARGIN &&
      other.hits.every((hit, index) => hit === hits[index]) &&
      other.texts.some(
        (text, index) => text !== undefined && texts[index] !== undefined && text !== texts[index],
      ),
  )
  if (
    rules.some(({ byPosition }) => byPosition) &&
    !(task.repeated && filled.length === texts.length && odd.length === 0)
  ) {
    doubts.push(`It goes by position, which may differ in other ${unit}`)
  } else if (filled.length < 2 && (best?.risk ?? 0) >= HIGH_RISK) {
    doubts.push('It relies on words or names that may belong to this page alone; add another page')
  }
  if (surplus !== undefined) doubts.push(`It gives ${quote(surplus)} for an example that has no value`)
  if (odd.length > 0) doubts.push(`It gives ${quote(odd[0])}, which is unlike the examples`)
  if (fractionWhere(unknown, (text) => text === undefined) > (task.repeated ? 0.5 : 0)) {
    doubts.push(
      `It finds nothing in ${unknown.length - unknown.filter(Boolean).length} of ${unknown.length} unlabelled ${unit}`,
    )
  }
  const [elsewhere] = findRivals(field)
  if (elsewhere)
    doubts.push(
      `The examples' values are also ${describeRule(elsewhere.rule)}; name the element with \`css\`, or add an example in which they differ`,
    )
  else if (rival)
    doubts.push(
      `Another rule fits the examples as well, but differs in other ${unit}: ${describeRule(rival.rule)}`,
    )
  return doubts
}
