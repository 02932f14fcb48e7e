import { escapeRegExp, maxBy } from 'es-toolkit'
import { fractionWhere, largestGroup } from '../../arrays.ts'
import { MOST, NEARLY_ALL } from '../../weights.ts'
import type { DraftColumn } from './column.ts'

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

/** A regex for the dates that most of these texts hold. */
export function findDateRegex(texts: string[]): string | undefined {
  return DATES.find(({ pattern }) => fractionWhere(texts, (text) => pattern.test(text)) >= NEARLY_ALL)?.source
}

const LABEL = /(?:\p{L}[\p{L}.'-]{0,20} ){0,2}\p{L}[\p{L}.'-]{0,20}(?: ?#)? ?(?::(?!\/\/)|：)/gu
const MAX_LABELLED_TEXT_LENGTH = 1500

/** Labels, such as `Filed on:`, that most of the texts hold. */
function findCommonLabels(texts: string[]): string[] {
  const sample =
    maxBy(texts, (text) => (text.length < MAX_LABELLED_TEXT_LENGTH ? text.split(/[:：]/).length : 0))?.slice(
      0,
      MAX_LABELLED_TEXT_LENGTH,
    ) ?? ''
  const isCommon = (label: string): boolean =>
    fractionWhere(texts, (text) => text.includes(label)) >= NEARLY_ALL
  const labels = [...sample.matchAll(LABEL)].flatMap(({ 0: words, index }) => {
    const endings = words.split(' ').map((_, from, all) => all.slice(from).join(' '))
    // Within a text, the words before a label's capital are the end of the previous value.
    const starts = (ending: string): boolean =>
      (index === 0 && ending === words) || !/^\p{Ll}| \p{Lu}\p{Ll}.*\p{Lu}/u.test(ending)
    return endings.find((ending) => /\p{L}/u.test(ending) && starts(ending) && isCommon(ending)) ?? []
  })
  return [...new Set(labels)]
}

function splitAtLabels(column: DraftColumn, texts: string[], labels: string[]): DraftColumn[] {
  const stop = (later: string[]): string =>
    later.length > 0 ? `(.*?)[ ,;|-]*(?:${later.map(escapeRegExp).join('|')}|$)` : '(.+)'
  const labelled = labels.map((label, index) => ({
    rule: { ...column.rule, regex: `${escapeRegExp(label)} ?${stop(labels.slice(index + 1))}` },
    label,
  }))
  const hasLead = texts.some((text) => /[\p{L}\d]/u.test(text.split(labels[0] as string)[0] as string))
  return hasLead
    ? [{ ...column, rule: { ...column.rule, regex: `^[ ,;|-]*${stop(labels)}` } }, ...labelled]
    : labelled
}

const LEADING_MARKS = /^(?:[-–—|,:;·•›»] ?|[[(](?=[^[\]()]*[\])]$))+/
const TRAILING_MARKS = /(?: ?[-–—|,:;·•[(])+$/

/** Drops the dashes and brackets that only set a value off from its neighbours. */
function trimPunctuation(column: DraftColumn, texts: string[]): DraftColumn {
  const usual = (pattern: RegExp): string => {
    const marks = largestGroup(
      texts.map(
        (text) =>
          pattern.exec(text.length > 200 && pattern === TRAILING_MARKS ? text.slice(-20) : text)?.[0] ?? '',
      ),
      String,
    )
    return marks.length >= texts.length * MOST ? (marks[0] ?? '') : ''
  }
  if (texts.every((text) => /^\d+[.)]$/.test(text)))
    return { ...column, rule: { ...column.rule, regex: '\\d+' } }
  const lead = usual(LEADING_MARKS)
  const tail = /[[(]$/.test(lead) ? (lead.endsWith('[') ? ']' : ')') : usual(TRAILING_MARKS)
  const isSign = /^[-–]$/.test(lead) && texts.some((text) => /^.\W?\d/.test(text))
  if (isSign || (!lead && !tail)) return column
  const optional = (marks: string): string =>
    marks.length > 1 ? `(?:${escapeRegExp(marks)})?` : marks && `${escapeRegExp(marks)}?`
  return {
    ...column,
    rule: {
      ...column.rule,
      regex: tail ? `^${optional(lead)}(.*?)${optional(tail)}$` : `^${optional(lead)}(.*)`,
    },
  }
}

/** Cuts a column of text down to its values: one for each label in it, and without stray punctuation. */
export function trimColumn(column: DraftColumn, texts: string[]): DraftColumn[] {
  const labels = texts.length > 1 && column.name !== 'title' ? findCommonLabels(texts) : []
  return labels.length > 0 ? splitAtLabels(column, texts, labels) : [trimPunctuation(column, texts)]
}
