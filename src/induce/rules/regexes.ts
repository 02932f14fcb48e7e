import { escapeRegExp } from 'es-toolkit'
import { type FieldHints, sharesWordWithData } from '../labels/hints.ts'
import type { TextRange } from '../values/expected.ts'
import { REGEX_COST } from '../weights.ts'
import type { RuleOption } from './types.ts'

/** One part of a regex. */
interface RegexPart {
  pattern: string
  cost: number
  risk?: number
  byPosition?: boolean
  /** A form that needs nothing around it. */
  standsAlone?: boolean
}

const LAST_MARK = /[^\p{L}\p{N}\s]$/u
const FIRST_MARK = /^[^\p{L}\p{N}\s]/u
const CAPTION = /(?:\p{L}+ ?){1,2}[^\p{L}\p{N}]{0,4}$/u
const LAST_WORD = /\p{L}+[^\p{L}\p{N}]{0,4}$/u
const FIRST_WORD = /^[^\p{L}\p{N}]{0,3}\p{L}+/u
const NUMBER = '\\d+(?:[.,]\\d+)*'
const MAX_COUNTED = 8
const MAX_FORM_TOKENS = 14

const countOccurrences = (text: string, part: string): number => text.split(part).length - 1

/** A mark such as `-` or `.` parts values only with the spaces that it has here. */
function markPattern(mark: string, spaceBefore: boolean, spaceAfter: boolean): string {
  const isInWords = /[-.:/'&]/.test(mark)
  return (isInWords && spaceBefore ? ' ' : '') + mark + (isInWords && spaceAfter ? ' ' : '')
}

/** Text up to a mark. Unlike `.*?`, it cannot run past one, which would make a failing search very slow. */
function allBut(mark: string): string {
  return mark.length === 1 ? `[^${escapeRegExp(mark)}]*` : `(?:(?!${escapeRegExp(mark)}).)*`
}

function wordTerm(words: string, hints: FieldHints, pattern: string): RegexPart {
  const isCaption = /[:#：]\s*$/.test(words)
  const risk =
    (isCaption ? 0 : REGEX_COST.wordRisk) + (sharesWordWithData(words, hints) ? REGEX_COST.echoesDataRisk : 0)
  return { pattern, cost: isCaption ? REGEX_COST.caption : REGEX_COST.word, risk }
}

/** Patterns that pass over the text before a value. */
function listPrefixes(before: string, hints: FieldHints): RegexPart[] {
  const text = before.trimEnd()
  if (!text) return [{ pattern: '^', cost: 0 }]
  const terms: RegexPart[] = [{ pattern: '', cost: REGEX_COST.noPrefix }]
  for (const words of new Set([CAPTION, LAST_WORD].flatMap((form) => form.exec(text)?.[0] ?? []))) {
    const edge = /^\w/.test(words) ? '\\b' : ''
    terms.push(wordTerm(words, hints, `${edge}${escapeRegExp(words)}\\s*`))
  }
  const mark = LAST_MARK.exec(text)?.[0]
  if (mark) {
    const written = markPattern(mark, text.endsWith(` ${mark}`), text !== before)
    const pattern = `${escapeRegExp(written)}\\s*`.replace(' \\s*', ' ')
    const count = countOccurrences(before, written)
    // A label ends at the first colon, but more parts of an address or a path come at its start.
    terms.push(
      { pattern, cost: REGEX_COST.firstMark },
      {
        pattern: `^.*${pattern}`,
        cost: /[,/>›]/.test(mark) ? REGEX_COST.lastSeparator : REGEX_COST.lastMark,
      },
    )
    if (count > 1 && count <= MAX_COUNTED) {
      terms.push({
        pattern: `^(?:${allBut(written)}${escapeRegExp(written)}){${count}}\\s*`,
        cost: REGEX_COST.countedMarks,
        byPosition: true,
      })
    }
  }
  const words = countOccurrences(before, ' ')
  if (text !== before && words <= MAX_COUNTED) {
    const pattern = words === 1 ? '^\\S+ ' : `^(?:\\S+ ){${words}}`
    terms.push({
      pattern,
      cost: REGEX_COST.countedWords + words / REGEX_COST.countDivisor,
      risk: REGEX_COST.countedWordsRisk,
      byPosition: true,
    })
  }
  if (/\d$/.test(text))
    terms.push(
      { pattern: '\\d\\s*', cost: REGEX_COST.digit },
      { pattern: '^.*\\d\\s*', cost: REGEX_COST.digit },
    )
  return terms
}

/** Patterns for what ends a value. */
function listSuffixes(after: string, hints: FieldHints): RegexPart[] {
  const text = after.trimStart()
  if (!text) return [{ pattern: '$', cost: 0 }]
  const terms: RegexPart[] = [{ pattern: '', cost: REGEX_COST.noSuffix }]
  const word = FIRST_WORD.exec(text)?.[0]
  if (word) terms.push(wordTerm(word, hints, `\\s*${escapeRegExp(word)}${/\w$/.test(word) ? '\\b' : ''}`))
  const mark = FIRST_MARK.exec(text)?.[0]
  if (mark) {
    const written = markPattern(mark, text !== after, text.startsWith(`${mark} `))
    const pattern = escapeRegExp(written)
    const count = countOccurrences(after, written)
    terms.push({ pattern: `\\s*(?:${pattern}|$)`, cost: REGEX_COST.nextMark })
    if (count <= MAX_COUNTED) {
      const simple = pattern + allBut(written)
      terms.push({
        pattern: count === 1 ? `\\s*${simple}$` : `\\s*(?:${simple}){${count}}$`,
        cost: REGEX_COST.marksToEnd + count / REGEX_COST.countDivisor,
      })
    }
  }
  const words = countOccurrences(after, ' ')
  if (text !== after && words <= MAX_COUNTED) {
    terms.push({
      pattern: words === 1 ? ' \\S+$' : `(?: \\S+){${words}}$`,
      cost: REGEX_COST.countedWords + words / REGEX_COST.countDivisor,
      risk: REGEX_COST.countedWordsRisk,
    })
  }
  if (/^\d/.test(text)) terms.push({ pattern: '\\s*\\d', cost: REGEX_COST.digit })
  return terms
}

/** Patterns for the value itself that say where it begins and ends. */
function listValuePatterns(value: string): RegexPart[] {
  if (/^\d+(?:[.,' ]\d+)*$/.test(value)) {
    return [{ pattern: value.includes(' ') ? "\\d(?:[\\d.,' ]*\\d)?" : NUMBER, cost: REGEX_COST.number }]
  }
  if (/^\p{Sc}$/u.test(value)) return [{ pattern: '\\p{Sc}', cost: 0, standsAlone: true }]
  if (/^\p{Sc} ?\d[\d.,]*$/u.test(value)) return [{ pattern: `\\p{Sc} ?${NUMBER}`, cost: REGEX_COST.price }]
  const tokens = value.match(/\d+(?:[.,]\d+)*|\p{L}+|./gu) ?? []
  const general = (token: string): string =>
    /^\d+$/.test(token)
      ? '\\d+'
      : /^\d/.test(token)
        ? NUMBER
        : /^\p{L}/u.test(token)
          ? '\\p{L}+'
          : escapeRegExp(token)
  // A telephone number or a date is known by its form alone, wherever it stands.
  const isDistinct = tokens.filter((token) => /^\d/.test(token)).length >= 3
  const forms: RegexPart[] = []
  if (/\d/.test(value) && tokens.length <= MAX_FORM_TOKENS) {
    forms.push({
      pattern: tokens.map(general).join(''),
      cost: isDistinct ? REGEX_COST.distinctForm : REGEX_COST.form,
      standsAlone: isDistinct,
    })
  }
  if (/^[A-Z]{2,4}$/.test(value))
    forms.push({ pattern: `\\b[A-Z]{${value.length}}\\b`, cost: REGEX_COST.code })
  if (!value.includes(' '))
    forms.push({
      pattern: '\\S+',
      cost: REGEX_COST.oneWord,
      risk: /\d/.test(value) ? 0 : REGEX_COST.wordRisk,
    })
  return forms
}

/** Regexes that may cut a value out of its text, to be tried in this order. */
export function listRegexes(text: string, [start, end]: TextRange, hints: FieldHints): RuleOption[] {
  const value = text.slice(start, end)
  const forms = listValuePatterns(value)
  const open: RegexPart = { pattern: '.+?', cost: 0 }
  const trims: RuleOption[] = []
  for (const prefix of listPrefixes(text.slice(0, start), hints)) {
    for (const suffix of listSuffixes(text.slice(end), hints)) {
      for (const body of prefix.pattern && suffix.pattern ? [open, ...forms] : forms) {
        // Each place where the opening fits is tried with every length of the body.
        if (body === open && suffix.pattern.endsWith('}$') && !prefix.pattern.startsWith('^')) continue
        const terms = [prefix, body, suffix].filter(({ pattern }) => pattern || !body.standsAlone)
        const isToEnd = body === open && suffix.pattern === '$'
        const sum = (property: 'cost' | 'risk'): number =>
          terms.reduce((total, term) => total + (term[property] ?? 0), 0)
        trims.push({
          rule: {
            regex: isToEnd ? `${prefix.pattern}(.+)` : `${prefix.pattern}(${body.pattern})${suffix.pattern}`,
          },
          // A form that must reach the text's very edge fails as soon as anything is added there.
          cost: REGEX_COST.base + sum('cost'),
          risk: sum('risk'),
          byPosition: prefix.byPosition,
        })
      }
    }
  }
  return trims
}
