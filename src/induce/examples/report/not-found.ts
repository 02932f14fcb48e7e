import { maxBy } from 'es-toolkit'
import { distance } from 'fastest-levenshtein'
import { errorFromIssues, GleaneryError } from '../../../errors.ts'
import type { Scope } from '../../../extract/records/scope.ts'
import type { Scalar } from '../../../template/format/common.ts'
import { getTextIndex } from '../../dom/text-index.ts'
import { findSources } from '../../rules/sources.ts'
import { expectGiven, expectTypedOrGiven } from '../../values/given.ts'
import type { LearnedField } from '../learn-fields.ts'
import type { NotFound } from '../shapes.ts'
import { givenValues, type TrainingSet } from '../training-set.ts'
import { quote } from './words.ts'

/** The text of a page that is nearest to a value which is not there, if the two may be one mistyped. */
function findNearestText(given: Scalar, page: Scope): string | undefined {
  const expected = String(given).toLowerCase()
  const allowed = Math.min(8, expected.length / 3)
  const texts = getTextIndex(page)
    .textNodes.map(({ text }) => text)
    .filter(({ length }) => Math.abs(length - expected.length) <= allowed)
  const nearest = maxBy(texts, (text) => -distance(text.toLowerCase(), expected))
  return nearest !== undefined && distance(nearest.toLowerCase(), expected) <= allowed ? nearest : undefined
}

function isOnPage(given: Scalar, page: Scope, locale: string): boolean {
  const spellings = [expectGiven, expectTypedOrGiven].map((read) => read(given, locale, page.open.baseUrl))
  return spellings.some((expected) => findSources(page, expected, { words: [], data: [] }).length > 0)
}

/** The example values that are nowhere on their pages, however they may be spelled. */
export function listNotFound({ labelled, fields, locale }: TrainingSet, learned: LearnedField[]): NotFound[] {
  const isWhole = ({ task: { cases }, choice }: LearnedField): boolean =>
    cases.filter(({ expected }) => expected !== undefined).length === labelled.length &&
    cases.every(({ expected }, index) => !expected || choice?.hits[index])
  const doubtful = fields.filter(
    ({ name }) => !learned.some((field) => field.name === name && isWhole(field)),
  )
  return labelled.flatMap(({ example, index, page, record }) =>
    doubtful.flatMap(({ given: field }) =>
      (givenValues(record, field) ?? [])
        .filter((value) => !isOnPage(value, page, locale))
        .map((value) => {
          const nearest = findNearestText(value, page)
          return { example, record: index, field, value, ...(nearest && { nearest }) }
        }),
    ),
  )
}

/** For examples from which not one field could be learned. */
export function rejectExamples(notFound: NotFound[]): never {
  if (notFound.length === 0) {
    const advice = 'give two whole records of one list, or one record a page'
    throw new GleaneryError(
      'examples_invalid',
      `The values are on the pages, but no rule gives them; ${advice}`,
    )
  }
  const issues = notFound.slice(0, 20).map(({ example, record, field, value, nearest }) => ({
    path: `examples[${example}].records[${record}].${field}`,
    message: `${quote(value)} is not on the page${nearest ? `, which has ${quote(nearest)}` : ''}`,
  }))
  throw errorFromIssues('examples_invalid', issues)
}
