import type { Scope } from '../extract/records/scope.ts'
import { shareOf } from '../mine/collections.ts'
import { wordsOfName } from '../mine/draft/names.ts'
import { type FieldName, givenIn, isList, type Labelled, type Lesson } from './examples.ts'
import { candidatesOf } from './rules/candidates.ts'
import { type Choice, choose, STRICT } from './rules/choose.ts'
import { names } from './rules/hints.ts'
import { withPluralLabel } from './rules/plural.ts'
import { surveyOf } from './rules/survey.ts'
import type { Candidate, Case, Task } from './rules/types.ts'
import { asGiven, asTyped, asTypedOrGiven } from './values/given.ts'
import { type Wanted, wantedList } from './values/wanted.ts'

export interface LearnedField extends FieldName {
  /** Its first cases are the labelled records, in order. */
  task: Task
  choice: Choice | undefined
}

/** Past this price, the value is also looked for as its type may be spelled. */
export const PLAIN_PRICE = 6
/** Fields with equal values in the examples are still likelier to stand in different places. */
const SHARED_PLACE = 5
/** For a rule that gives another field's value where its own is missing. */
const SHIFT = 12
/** A record that leaves a field out probably lacks it, but the user may just have saved the typing. */
const SILENT_SURPLUS = 2.5

type Read = typeof asGiven

export function wantedIn(
  { page, record }: Labelled,
  field: string,
  { labelled, locale }: Lesson,
  read: Read,
): Wanted | null {
  const [first, ...rest] = (givenIn(record, field) ?? []).map((given) =>
    read(given, locale, page.open.baseUrl),
  )
  if (!first) return null
  return isList(
    labelled.map((each) => each.record),
    field,
  )
    ? wantedList([first, ...rest])
    : first
}

function twinOf(field: FieldName, earlier: LearnedField[], { labelled }: Lesson): LearnedField | undefined {
  const valuesOf = ({ given }: FieldName): string =>
    JSON.stringify(labelled.map(({ record }) => givenIn(record, given)))
  return earlier.findLast((other) => valuesOf(other) === valuesOf(field))
}

function learnField(
  field: FieldName,
  lesson: Lesson,
  scopes: Scope[],
  repeated: boolean,
  earlier: LearnedField[],
): LearnedField {
  const { labelled } = lesson
  const twin = twinOf(field, earlier, lesson)
  const others = earlier
    .filter((other) => other !== twin)
    .flatMap(({ choice }) => (choice ? [choice.texts] : []))
  const shiftOf = ({ texts, hits }: Candidate): number =>
    shareOf(
      [...texts.entries()],
      ([at, text]) => !hits[at] && text && /\D/.test(text) && others.some((theirs) => theirs[at] === text),
    )
  const attempt = (read: Read): LearnedField => {
    const cases = scopes.map((scope, index): Case => {
      const each = labelled[index]
      return each
        ? {
            scope,
            wanted: wantedIn(each, field.given, lesson, read),
            values: Object.values(each.record).flat().map(String),
          }
        : { scope }
    })
    const task = { words: wordsOfName(field.given), cases, repeated, hasTwin: twin !== undefined }
    const isSilent = labelled.some(({ record }) => !givenIn(record, field.given))
    const penalties = isSilent ? { ...STRICT, surplus: SILENT_SURPLUS } : STRICT
    const extra = (candidate: Candidate): number =>
      (twin && candidate.place === twin.choice?.rules[0]?.place ? SHARED_PLACE : 0) +
      (candidate.byPosition ? SHIFT * shiftOf(candidate) : 0)
    const choice = choose(candidatesOf(task), task, penalties, extra)
    return { ...field, task, choice: choice && withPluralLabel(choice, task) }
  }
  const literal = attempt(asGiven)
  const isPlain = literal.choice && literal.choice.price < PLAIN_PRICE
  const mayBeTyped = labelled.some(({ record }) =>
    givenIn(record, field.given)?.some((given) => typeof given === 'string' && asTyped(given, 'en', '')),
  )
  const typed = !isPlain && mayBeTyped ? attempt(asTypedOrGiven) : undefined
  return typed?.choice && typed.choice.price + 1 < (literal.choice?.price ?? Infinity) ? typed : literal
}

/** Where nothing else tells two fields with the same values apart, they were given in the page's order. */
function orderTwins(earlier: LearnedField, later: LearnedField): void {
  const { pieces } = surveyOf((earlier.task.cases[0] as Case).scope)
  const [first = -1, second = -1] = [earlier, later].map(({ choice }) =>
    pieces.findIndex(({ node }) => node === choice?.rules[0]?.place),
  )
  const isNamed = ({ choice, task }: LearnedField): boolean =>
    names(Object.values(choice?.rules[0]?.rule ?? {}).join(' '), task.words)
  if (second < 0 || first <= second || isNamed(earlier) || isNamed(later)) return
  const { choice, task } = earlier
  Object.assign(earlier, { choice: later.choice, task: later.task })
  Object.assign(later, { choice, task })
}

/** The first of the scopes are those of the lesson's labelled records, in order. */
export function learnFields(lesson: Lesson, scopes: Scope[], repeated: boolean): LearnedField[] {
  const fields: LearnedField[] = []
  for (const field of lesson.fields) {
    const twin = twinOf(field, fields, lesson)
    const learned = learnField(field, lesson, scopes, repeated, fields)
    if (twin?.choice) orderTwins(twin, learned)
    fields.push(learned)
  }
  return fields
}
