import type { Scope } from '../extract/records/scope.ts'
import { maxBy, spread, sumOf } from '../mine/collections.ts'
import { wordsOfName } from '../mine/draft/names.ts'
import type { Scalar } from '../template/format/common.ts'
import { type FieldName, givenIn, isList } from './examples.ts'
import { layoutsOf, locate, recordsBy } from './lists/layouts.ts'
import type { Layout, Sample } from './lists/types.ts'
import { candidatesOf } from './rules/candidates.ts'
import { type Choice, choose, STRICT } from './rules/choose.ts'
import { sourcesOf } from './rules/sources.ts'
import { spotsOf } from './rules/spots.ts'
import type { Candidate, Case, Task } from './rules/types.ts'
import type { ExampleRecord } from './shapes.ts'
import { asGiven, asTyped } from './values/given.ts'
import { type Wanted, wantedList } from './values/wanted.ts'

/** A record that the user gave. */
export interface Labelled {
  example: number
  index: number
  page: Scope
  record: ExampleRecord
}

export interface Lesson {
  labelled: Labelled[]
  /** The examples' pages, then the unlabelled ones. */
  pages: Scope[]
  fields: FieldName[]
  locale: string
}

export interface LearnedField extends FieldName {
  /** Its first cases are the labelled records, in order. */
  task: Task
  choice: Choice | undefined
}

export interface LearnedGroup {
  layout: Layout
  fields: LearnedField[]
  /** The higher, the better the group explains its pages. */
  worth: number
}

const UNLABELLED_RECORDS = 24
const SEEDS = 6
const MISSING_FIELD = 14
/** Fields with equal values in the examples are still likelier to stand in different places. */
const SHARED_PLACE = 1.5
/** A record that leaves a field out probably lacks it, but the user may just have saved the typing. */
const SILENT_SURPLUS = 2.5

type Read = (given: Scalar, locale: string, base: string) => Wanted

const asTypedOrGiven: Read = (...parts) => asTyped(...parts) ?? asGiven(...parts)

function wantedIn(
  { page, record }: Labelled,
  field: string,
  { labelled, locale }: Lesson,
  read: Read,
): Wanted | null {
  const [first, ...rest] = (givenIn(record, field) ?? []).map((given) => read(given, locale, page.open.base))
  if (!first) return null
  return isList(
    labelled.map((each) => each.record),
    field,
  )
    ? wantedList([first, ...rest])
    : first
}

function learnField(
  field: FieldName,
  lesson: Lesson,
  scopes: Scope[],
  repeated: boolean,
  taken: Set<unknown>,
): LearnedField {
  const { labelled } = lesson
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
    const task = { words: wordsOfName(field.given), cases, repeated }
    const isSilent = labelled.some(({ record }) => !givenIn(record, field.given))
    const penalties = isSilent ? { ...STRICT, surplus: SILENT_SURPLUS } : STRICT
    const extra = ({ place, rule }: Candidate): number =>
      taken.has(place) && !rule.regex && !rule.attr ? SHARED_PLACE : 0
    return { ...field, task, choice: choose(candidatesOf(task), task, penalties, extra) }
  }
  const literal = attempt(asGiven)
  const isPlain = literal.choice && literal.choice.price < 6
  const mayBeTyped = labelled.some(({ record }) =>
    givenIn(record, field.given)?.some((given) => typeof given === 'string' && asTyped(given, 'en', '')),
  )
  const typed = !isPlain && mayBeTyped ? attempt(asTypedOrGiven) : undefined
  return typed?.choice && typed.choice.price + 1 < (literal.choice?.price ?? Infinity) ? typed : literal
}

function learnFields(lesson: Lesson, scopes: Scope[], layout: Layout): LearnedGroup {
  const taken = new Set<unknown>()
  const fields = lesson.fields.map((field) => {
    const learned = learnField(field, lesson, scopes, Object.keys(layout).length > 0, taken)
    const [first] = learned.choice?.rules ?? []
    if (first && !first.rule.regex && !first.rule.attr) taken.add(first.place)
    return learned
  })
  return {
    layout,
    fields,
    worth: -sumOf(fields, ({ choice }) => Math.min(MISSING_FIELD, choice?.price ?? Infinity)),
  }
}

function sampleOf(each: Labelled, lesson: Lesson): Sample {
  const values = new Map<string, Wanted>()
  for (const { given } of lesson.fields) {
    const literal = wantedIn(each, given, lesson, asGiven)
    const isShown = literal && spotsOf(each.page, literal.items?.[0] ?? literal).length > 0
    const wanted = isShown ? literal : wantedIn(each, given, lesson, asTypedOrGiven)
    if (wanted) values.set(given, wanted)
  }
  return { region: each.page, values }
}

function learnList(lesson: Lesson): LearnedGroup | undefined {
  const samples = lesson.labelled.map((each) => sampleOf(each, lesson))
  const words = lesson.fields.flatMap(({ given }) => wordsOfName(given))
  const groups = layoutsOf(spread(samples, SEEDS), lesson.pages, words).flatMap((layout) => {
    const records = recordsBy(layout, lesson.pages)
    const located = locate(samples, records)
    const others = [...records.values()].flat().filter((scope) => !located.includes(scope))
    const labelled = lesson.labelled.filter((_, index) => located[index])
    if (labelled.length < 2) return []
    const scopes = [...located.filter((scope) => scope !== undefined), ...spread(others, UNLABELLED_RECORDS)]
    const group = learnFields({ ...lesson, labelled }, scopes, layout)
    const lost = samples.length - labelled.length
    // Markup is what the user saw, and what says most about which items belong to the list.
    const bonus = (layout.table ? 1 : 0) - (layout.json || layout.regex ? 1.5 : 0)
    return {
      ...group,
      worth: group.worth + bonus + 2.5 * Math.log(others.length + labelled.length) - lost * 5,
    }
  })
  return maxBy(groups, ({ worth }) => worth)
}

/** Whether a value is anywhere on its page, however it is spelled. */
export function isOnPage(given: Scalar, page: Scope, locale: string): boolean {
  const spellings = [asGiven, asTypedOrGiven].map((read) => read(given, locale, page.open.base))
  return spellings.some((wanted) => sourcesOf(page, wanted, { words: [], data: [] }).length > 0)
}

/** A list where some example has several records, and otherwise one record a page. */
export function learnGroup(lesson: Lesson): LearnedGroup | undefined {
  if (lesson.labelled.some(({ index }) => index > 0)) return learnList(lesson)
  const own = lesson.labelled.map(({ page }) => page)
  return learnFields(lesson, [...own, ...lesson.pages.filter((page) => !own.includes(page))], {})
}
