import { largestGroup, maxBy, shareOf } from '../collections.ts'
import { escapeRegex } from '../draft/template.ts'
import type { Column } from './column.ts'

const MONTH = '(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*\\.?'
const DATES = [
  '\\d{4}-\\d\\d-\\d\\d',
  '\\b\\d\\d?[./-]\\d\\d?[./-]\\d{4}\\b',
  '\\b\\d\\d?/\\d\\d?/\\d{2,4}\\b',
  '\\d{4}年\\d\\d?月\\d\\d?日',
  `${MONTH} \\d\\d?(?:st|nd|rd|th)?, ?\\d{4}`,
  `${MONTH} \\d\\d? \\d{4}`,
  `\\d\\d?[ -]${MONTH},?[ -]\\d{4}`,
  `${MONTH.toUpperCase()} \\d\\d?, \\d{4}`,
].map((source) => ({ source, pattern: new RegExp(source) }))

/** An expression for the dates that most of these texts hold. */
export function dateExpressionOf(texts: string[]): string | undefined {
  return DATES.find(({ pattern }) => shareOf(texts, (text) => pattern.test(text)) >= 0.8)?.source
}

const LABEL = /(?:\p{L}[\p{L}.'-]{0,20} ){0,2}\p{L}[\p{L}.'-]{0,20}(?: ?#)? ?(?::(?!\/\/)|：)/gu
const LONGEST_LABELLED_TEXT = 1500

/** Labels, such as `Filed on:`, that most of the texts hold. */
function labelsIn(texts: string[]): string[] {
  const sample =
    maxBy(texts, (text) => (text.length < LONGEST_LABELLED_TEXT ? text.split(/[:：]/).length : 0))?.slice(
      0,
      LONGEST_LABELLED_TEXT,
    ) ?? ''
  const isCommon = (label: string): boolean => shareOf(texts, (text) => text.includes(label)) >= 0.8
  const labels = [...sample.matchAll(LABEL)].flatMap(({ 0: words, index }) => {
    const endings = words.split(' ').map((_, from, all) => all.slice(from).join(' '))
    // Within a text, the words before a label's capital are the end of the previous value.
    const starts = (ending: string): boolean =>
      (index === 0 && ending === words) || !/^\p{Ll}| \p{Lu}\p{Ll}.*\p{Lu}/u.test(ending)
    return endings.find((ending) => /\p{L}/u.test(ending) && starts(ending) && isCommon(ending)) ?? []
  })
  return [...new Set(labels)]
}

function splitAtLabels(column: Column, texts: string[], labels: string[]): Column[] {
  const stop = (later: string[]): string =>
    later.length > 0 ? `(.*?)[ ,;|-]*(?:${later.map(escapeRegex).join('|')}|$)` : '(.+)'
  const labelled = labels.map((label, index) => ({
    rule: { ...column.rule, regex: `${escapeRegex(label)} ?${stop(labels.slice(index + 1))}` },
    label,
  }))
  const hasLead = texts.some((text) => /[\p{L}\d]/u.test(text.split(labels[0] as string)[0] as string))
  return hasLead
    ? [{ ...column, rule: { ...column.rule, regex: `^[ ,;|-]*${stop(labels)}` } }, ...labelled]
    : labelled
}

const LEAD = /^(?:[-–—|,:;·•›»] ?|[[(](?=[^[\]()]*[\])]$))+/
const TAIL = /(?: ?[-–—|,:;·•[(])+$/

/** Drops the dashes and brackets that only set a value off from its neighbours. */
function withoutPunctuation(column: Column, texts: string[]): Column {
  const usual = (pattern: RegExp): string => {
    const marks = largestGroup(
      texts.map(
        (text) => pattern.exec(text.length > 200 && pattern === TAIL ? text.slice(-20) : text)?.[0] ?? '',
      ),
      String,
    )
    return marks.length >= texts.length * 0.7 ? (marks[0] ?? '') : ''
  }
  if (texts.every((text) => /^\d+[.)]$/.test(text)))
    return { ...column, rule: { ...column.rule, regex: '\\d+' } }
  const lead = usual(LEAD)
  const tail = /[[(]$/.test(lead) ? (lead.endsWith('[') ? ']' : ')') : usual(TAIL)
  const isSign = /^[-–]$/.test(lead) && texts.some((text) => /^.\W?\d/.test(text))
  if (isSign || (!lead && !tail)) return column
  const optional = (marks: string): string =>
    marks.length > 1 ? `(?:${escapeRegex(marks)})?` : marks && `${escapeRegex(marks)}?`
  return {
    ...column,
    rule: {
      ...column.rule,
      regex: tail ? `^${optional(lead)}(.*?)${optional(tail)}$` : `^${optional(lead)}(.*)`,
    },
  }
}

/** Cuts a column of text down to its values: one for each label in it, and without stray punctuation. */
export function trimmed(column: Column, texts: string[]): Column[] {
  const labels = texts.length > 1 && column.name !== 'title' ? labelsIn(texts) : []
  return labels.length > 0 ? splitAtLabels(column, texts, labels) : [withoutPunctuation(column, texts)]
}
