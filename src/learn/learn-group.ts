import type { Scope } from '../extract/records/scope.ts'
import { spread, sumOf } from '../mine/collections.ts'
import { wordsOfName } from '../mine/draft/names.ts'
import type { Labelled, Lesson } from './examples.ts'
import { type LearnedField, learnFields, PLAIN_PRICE, wantedIn } from './learn-fields.ts'
import { layoutsOf, locate, presenceOf, recordsBy } from './lists/layouts.ts'
import type { Layout, Sample } from './lists/types.ts'
import { asGiven, asTypedOrGiven } from './values/given.ts'
import type { Wanted } from './values/wanted.ts'

export interface LearnedGroup {
  layout: Layout
  fields: LearnedField[]
}

/** A layout with the records that it finds. */
interface Reading {
  layout: Layout
  labelled: Labelled[]
  /** The labelled records, then some of the others. */
  scopes: Scope[]
  /** How many values of a labelled record lie inside it, on average. */
  held: number
  /** What speaks for the layout before any field is learned. */
  promise: number
}

type Tried = Reading & LearnedGroup & { worth: number }

const UNLABELLED_RECORDS = 20
const SEEDS = 6
const MISSING_FIELD = 14
const LOST_RECORD = 5

function sampleOf(each: Labelled, lesson: Lesson): Sample {
  const values = new Map<string, Wanted>()
  for (const { given } of lesson.fields) {
    const literal = wantedIn(each, given, lesson, asGiven)
    const isShown = literal && presenceOf(each.page, literal) > 0.5
    const wanted = isShown ? literal : wantedIn(each, given, lesson, asTypedOrGiven)
    if (wanted) values.set(given, wanted)
  }
  return { region: each.page, values }
}

function readingOf(layout: Layout, samples: Sample[], lesson: Lesson): Reading[] {
  const records = recordsBy(layout, lesson.pages)
  const located = locate(samples, records)
  const own = located.filter((scope) => scope !== undefined)
  if (own.length < 2) return []
  const others = [...records.values()].flat().filter((scope) => !own.includes(scope))
  const held = sumOf(located.entries(), ([at, scope]) =>
    sumOf(samples[at]?.values.values() ?? [], (wanted) => (scope ? presenceOf(scope, wanted) : 0)),
  )
  // Markup is what the user saw, and what says most about which items belong to the list.
  const kind = layout.table ? 1 : layout.json || layout.regex ? -1.5 : 0
  return [
    {
      layout,
      labelled: lesson.labelled.filter((_, index) => located[index]),
      scopes: [...own, ...spread(others, UNLABELLED_RECORDS)],
      held: held / samples.length,
      promise:
        kind + 2.5 * Math.log(others.length + own.length) - LOST_RECORD * (samples.length - own.length),
    },
  ]
}

/** Whether it is not worth learning the fields of another layout. */
function outdoes(best: Tried, { held, promise }: Reading): boolean {
  const dearest = Math.max(...best.fields.map(({ choice }) => choice?.price ?? Infinity))
  const offersNoMore = held <= best.held && promise <= best.promise
  return (
    promise < best.worth ||
    (dearest < Infinity && held < best.held - 1) ||
    (dearest < PLAIN_PRICE && offersNoMore)
  )
}

function learnList(lesson: Lesson): LearnedGroup | undefined {
  const samples = lesson.labelled.map((each) => sampleOf(each, lesson))
  const words = lesson.fields.flatMap(({ given }) => wordsOfName(given))
  const readings = layoutsOf(spread(samples, SEEDS), lesson.pages, words).flatMap((layout) =>
    readingOf(layout, samples, lesson),
  )
  let best: Tried | undefined
  for (const reading of readings) {
    if (best && outdoes(best, reading)) continue
    const { labelled, scopes, promise } = reading
    const fields = learnFields({ ...lesson, labelled }, scopes, true)
    const worth = promise - sumOf(fields, ({ choice }) => Math.min(MISSING_FIELD, choice?.price ?? Infinity))
    if (!best || worth > best.worth) best = { ...reading, fields, worth }
  }
  return best
}

/** A list where some example has several records, and otherwise one record a page. */
export function learnGroup(lesson: Lesson): LearnedGroup | undefined {
  if (lesson.labelled.some(({ index }) => index > 0)) return learnList(lesson)
  const own = lesson.labelled.map(({ page }) => page)
  const scopes = [...own, ...lesson.pages.filter((page) => !own.includes(page))]
  return { layout: {}, fields: learnFields(lesson, scopes, false) }
}
