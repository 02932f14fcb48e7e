import type { Rule } from '../../template/format/field.ts'
import { ITEM_BREAK } from '../values/wanted.ts'

const LONGEST_QUOTE = 60

export function quote(value: unknown): string {
  const text = String(value).replaceAll(ITEM_BREAK, ', ')
  return JSON.stringify(text.length > LONGEST_QUOTE ? `${text.slice(0, LONGEST_QUOTE)}…` : text)
}

function ordinal(what: string, place: number): string {
  if (place === 0 || place === -1) return `the ${place === 0 ? 'first' : 'last'} ${what} of`
  return `${what} ${place < 0 ? `${-place} from the end` : place + 1} of`
}

function sourceInWords({ css, afterLabel, after, heading, column, json, regex }: Rule): string {
  const inside = (source: string): string => (css ? `${source} in ${css}` : source)
  if (json) return inside(`the JSON value ${json}`)
  if (afterLabel) return inside(`the value beside "${afterLabel}"`)
  if (column !== undefined)
    return `${css ? `${css} in ` : ''}the column ${typeof column === 'number' ? column + 1 : `"${column}"`}`
  if (after) return `what follows ${after}`
  if (heading) return `the nearest ${heading} above the record`
  return css && css !== ':scope' ? css : regex && !css ? 'the source' : 'the record'
}

export function inWords(rule: Rule): string {
  const { attr, omit, line, textNode, regex, list } = rule
  const words = [
    list && 'every match of',
    regex && `/${regex}/ in`,
    attr && `the attribute ${attr} of`,
    line !== undefined && ordinal('line', line),
    textNode !== undefined && ordinal('text', textNode),
    sourceInWords(rule),
    omit && `without ${omit === '*' ? 'its child elements' : omit}`,
  ]
  return words.filter(Boolean).join(' ')
}
