import { maxBy, sumBy, uniq } from 'es-toolkit'
import type { Field, Fields, Rule } from '../../template/format/field.ts'
import { inferType } from '../../types/infer.ts'
import { ParseFailure } from '../../types/parse/failure.ts'
import { compileValueParser, type ParseOptions } from '../../types/registry.ts'
import { shareOf } from '../arrays.ts'
import type { FieldName } from '../examples/training-set.ts'
import type { ExpectedValue } from '../values/expected.ts'

/** What a field's rules gave, for choosing its type. */
export interface FieldEvidence extends FieldName {
  rules: Rule[]
  /** The texts that are example values. */
  labelled: { text: string; expected: ExpectedValue; base: string }[]
  /** Every text, on unlabelled pages too. */
  texts: string[]
}

const ANY_BASE = 'https://example.com/'
const AMOUNT = /price|cost|fee|fare|rate|rating|amount|score|total|buy|sell|area|surface|weight/i
const AMBIGUOUS = [
  { kind: /\d[.,]\d/, probe: '1.001' },
  { kind: /\b\d\d?[-/.]\d\d?[-/.]\d\d/, probe: '01/02/2003' },
]
const READABLE_SHARE = 0.8

function readsAll(texts: string[], options: ParseOptions): number {
  const read = compileValueParser(options)
  return shareOf(texts, (text) => !(read(text, ANY_BASE) instanceof ParseFailure))
}

/** Whether two ways of reading agree on some texts, and on an ambiguous one of the same kind. */
function readAlike(a: ParseOptions, b: ParseOptions, texts: string[]): boolean {
  const probes = AMBIGUOUS.filter(({ kind }) => texts.some((text) => kind.test(text))).map(
    ({ probe }) => probe,
  )
  const [first, second] = [a, b]
    .map(compileValueParser)
    .map((read) => JSON.stringify([...texts, ...probes].map((text) => read(text, ANY_BASE))))
  return first === second
}

/** The spellings under which every example text is the value that the user gave. */
function spellingsOf({ labelled }: FieldEvidence, locale: string): ParseOptions[] | undefined {
  const typed = labelled.filter(({ expected }) => expected.spellings)
  const fitting = typed[0]?.expected.spellings?.filter((spelling) => {
    const [read, canonical] = [spelling, { type: spelling.type, locale: 'en' }].map(compileValueParser)
    return typed.every(({ text, expected, base }) => read?.(text, base) === canonical?.(expected.given, base))
  })
  // `1.085,50` and `25/03/2027` read alike in every locale, but show how the site's next `2.400` is meant.
  const samples = typed.map(({ text, expected }) => text.slice(...(expected.findIn(text)[0] ?? [0])))
  const { locale: shown = locale, format = '' } = inferType(samples, { locale })
  const habit = format ? (format.startsWith('d') ? 'en-GB' : 'en-US') : shown
  const usual = fitting?.filter((spelling) => readAlike(spelling, { ...spelling, locale: habit }, samples))
  return usual?.length ? usual : fitting
}

function inferred({ name, rules, labelled, texts }: FieldEvidence, locale: string): ParseOptions {
  const isAddress = rules.every(({ attr = '', regex }) => /(?:^|-)(?:href|src)$/.test(attr) && !regex)
  if (isAddress && readsAll(texts, { type: 'url' }) >= READABLE_SHARE) return { type: 'url' }
  const ofAll = inferType(texts, { locale, name })
  if (ofAll.type !== 'string') return ofAll
  // A few records may say "Sold out" where the others have a price; an identifier has letters in some.
  const ofExamples = inferType(
    labelled.map(({ text }) => text),
    { locale, name },
  )
  const others = texts.filter((text) => /\d/.test(text))
  const isSame = inferType(others, { locale, name }).type === ofExamples.type
  return isSame && readsAll(texts, ofExamples) >= READABLE_SHARE ? ofExamples : ofAll
}

