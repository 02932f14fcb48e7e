import type { Element } from 'domhandler'
import { memoize } from 'es-toolkit'
import type { SingleValue } from '../../extract/types.ts'
import type { Scalar } from '../../template/format/common.ts'
import { compileValueParser, fieldTypes, type ParseOptions } from '../../types/registry.ts'

export type TextRange = [start: number, end: number]

/** A value that a rule should give, and how to know it on a page. */
export interface ExpectedValue {
  given: Scalar
  /** The normalized text to search for, where the page spells the value as it was given. */
  needle?: string
  /** The ways of reading a text that may give the value, where it is spelled otherwise. */
  spellings?: ParseOptions[]
  /** The values of a list; the other properties then describe its first. */
  items?: ExpectedValue[]
  /** The value stands in one of these elements. An equal text elsewhere is not it. */
  within?: Element[]
  is(text: string): boolean
  /** The parts of a text that are the value. */
  findIn(text: string): TextRange[]
}

const LOOKALIKES: Record<string, string> = { '’': "'", '‘': "'", '“': '"', '”': '"', '–': '-', '—': '-' }
const SEPARATORS = /^[\s:|]+|[\s:|]+$/g
// Scripts that are written without spaces have no word edges to respect.
const WORD_CHARACTER = /[\p{Script=Latin}\p{Script=Cyrillic}\p{Script=Greek}]/u
const TOKEN = /\d+(?:[.,']\d+)*|\p{L}+|\S/gu
const MAX_VALUE_TOKENS = 12
const MAX_SEARCHED_LENGTH = 2000

/** Text without the differences that typing it out brings: spaces, letter case, curled quotes. */
export function normalizeText(text: string): string {
  return text
    .replace(/\s+/g, '')
    .replace(/[’‘“”–—]/g, (mark) => LOOKALIKES[mark] ?? mark)
    .replaceAll('İ', 'i')
    .toLowerCase()
    .replaceAll('ς', 'σ')
}

/** `49` does not stand in `49.00`: a rule that cut it out would drop the cents of the next price. */
function splitsWord(text: string, at: number): boolean {
  if (/\d[.,]\d/.test(text.slice(Math.max(0, at - 2), at + 2))) return true
  const [before = '', after = ''] = [text[at - 1], text[at]]
  return (
    (/\d/.test(before) && /\d/.test(after)) || (WORD_CHARACTER.test(before) && WORD_CHARACTER.test(after))
  )
}

function findRanges(needle: string, text: string): TextRange[] {
  const normalized = normalizeText(text)
  if (!normalized.includes(needle)) return []
  const offsets: number[] = []
  for (const { 0: word, index } of text.matchAll(/\S+/g))
    for (let at = 0; at < word.length; at++) offsets.push(index + at)
  const ranges: TextRange[] = []
  for (let at = normalized.indexOf(needle); at >= 0; at = normalized.indexOf(needle, at + 1)) {
    const [start = 0, last = 0] = [offsets[at], offsets[at + needle.length - 1]]
    if (!splitsWord(text, start) && !splitsWord(text, last + 1)) ranges.push([start, last + 1])
  }
  return ranges
}

/** The value as the page spells it. A separator that was copied along with it need not be there. */
export function expectText(given: Scalar): ExpectedValue {
  const whole = normalizeText(String(given).normalize())
  const needle = whole.replace(SEPARATORS, '') || whole
  const start = [...(/[a-z\d]{1,8}/.exec(needle)?.[0] ?? '')]
  const prefilter = new RegExp(
    start.map((character) => (character === 'i' ? '[iİ]' : character)).join('\\s*'),
    'i',
  )
  const rangesIn = memoize((text: string) => findRanges(needle, text))
  return {
    given,
    needle,
    is: (text) => text.length >= needle.length && [needle, whole].includes(normalizeText(text)),
    findIn: (text) => (text.length >= needle.length && prefilter.test(text) ? rangesIn(text) : []),
  }
}

/** The shortest runs of tokens that pass. */
function findShortestWindows(text: string, passes: (text: string) => boolean, longest: number): TextRange[] {
  const tokens = [...text.matchAll(TOKEN)].map(
    ({ 0: token, index }): TextRange => [index, index + token.length],
  )
  for (let length = 0; length < longest; length++) {
    const found = tokens
      .slice(length)
      .map(([, end], first): TextRange => [tokens[first]?.[0] ?? 0, end])
      .filter((range) => passes(text.slice(...range)))
    if (found.length > 0) return found
  }
  return []
}

/** A quick test that most texts fail, since reading a typed value is slow. */
function buildPrefilter(value: SingleValue, { type }: ParseOptions): RegExp {
  const text = String(value)
  const { hasDate, hasTime, isUrl } = fieldTypes[type]
  if (hasDate) {
    const day = !hasTime ? `(?=.*(?:(?<!\\d)0?${Number(text.slice(8, 10))}(?!\\d)|\\d{8}))` : ''
    return new RegExp(`^${day}.*${text.slice(2, 4)}`, 's')
  }
  if (hasTime) return /\d\s?[:.h时時ap]|noon|midnight/i
  if (typeof value !== 'number') return isUrl ? /[/.?]/ : /^.{1,30}$/
  return new RegExp([...(/[1-9][\d.]?\d?/.exec(text)?.[0].replace(/0+$|\./g, '') ?? '0')].join('\\D{0,2}'))
}

/** Any text that one of the spellings reads as a value which `accepts` takes. */
export function expectReadable(
  given: Scalar,
  spellings: ParseOptions[],
  base: string,
  accepts: (read: unknown) => boolean,
  prefilter: RegExp,
): ExpectedValue {
  const readers = spellings.map(compileValueParser)
  const is = (text: string): boolean =>
    prefilter.test(text) && readers.some((read) => accepts(read(text, base)))
  const isShort = /^(?:number|integer|currency|boolean)$/.test(spellings[0]?.type ?? '')
  return {
    given,
    spellings,
    is,
    findIn(text) {
      if (text.length > MAX_SEARCHED_LENGTH || !prefilter.test(text)) return []
      const parts =
        spellings[0] && fieldTypes[spellings[0].type].isUrl
          ? []
          : findShortestWindows(text, is, isShort ? 3 : MAX_VALUE_TOKENS)
      return parts.length === 0 && is(text) ? [[0, text.length]] : parts
    },
  }
}

/** The value however the page spells it: `1299` for `$1,299.00`, `2027-03-04` for `4 March 2027`. */
export function expectValue(value: SingleValue, spellings: ParseOptions[], base: string): ExpectedValue {
  const written = JSON.stringify(value)
  const given = typeof value === 'object' ? written : value
  const accepts = (read: unknown): boolean =>
    read === value || (typeof value === 'object' && JSON.stringify(read) === written)
  return expectReadable(given, spellings, base, accepts, buildPrefilter(value, spellings[0] as ParseOptions))
}

/** Stands between the values of a list, which is compared as one text. */
export const ITEM_BREAK = '\u001f'

/** The values may stand in any order. */
export function expectList(items: [ExpectedValue, ...ExpectedValue[]]): ExpectedValue {
  return {
    ...items[0],
    items,
    is(text) {
      const texts = text.split(ITEM_BREAK)
      return texts.length === items.length && items.every((item) => texts.some(item.is))
    },
  }
}
