import type { Element } from 'domhandler'
import { LABEL_CLASS } from '../words.ts'

// How a label is told from a value, for suggesting and for learning alike.

export const MAX_LABEL_LENGTH = 40
/** The colon of a URL or of a time of day ends no label. */
const LEADING_LABEL = new RegExp(
  String.raw`^[^:：<]{1,${MAX_LABEL_LENGTH}}(?:(?<!\d)[:：]|[:：](?!\d))(?!//)`,
)

export const endsWithColon = (text: string | undefined): boolean => /[:：]$/.test(text ?? '')

export const stripColon = (label: string): string => label.replace(/\s*[:：]$/, '')

export const mayBeLabel = (text: string): boolean => text.length <= MAX_LABEL_LENGTH && /\p{L}/u.test(text)

/** The label that opens a text, with its colon: `Height:` of `Height: 6-5`. '' if there is none. */
export function leadingLabel(text: string): string {
  const [label = ''] = LEADING_LABEL.exec(text) ?? []
  return /\p{L}/u.test(label) ? label : ''
}

/** How the elements that hold only a text mark it as a label. The surest way comes first. */
export function findLabelMarkup(wrappers: Element[]): 'tag' | 'class' | 'bold' | 'cell' | undefined {
  const hasTag = (tags: RegExp): boolean => wrappers.some(({ name }) => tags.test(name))
  if (hasTag(/^(?:th|dt|label)$/)) return 'tag'
  if (wrappers.some(({ attribs }) => LABEL_CLASS.test(attribs.class ?? ''))) return 'class'
  if (hasTag(/^(?:b|strong|h\d)$/)) return 'bold'
  return hasTag(/^td$/) ? 'cell' : undefined
}
