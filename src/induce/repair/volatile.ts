import { maxBy } from 'es-toolkit'
import { fieldTypes } from '../../types/registry.ts'
import { fractionWhere, groupBy } from '../arrays.ts'
import { splitWords } from '../labels/names.ts'
import { generateCandidates } from '../rules/candidates.ts'
import { byCost, type RuleCandidate } from '../rules/types.ts'
import { type ExpectedValue, expectReadable } from '../values/expected.ts'
import { REPAIR_SHARE } from '../weights.ts'
import { showsFormerValue } from './former-values.ts'
import { buildTask, knownWords, rewriteField } from './relearn.ts'
import { listSpellings, shownValue } from './stored.ts'
import type { LocatedRecord, OldField } from './types.ts'
import { compileReader, findUnrelatedFields, isNear } from './verify.ts'

const MIN_RECORDS = 2
/** With no label to go by, the values must follow the stored ones over this many records and this range. */
const MIN_UNNAMED_RECORDS = 4
const MIN_RANGE_RATIO = 2.5

/** Of texts, only a figure with its unit can be said to be near another. */
const isFigure = (text: string, { type }: OldField): boolean =>
  !fieldTypes[type].isFreeText || /^\D{0,8}\d[\d.,]*\D{0,12}$/.test(text)

function nearValue(old: OldField, pair: LocatedRecord): ExpectedValue | null | undefined {
  const value = pair.stored.values[old.name]
  if (value === null) return null
  if (typeof value !== 'number' && (typeof value !== 'string' || !isFigure(value, old))) return undefined
  const shown = shownValue(value, old, pair)
  return expectReadable(
    value,
    listSpellings(old),
    pair.scope.open.baseUrl,
    (read) => isNear(read, shown, old.type),
    /\d/,
  )
}

/** How nearly the label, header or class in a rule is one that the field had, from 0 to 1. */
function scoreName({ rule }: RuleCandidate, known: string[]): number {
  const { afterLabel, column, css = '', json = '', attr } = rule
  const own = /:contains\("(.*?)"\)/.exec(css)?.[1] ?? css.match(/[.#="][A-Za-z][\w-]*/g)?.at(-1)
  const names = [
    afterLabel,
    typeof column === 'string' ? column : undefined,
    own,
    json.match(/\w+/g)?.at(-1),
    attr?.replace(/^data-/, ''),
  ]
  return Math.max(
    ...names.map((name) => fractionWhere(splitWords(name ?? ''), (word) => known.includes(word))),
  )
}

/**
 * Finds a field whose stored values are all out of date, by its label, its type and the range of its values.
 * Where two things on the page fit equally, such as a buying and a selling rate under new headers, neither is taken.
 */
export function findVolatile(
  old: OldField,
  training: LocatedRecord[],
  others: LocatedRecord[],
): RuleCandidate | undefined {
  const { isFreeText, isNumeric, isTemporal } = fieldTypes[old.type]
  if (old.list || !(isFreeText || isNumeric || isTemporal)) return undefined
  const pairs = [...training, ...others]
  const task = {
    ...buildTask(old, pairs, (pair) => (training.includes(pair) ? nearValue(old, pair) : undefined)),
    exhaustive: true,
  }
  const stated = task.cases.flatMap(({ expected }, index) => (expected ? index : []))
  const stored = pairs.map((pair) => pair.stored.values[old.name]).filter((value) => value != null)
  if (stored.length < MIN_RECORDS) return undefined

  const known = knownWords(old)
  const fitting = generateCandidates(task)
    .filter(
      (candidate) =>
        fractionWhere(stated, (index) => candidate.hits[index]) >= REPAIR_SHARE.volatileHits &&
        !showsFormerValue(candidate, known),
    )
    .sort(byCost)
    .map((candidate) => ({
      candidate,
      values: pairs.map(compileReader(old, rewriteField(old, [candidate.rule], pairs))),
    }))
    .filter(({ values }) => {
      const isAnothers = (name: string): boolean =>
        fractionWhere([...pairs.entries()], ([at, pair]) => pair.stored.values[name] === values[at]) >
        REPAIR_SHARE.takenByOther
      const isStuck = new Set(values).size === 1 && new Set(stored).size > 1
      return !isStuck && !findUnrelatedFields(old, pairs).some(isAnothers)
    })
  const places = [
    ...groupBy(fitting, ({ values }) => JSON.stringify(stated.map((index) => values[index]))).values(),
  ].map((same) => {
    const candidates = same.map(({ candidate }) => candidate)
    const best = maxBy(candidates, (candidate) => scoreName(candidate, known)) as RuleCandidate
    return { best, naming: scoreName(best, known) }
  })
  const [first, second] = places.sort((a, b) => b.naming - a.naming)
  if (!first) return undefined
  if (first.naming > 0) return first.naming > (second?.naming ?? 0) ? first.best : undefined
  const amounts = stored.map((value) =>
    typeof value === 'number' ? value : Number(String(value).replace(/\D/g, '')),
  )
  const isConclusive =
    stored.length >= MIN_UNNAMED_RECORDS &&
    (Math.max(...amounts) > Math.min(...amounts) * MIN_RANGE_RATIO ||
      first.best.texts.some((text) => /\p{Sc}/u.test(text ?? '')))
  return !second && isConclusive ? first.best : undefined
}
