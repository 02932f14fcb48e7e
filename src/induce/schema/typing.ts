import { maxBy, memoize, sumBy, uniq } from 'es-toolkit'
import type { Rule } from '../../template/format/field.ts'
import { fieldTypes } from '../../types/index.ts'
import { inferType } from '../../types/infer.ts'
import { ParseFailure } from '../../types/parse/failure.ts'
import { compileValueParser, type ParseOptions } from '../../types/registry.ts'
import { fractionWhere, groupBy, memoizeWeakly } from '../arrays.ts'
import { splitWords, toFieldName } from '../labels/names.ts'
import type { ExpectedValue } from '../values/expected.ts'
import { LOCALE_VOTE } from '../weights.ts'
import { COUNT_NAME } from '../words.ts'

/** What a field's rules read from the pages. */
export interface FieldSample {
  /** Its name as the user gave it, or its label or header on the page. */
  given: string
  rules: Rule[]
  texts: string[]
  /** Those of the texts that are a user's example values. */
  examples?: { text: string; expected: ExpectedValue; base: string }[]
}

const ANY_BASE = 'https://example.com/'
/** Kinds of text that locales read differently, each with a text that shows the difference. */
const AMBIGUOUS = [
  { kind: /\d[.,]\d/, probe: '1.001' },
  { kind: /\b\d\d?[-/.]\d\d?[-/.]\d\d/, probe: '01/02/2003' },
]
const MIN_PARSED_SHARE = 0.8

function parsedShare(texts: string[], options: ParseOptions): number {
  const parse = compileValueParser(options)
  return fractionWhere(texts, (text) => !(parse(text, ANY_BASE) instanceof ParseFailure))
}

/** Whether another locale gives the same values for these texts, and for ambiguous ones of their kind. */
function worksIn(locale: string, options: ParseOptions, texts: string[]): boolean {
  if ((options.locale ?? locale) === locale) return true
  const probes = AMBIGUOUS.flatMap(({ kind, probe }) => (texts.some((text) => kind.test(text)) ? probe : []))
  const [own, other] = [options, { ...options, locale }]
    .map(compileValueParser)
    .map((parse) => JSON.stringify([...texts, ...probes].map((text) => parse(text, ANY_BASE))))
  return own === other
}

/** That a fee is whole today says nothing of tomorrow's, so only a field that is named as a count is an integer. */
function chooseNumberType(options: ParseOptions, { given, texts }: FieldSample): ParseOptions {
  if (!fieldTypes[options.type].isNumeric) return options
  const isCount = COUNT_NAME.test(splitWords(toFieldName(given) ?? '').join('_'))
  const isInteger = isCount && fieldTypes[inferType(texts, options).type].isInteger
  return { ...options, type: isInteger ? 'integer' : 'number' }
}

/** The ways to parse the example texts into the values that the user gave, the likeliest first. */
function optionsFromExamples(field: FieldSample, locale: string): ParseOptions[] {
  const typed = field.examples?.filter(({ expected }) => expected.spellings) ?? []
  const fitting = (typed[0]?.expected.spellings ?? []).filter((spelling) => {
    const [parse, parseGiven] = [spelling, { type: spelling.type, locale: 'en' }].map(compileValueParser)
    return typed.every(
      ({ text, expected, base }) => parse?.(text, base) === parseGiven?.(expected.given, base),
    )
  })
  // `1.085,50` and `25/03/2027` read alike in every locale, but show how the site's next `2.400` is meant.
  const samples = typed.map(({ text, expected }) => text.slice(...(expected.findIn(text)[0] ?? [0])))
  const { locale: shown = locale, format } = inferType(samples, { locale })
  const habit = format ? (format.startsWith('d') ? 'en-GB' : 'en-US') : shown
  const usual = fitting.filter((spelling) => worksIn(habit, spelling, samples))
  const byShare = groupBy(usual.length > 0 ? usual : fitting, (spelling) =>
    parsedShare(field.texts, spelling),
  )
  return (byShare.get(Math.max(...byShare.keys())) ?? []).map((spelling) => chooseNumberType(spelling, field))
}

function optionsFromTexts(
  { given: name, rules, examples = [], texts }: FieldSample,
  locale: string,
): ParseOptions {
  if (rules[0]?.type) return { type: rules[0].type }
  const readsUrls = rules.every(({ attr = '', regex }) => /(?:^|-)(?:href|src)$/.test(attr) && !regex)
  if (readsUrls && parsedShare(texts, { type: 'url' }) >= MIN_PARSED_SHARE) return { type: 'url' }
  const infer = (some: string[]): ParseOptions => inferType(some, { locale, name })
  const ofAll = infer(texts)
  if (!fieldTypes[ofAll.type].isFreeText || examples.length === 0) return ofAll
  // A few records may say "Sold out" where the examples have a price. An identifier has letters in some.
  const ofExamples = infer(examples.map(({ text }) => text))
  const isSame = infer(texts.filter((text) => /\d/.test(text))).type === ofExamples.type
  return isSame && parsedShare(texts, ofExamples) >= MIN_PARSED_SHARE ? ofExamples : ofAll
}

/** A field's type as its texts show it, if a locale is assumed. The result names another where they contradict it. */
export const inferFieldType = memoizeWeakly((field: FieldSample): ((locale: string) => ParseOptions) =>
  memoize((locale: string) => chooseNumberType(optionsFromTexts(field, locale), field)),
)

/** For a field that the template's locale would misread. Only a numeric date can be saved, by a format. */
function withoutLocale({ examples }: FieldSample, options: ParseOptions | undefined): ParseOptions {
  const [, mark, year = ''] = /^\d\d?([-/.])\d\d?\1(\d+)$/.exec(examples?.[0]?.text ?? '') ?? []
  if (!options || !mark || !fieldTypes[options.type].hasDate) return { type: 'string' }
  const order = options.locale === 'en-US' ? ['M', 'd'] : ['d', 'M']
  return { type: options.type, format: [...order, 'y'.repeat(year.length)].join(mark) }
}

/** Gives each field its type, and the template the locale that reads most of them, unless the user has fixed it. */
export function typeFields(
  fields: FieldSample[],
  pageLocale: string,
  isFixed = false,
): { locale: string; types: ParseOptions[] } {
  const fromExamples = memoize((field: FieldSample) => optionsFromExamples(field, pageLocale))
  const listOptions = (field: FieldSample, locale: string): ParseOptions[] =>
    fromExamples(field).length > 0 ? fromExamples(field) : [inferFieldType(field)(locale)]
  const typeIn = (field: FieldSample, locale: string): ParseOptions | undefined =>
    listOptions(field, locale).find((options) => worksIn(locale, options, field.texts))
  const vote = (field: FieldSample, locale: string): number => {
    const { isFreeText, hasDate, hasTime } = fieldTypes[typeIn(field, locale)?.type ?? 'string']
    return isFreeText ? 0 : hasDate && !hasTime ? LOCALE_VOTE.date : LOCALE_VOTE.other
  }
  const shown = fields
    .flatMap((field) => listOptions(field, pageLocale))
    .flatMap(({ locale }) => locale ?? [])
  const locales = uniq([pageLocale, ...(isFixed ? [] : shown)])
  const locale = maxBy(locales, (each) => sumBy(fields, (field) => vote(field, each))) as string
  const types = fields.map(
    (field) => typeIn(field, locale) ?? withoutLocale(field, listOptions(field, locale)[0]),
  )
  return { locale, types }
}
