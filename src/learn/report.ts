import { distance } from 'fastest-levenshtein'
import type { Scope } from '../extract/records/scope.ts'
import { maxBy, shareOf } from '../mine/collections.ts'
import type { Scalar } from '../template/format/common.ts'
import type { Rule } from '../template/format/field.ts'
import type { LearnedField } from './from-markup.ts'
import { surveyOf } from './rules/survey.ts'
import { likenessTo } from './values/likeness.ts'
import { ITEM_BREAK } from './values/wanted.ts'

const ALIKE = 0.35
const RISKY = 1.5
const RIVAL_MARGIN = 0.5
const LONGEST_QUOTE = 60

export function quote(value: unknown): string {
  const text = String(value).replaceAll(ITEM_BREAK, ', ')
  return JSON.stringify(text.length > LONGEST_QUOTE ? `${text.slice(0, LONGEST_QUOTE)}…` : text)
}

function ordinal(what: string, place: number): string {
  if (place === 0 || place === -1) return `the ${place === 0 ? 'first' : 'last'} ${what} of`
  return `${what} ${place < 0 ? `${-place} from the end` : place + 1} of`
}

function sourceInWords({ css, afterLabel, after, heading, column, json, regex }: Rule): string {
  const inside = (source: string): string => (css ? `${source} in ${css}` : source)
  if (json) return inside(`the JSON value ${json}`)
  if (afterLabel) return inside(`the value beside "${afterLabel}"`)
  if (column !== undefined)
    return `${css ? `${css} in ` : ''}the column ${typeof column === 'number' ? column + 1 : `"${column}"`}`
  if (after) return `what follows ${after}`
  if (heading) return `the nearest ${heading} above the record`
  return css && css !== ':scope' ? css : regex && !css ? 'the source' : 'the record'
}

export function inWords(rule: Rule): string {
  const { attr, omit, line, textNode, regex, list } = rule
  const words = [
    list && 'every match of',
    regex && `/${regex}/ in`,
    attr && `the attribute ${attr} of`,
    line !== undefined && ordinal('line', line),
    textNode !== undefined && ordinal('text', textNode),
    sourceInWords(rule),
    omit && `without ${omit === '*' ? 'its child elements' : omit}`,
  ]
  return words.filter(Boolean).join(' ')
}

/** The text of a page that is nearest to a value which is not there, if the two may be one mistyped. */
export function nearestTo(given: Scalar, page: Scope): string | undefined {
  const wanted = String(given).toLowerCase()
  const allowed = Math.min(8, wanted.length / 3)
  const texts = surveyOf(page)
    .pieces.map(({ text }) => text)
    .filter(({ length }) => Math.abs(length - wanted.length) <= allowed)
  const nearest = maxBy(texts, (text) => -distance(text.toLowerCase(), wanted))
  return nearest !== undefined && distance(nearest.toLowerCase(), wanted) <= allowed ? nearest : undefined
}

/** Why a field's rules may fail on pages to come. */
export function doubtsAbout({ task, choice }: LearnedField): string[] {
  if (!choice) return []
  const { rules, texts, hits, ranking } = choice
  const unit = task.repeated ? 'records' : 'pages'
  const doubts: string[] = []
  const unknown = texts.filter((_, index) => task.cases[index]?.wanted === undefined)
  const filled = texts.filter((text) => text !== undefined)
  const likeness = likenessTo(filled.filter((text) => hits[texts.indexOf(text)]))
  const odd = unknown.filter((text) => text !== undefined && likeness(text) < ALIKE)
  const surplus = texts.find((text, index) => text !== undefined && task.cases[index]?.wanted === null)
  const best = rules[0]
  const rival = ranking.find(
    (other) =>
      other.price < (best?.price ?? 0) + RIVAL_MARGIN &&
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
  } else if (filled.length < 2 && (best?.risk ?? 0) >= RISKY) {
    doubts.push('It relies on words or names that may belong to this page alone; add another page')
  }
  if (surplus !== undefined) doubts.push(`It gives ${quote(surplus)} for an example that has no value`)
  if (odd.length > 0) doubts.push(`It gives ${quote(odd[0])}, which is unlike the examples`)
  if (shareOf(unknown, (text) => text === undefined) > (task.repeated ? 0.5 : 0)) {
    doubts.push(
      `It finds nothing in ${unknown.length - unknown.filter(Boolean).length} of ${unknown.length} unlabelled ${unit}`,
    )
  }
  if (rival)
    doubts.push(
      `Another rule fits the examples as well, but differs in other ${unit}: ${inWords(rival.rule)}`,
    )
  return doubts
}
