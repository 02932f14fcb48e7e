import type { Rule } from '../../../template/format/field.ts'
import { ITEM_BREAK } from '../../values/expected.ts'

const MAX_QUOTE_LENGTH = 60

export function quote(value: unknown): string {
  const text = String(value).replaceAll(ITEM_BREAK, ', ')
  return JSON.stringify(text.length > MAX_QUOTE_LENGTH ? `${text.slice(0, MAX_QUOTE_LENGTH)}…` : text)
}

function ordinal(what: string, position: number): string {
  if (position === 0 || position === -1) return `the ${position === 0 ? 'first' : 'last'} ${what} of`
  return `${what} ${position < 0 ? `${-position} from the end` : position + 1} of`
}

function describeSource({ css, afterLabel, after, heading, column, json, regex }: Rule): string {
  const inside = (source: string): string => (css ? `${source} in ${css}` : source)
  if (json) return inside(`the JSON value ${json}`)
  if (afterLabel) return inside(`the value beside "${afterLabel}"`)
  if (column !== undefined)
    return `${css ? `${css} in ` : ''}the column ${typeof column === 'number' ? column + 1 : `"${column}"`}`
  if (after) return `what follows ${after}`
  if (heading) return `the nearest ${heading} above the record`
  return css && css !== ':scope' ? css : regex && !css ? 'the source' : 'the record'
}

export function describeRule(rule: Rule): string {
  const { attr, omit, line, textNode, regex, list } = rule
  const words = [
    list && 'every match of',
    regex && `/${regex}/ in`,
    attr && `the attribute ${attr} of`,
    line !== undefined && ordinal('line', line),
    textNode !== undefined && ordinal('text', textNode),
    describeSource(rule),
    omit && `without ${omit === '*' ? 'its child elements' : omit}`,
  ]
  return words.filter(Boolean).join(' ')
}
