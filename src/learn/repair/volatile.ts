import { groupBy, maxBy, shareOf } from '../../mine/collections.ts'
import { wordsOfName } from '../../mine/draft/names.ts'
import { candidatesOf } from '../rules/candidates.ts'
import { byPrice, type Candidate } from '../rules/types.ts'
import { type Wanted, wantedReading } from '../values/wanted.ts'
import { showsFormerValue } from './former.ts'
import { rewritten, taskOf, wordsOf } from './relearn.ts'
import { shownValue, spellingsOf } from './stored.ts'
import type { OldField, Pair } from './types.ts'
import { isNear, readerFor, unrelatedTo } from './verify.ts'

const FEWEST_RECORDS = 2
/** With no label to go by, the values must follow the stored ones over this many records and this range. */
const FEWEST_UNNAMED = 4
const TELLING_RATIO = 2.5

/** Of texts, only a figure with its unit can be said to be near another. */
const isFigure = (text: string, { type }: OldField): boolean =>
  type !== 'string' || /^\D{0,8}\d[\d.,]*\D{0,12}$/.test(text)

function nearValue(old: OldField, pair: Pair): Wanted | null | undefined {
  const value = pair.stored.values[old.name]
  if (value === null) return null
  if (typeof value !== 'number' && (typeof value !== 'string' || !isFigure(value, old))) return undefined
  const shown = shownValue(value, old, pair)
  return wantedReading(
    value,
    spellingsOf(old),
    pair.scope.open.baseUrl,
    (read) => isNear(read, shown, old.type),
    /\d/,
  )
}

/** How nearly the label, header or class in a rule is one that the field had, from 0 to 1. */
function namingOf({ rule }: Candidate, known: string[]): number {
  const { afterLabel, column, css = '', json = '', attr } = rule
  const own = /:contains\("(.*?)"\)/.exec(css)?.[1] ?? css.match(/[.#="][A-Za-z][\w-]*/g)?.at(-1)
  const names = [
    afterLabel,
    typeof column === 'string' ? column : undefined,
    own,
    json.match(/\w+/g)?.at(-1),
    attr?.replace(/^data-/, ''),
  ]
  return Math.max(...names.map((name) => shareOf(wordsOfName(name ?? ''), (word) => known.includes(word))))
}

/**
 * Finds a field whose stored values are all out of date, by its label, its type and the range of its values.
 * Where two things on the page fit equally, such as a buying and a selling rate under new headers, neither is taken.
 */
export function findVolatile(old: OldField, teaching: Pair[], others: Pair[]): Candidate | undefined {
  if (old.list || /^(?:url|geo|boolean|currency)$/.test(old.type)) return undefined
  const pairs = [...teaching, ...others]
  const task = {
    ...taskOf(old, pairs, (pair) => (teaching.includes(pair) ? nearValue(old, pair) : undefined)),
    exhaustive: true,
  }
  const stated = task.cases.flatMap(({ wanted }, index) => (wanted ? index : []))
  const stored = pairs.map((pair) => pair.stored.values[old.name]).filter((value) => value != null)
  if (stored.length < FEWEST_RECORDS) return undefined

  const known = wordsOf(old)
  const fitting = candidatesOf(task)
    .filter(
      (candidate) =>
        shareOf(stated, (index) => candidate.hits[index]) >= 0.75 && !showsFormerValue(candidate, known),
    )
    .sort(byPrice)
    .map((candidate) => ({
      candidate,
      values: pairs.map(readerFor(old, rewritten(old, [candidate.rule], pairs))),
    }))
    .filter(({ values }) => {
      const isAnothers = (name: string): boolean =>
        shareOf([...pairs.entries()], ([at, pair]) => pair.stored.values[name] === values[at]) > 0.6
      const isStuck = new Set(values).size === 1 && new Set(stored).size > 1
      return !isStuck && !unrelatedTo(old, pairs).some(isAnothers)
    })
  const places = [
    ...groupBy(fitting, ({ values }) => JSON.stringify(stated.map((index) => values[index]))).values(),
  ].map((same) => {
    const candidates = same.map(({ candidate }) => candidate)
    const best = maxBy(candidates, (candidate) => namingOf(candidate, known)) as Candidate
    return { best, naming: namingOf(best, known) }
  })
  const [first, second] = places.sort((a, b) => b.naming - a.naming)
  if (!first) return undefined
  if (first.naming > 0) return first.naming > (second?.naming ?? 0) ? first.best : undefined
  const amounts = stored.map((value) =>
    typeof value === 'number' ? value : Number(String(value).replace(/\D/g, '')),
  )
  const isTelling =
    stored.length >= FEWEST_UNNAMED &&
    (Math.max(...amounts) > Math.min(...amounts) * TELLING_RATIO ||
      first.best.texts.some((text) => /\p{Sc}/u.test(text ?? '')))
  return !second && isTelling ? first.best : undefined
}
