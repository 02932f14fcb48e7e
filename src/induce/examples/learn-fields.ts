import type { Scope } from '../../extract/records/scope.ts'
import { fractionWhere } from '../arrays.ts'
import { getTextIndex } from '../dom/text-index.ts'
import { mentionsField } from '../labels/hints.ts'
import { splitWords } from '../labels/names.ts'
import { generateCandidates } from '../rules/candidates.ts'
import { chooseRules, type RuleChoice } from '../rules/choose.ts'
import { addPluralLabel } from '../rules/plural.ts'
import type { FieldTask, RuleCandidate, TrainingCase } from '../rules/types.ts'
import { type ExpectedValue, expectList } from '../values/expected.ts'
import { expectGiven, expectTyped, expectTypedOrGiven } from '../values/given.ts'
import { findOccurrences } from '../values/occurrences.ts'
import { CHOICE, PENALTIES } from '../weights.ts'
import { type FieldName, givenValues, isList, type LabelledRecord, type TrainingSet } from './training-set.ts'

export interface LearnedField extends FieldName {
  /** Its first cases are the labelled records, in order. */
  task: FieldTask
  choice: RuleChoice | undefined
}

/** Past this cost, the value is also looked for as its type may be spelled. */
export const PLAIN_COST = 6

type Expect = typeof expectGiven

export function expectedIn(
  { page, record, elements }: LabelledRecord,
  field: string,
  { labelled, locale }: TrainingSet,
  read: Expect,
): ExpectedValue | null {
  const [first, ...rest] = (givenValues(record, field) ?? []).map((given) =>
    read(given, locale, page.open.baseUrl),
  )
  if (!first) return null
  const records = labelled.map((each) => each.record)
  if (isList(records, field)) return expectList([first, ...rest])
  // An element that does not have the value is ignored, and the report says so.
  const named = { ...first, within: elements.get(field) }
  return named.within && findOccurrences({ open: page.open }, named).length > 0 ? named : first
}

function findTwin(
  field: FieldName,
  earlier: LearnedField[],
  { labelled }: TrainingSet,
): LearnedField | undefined {
  if (labelled.some(({ elements }) => elements.has(field.given))) return undefined
  const describeValues = ({ given }: FieldName): string =>
    JSON.stringify(labelled.map(({ record }) => givenValues(record, given)))
  return earlier.findLast((other) => describeValues(other) === describeValues(field))
}

function learnField(
  field: FieldName,
  training: TrainingSet,
  scopes: Scope[],
  repeated: boolean,
  earlier: LearnedField[],
): LearnedField {
  const { labelled } = training
  const twin = findTwin(field, earlier, training)
  const others = earlier
    .filter((other) => other !== twin)
    .flatMap(({ choice }) => (choice ? [choice.texts] : []))
  const measureShift = ({ texts, hits }: RuleCandidate): number =>
    fractionWhere(
      [...texts.entries()],
      ([at, text]) => !hits[at] && text && /\D/.test(text) && others.some((theirs) => theirs[at] === text),
    )
  const attempt = (read: Expect): LearnedField => {
    const cases = scopes.map((scope, index): TrainingCase => {
      const each = labelled[index]
      return each
        ? {
            scope,
            expected: expectedIn(each, field.given, training, read),
            values: Object.values(each.record).flat().map(String),
          }
        : { scope }
    })
    const task = { words: splitWords(field.given), cases, repeated, hasTwin: twin !== undefined }
    const isSilent = labelled.some(({ record }) => !givenValues(record, field.given))
    const penalties = isSilent ? { ...PENALTIES.example, surplus: CHOICE.silentSurplus } : PENALTIES.example
    const extra = (candidate: RuleCandidate): number =>
      (twin && candidate.origin === twin.choice?.rules[0]?.origin ? CHOICE.sharedOrigin : 0) +
      (candidate.byPosition ? CHOICE.shift * measureShift(candidate) : 0)
    const choice = chooseRules(generateCandidates(task), task, penalties, extra)
    return { ...field, task, choice: choice && addPluralLabel(choice, task) }
  }
  const literal = attempt(expectGiven)
  const isPlain = literal.choice && literal.choice.totalCost < PLAIN_COST
  const mayBeTyped = labelled.some(({ record }) =>
    givenValues(record, field.given)?.some(
      (given) => typeof given === 'string' && expectTyped(given, 'en', ''),
    ),
  )
  const typed = !isPlain && mayBeTyped ? attempt(expectTypedOrGiven) : undefined
  return typed?.choice && typed.choice.totalCost + 1 < (literal.choice?.totalCost ?? Infinity)
    ? typed
    : literal
}

/** Where nothing else tells two fields with the same values apart, they were given in the page's order. */
function orderTwins(earlier: LearnedField, later: LearnedField): void {
  const { textNodes } = getTextIndex((earlier.task.cases[0] as TrainingCase).scope)
  const [first = -1, second = -1] = [earlier, later].map(({ choice }) =>
    textNodes.findIndex(({ node }) => node === choice?.rules[0]?.origin),
  )
  const isNamed = ({ choice, task }: LearnedField): boolean =>
    mentionsField(Object.values(choice?.rules[0]?.rule ?? {}).join(' '), task.words)
  if (second < 0 || first <= second || isNamed(earlier) || isNamed(later)) return
  const { choice, task } = earlier
  Object.assign(earlier, { choice: later.choice, task: later.task })
  Object.assign(later, { choice, task })
}

/** The first of the scopes are those of the training set's labelled records, in order. */
export function learnFields(training: TrainingSet, scopes: Scope[], repeated: boolean): LearnedField[] {
  const fields: LearnedField[] = []
  for (const field of training.fields) {
    const twin = findTwin(field, fields, training)
    const learned = learnField(field, training, scopes, repeated, fields)
    if (twin?.choice && !twin.task.cases.some(({ expected }) => expected?.within)) orderTwins(twin, learned)
    fields.push(learned)
  }
  return fields
}
