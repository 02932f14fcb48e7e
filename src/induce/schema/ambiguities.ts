// The two ways in which a site's values can be misread, and what tells them apart.
import type { OpenPage } from '../../extract/open-page.ts'
import { AMBIGUOUS_NUMBER, contradictsMark } from '../../types/parse/locale-check.ts'
import { declaredLocale, detectLocale, pageText } from './locale.ts'

export interface Reading {
  id: string
  label: string
  /** A locale that reads so. */
  locale: string
  /** Whether a text can be read only so. */
  isShownBy(text: string): boolean
}

export interface WrittenValues {
  texts: string[]
  /** They come from JSON or from attributes, and so were written for programs. */
  isData: boolean
}

export interface Ambiguity {
  question: string
  readings: [Reading, Reading]
  isAmbiguous(text: string): boolean
  /** The values in a page's text that are written by the same habit as this one. */
  findInPage(pageText: string, like: string): string[]
  /** What a field's values show together, though none does alone. */
  deduce?(texts: string[]): Reading | undefined
  /** Whether the page's language is reason enough for the reading that the template's `locale` gives. */
  isTrusted(reading: Reading, field: WrittenValues, open: OpenPage, locale: string): boolean
}

const NUMERIC_DATE = /(?<![\d./-])(\d\d?) ?([-/.]) ?(\d\d?) ?\2 ?(\d{4}|\d\d)(?!\d|\2\d)/
const MAX_MONTH = 12
const MAX_DAY = 31

function splitDate(text: string): [first: number, second: number] {
  const [, first, , second] = NUMERIC_DATE.exec(text) ?? []
  return [Number(first), Number(second)]
}

const isDayAndMonth = (day: number, month: number): boolean =>
  day > MAX_MONTH && day <= MAX_DAY && month <= MAX_MONTH
const isEnglish = (locale: string): boolean => /^en\b/.test(locale)

export const DATE_ORDER: Ambiguity = {
  question: 'Does the day or the month come first',
  readings: [
    {
      id: 'day-first',
      label: 'The day',
      locale: 'en-GB',
      isShownBy: (text) => isDayAndMonth(...splitDate(text)),
    },
    {
      id: 'month-first',
      label: 'The month',
      locale: 'en-US',
      isShownBy: (text) => isDayAndMonth(...(splitDate(text).reverse() as [number, number])),
    },
  ],
  isAmbiguous(text) {
    const [first, second] = splitDate(text)
    return first !== second && Math.max(first, second) <= MAX_MONTH
  },
  findInPage(text, like) {
    const [, , mark, , year = ''] = NUMERIC_DATE.exec(like) ?? []
    return [...text.matchAll(new RegExp(NUMERIC_DATE, 'g'))].flatMap((date) =>
      date[2] === mark && date[4]?.length === year.length ? date[0] : [],
    )
  },
  isTrusted({ id }, { texts }, open, locale) {
    if (!isEnglish(locale)) return true
    if (locale === 'en' || locale !== detectLocale(open)) return false
    // Many themes say `en-US` wherever they are used. Americans write neither dates with dots nor prices in pounds.
    const isForeign =
      texts.some((text) => NUMERIC_DATE.exec(text)?.[2] === '.') || /(?!\$|¢)\p{Sc}/u.test(pageText(open))
    return id === 'day-first' || !isForeign
  },
}

const MONEY = /\p{Sc} ?\d[\d.,]*\d|\d[\d.,]*\d ?\p{Sc}/gu
const MIN_WHOLE_NUMBER = 10

const POINT: Reading = {
  id: 'point',
  label: 'A point',
  locale: 'en',
  isShownBy: (text) => contradictsMark(text, ',') && !contradictsMark(text, '.'),
}
const COMMA: Reading = {
  id: 'comma',
  label: 'A comma',
  locale: 'de',
  isShownBy: (text) => contradictsMark(text, '.') && !contradictsMark(text, ','),
}

/** The reading in which an ambiguous number's mark parts thousands. */
function findGrouping(texts: string[]): Reading {
  return texts.some((text) => AMBIGUOUS_NUMBER.exec(text)?.[0].includes(',')) ? POINT : COMMA
}

export const DECIMAL_MARK: Ambiguity = {
  question: 'Which is the decimal mark',
  readings: [POINT, COMMA],
  isAmbiguous: (text) => AMBIGUOUS_NUMBER.test(text),
  findInPage: (text) => text.match(MONEY) ?? [],
  // Beside `950`, `1.250` is no fraction: a site that writes no needless zeros would write 1.25.
  deduce(texts) {
    const hasWhole = texts.some((text) => Number(/^\D*(\d+)\D*$/.exec(text)?.[1]) >= MIN_WHOLE_NUMBER)
    return hasWhole && texts.some((text) => AMBIGUOUS_NUMBER.exec(text)?.[0].endsWith('0'))
      ? findGrouping(texts)
      : undefined
  },
  isTrusted(reading, { texts, isData }, open, locale) {
    if (!isEnglish(locale)) return true
    const isDeclared = open.page.kind === 'html' && declaredLocale(open.document) !== undefined
    const hasSign = (sign: RegExp): boolean => texts.some((text) => sign.test(text))
    if (reading === findGrouping(texts))
      return isDeclared || hasSign(/\p{Sc}/u) || !texts.every(DECIMAL_MARK.isAmbiguous)
    // Prices seldom have three decimals. Data for programs has a decimal point.
    return (
      !hasSign(/\p{Sc}/u) &&
      (isData || open.page.kind !== 'html' || open.isFile || (isDeclared && locale !== 'en'))
    )
  },
}