/** The ways to read a field that agree with its examples, the likeliest first. */
function optionsOf(evidence: FieldEvidence, locale: string): ParseOptions[] {
  const spellings = spellingsOf(evidence, locale)
  // The examples' prices may happen to be whole.
  const isAmount =
    AMOUNT.test(evidence.name) || evidence.rules.some(({ regex = '' }) => /\\\$|[€£¥]/.test(regex))
  if (!spellings?.[0]) {
    const options = inferred(evidence, locale)
    return [options.type === 'integer' && isAmount ? { ...options, type: 'number' } : options]
  }
  const ranked = spellings.toSorted((a, b) => readsAll(evidence.texts, b) - readsAll(evidence.texts, a))
  const isCount = ({ type, locale: own }: ParseOptions): boolean =>
    type === 'number' && inferType(evidence.texts, { locale: own }).type === 'integer' && !isAmount
  return ranked.map((spelling) => (isCount(spelling) ? { ...spelling, type: 'integer' } : spelling))
}

/** For a numeric date whose order is not that of the template's locale. */
function formatFor({ labelled }: FieldEvidence, { type, locale }: ParseOptions): string | undefined {
  const [, mark, year = ''] = /^\d\d?([-/.])\d\d?\1(\d+)$/.exec(labelled[0]?.text ?? '') ?? []
  if (type !== 'date' || !mark) return undefined
  return [...(locale === 'en-US' ? ['M', 'd'] : ['d', 'M']), 'y'.repeat(year.length)].join(mark)
}

/** Rules in their shortest spelling. */
export function compact(rules: Rule[]): Field {
  const short = rules.map((rule) => {
    const { css, ...steps } = rule
    if (css === ':scope' && (steps.line ?? steps.textNode ?? steps.omit) !== undefined) return steps
    return css && Object.keys(steps).length === 0 ? css : rule
  })
  return short.length === 1 ? (short[0] as Field) : short
}

function written({ rules, name, given }: FieldEvidence, { type, format }: ParseOptions): Field {
  const typed = rules.map((rule, index) => ({
    ...rule,
    ...(type !== 'string' && index === 0 && { type }),
    ...(format && { format }),
    ...(given !== name && given !== '' && index === 0 && { label: given }),
  }))
  return compact(typed)
}

/** Gives the fields their types, and the template the locale under which most of them read right. */
export function typeFields(
  all: FieldEvidence[],
  pageLocale: string,
  isFixed: boolean,
): { locale: string; fields: Fields } {
  const options = new Map(all.map((evidence) => [evidence, optionsOf(evidence, pageLocale)]))
  const under = (evidence: FieldEvidence, locale: string): ParseOptions | undefined => {
    const own = options.get(evidence) ?? []
    const agrees = (option: ParseOptions): boolean => readAlike(option, { ...option, locale }, evidence.texts)
    return own
      .filter(
        (option) => readsAll(evidence.texts, option) === readsAll(evidence.texts, own[0] as ParseOptions),
      )
      .find(agrees)
  }
  const locales = isFixed ? [] : [...options.values()].flat().flatMap(({ locale }) => locale ?? [])
  // A date has `format` to fall back on, but a number has only the locale.
  const weightOf = (evidence: FieldEvidence): number => (options.get(evidence)?.[0]?.type === 'date' ? 1 : 3)
  const locale = maxBy(uniq([pageLocale, ...locales]), (each) =>
    sumBy(all, (evidence) => (under(evidence, each) ? weightOf(evidence) : 0)),
  ) as string
  const fieldOf = (evidence: FieldEvidence): Field => {
    const [first] = options.get(evidence) as [ParseOptions]
    const format = formatFor(evidence, first)
    return written(evidence, under(evidence, locale) ?? (format ? { ...first, format } : { type: 'string' }))
  }
  return { locale, fields: Object.fromEntries(all.map((evidence) => [evidence.name, fieldOf(evidence)])) }
}
