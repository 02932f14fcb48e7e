import { hash } from 'node:crypto'
import { valueIn } from '../../extract/record-values.ts'
import type { Landmarks, Values } from '../../extract/types.ts'
import { type FieldPlan, isText } from '../group-plan.ts'
import { NOT_FOUND } from './phrases.ts'

/** Hashes by which pages of one record are compared with each other, to find those that are really one page. */
export interface Signature {
  /** Of its text values, or else of its heading. */
  text: string
  /** Of all its values, and those of the page's other records. */
  values: string
  /** Of where in the page its values stand. */
  layout: string
  saysNotFound?: true
  /** It has a number or another value that a block page's words would not give. */
  isTyped?: true
  /** What it was before it lost all that it said. */
  former?: Pick<Signature, 'text' | 'layout'> & { wasAtAnotherUrl: boolean }
}

const MAX_HEADING_LENGTH = 120

const digest = (text: string): string => hash('sha1', text, 'base64url').slice(0, 10)

export function signPage(
  fields: FieldPlan[],
  values: Values,
  otherRecords: Values[],
  { layout, heading }: Landmarks,
): Signature {
  const texts = fields.filter(isText).flatMap(({ name }) => valueIn(values, name) ?? []) as string[]
  if (texts.length === 0) texts.push(heading ?? '')
  const signature: Signature = {
    text: digest(texts.join('\n')),
    values: digest(
      JSON.stringify([fields.map(({ name, type }) => type !== 'url' && valueIn(values, name)), otherRecords]),
    ),
    layout: digest(layout),
  }
  if (texts.some((text) => text.length <= MAX_HEADING_LENGTH && NOT_FOUND.test(text)))
    signature.saysNotFound = true
  if (fields.some(({ name, type }) => type !== 'string' && type !== 'url' && valueIn(values, name) !== null))
    signature.isTyped = true
  return signature
}

/** Whether more than half of the shorter text's words are in the other, as after a small change of a name. */
function shareWords(first: string, second: string): boolean {
  const [a, b] = [first, second].map((text) => new Set(text.toLowerCase().match(/[\p{L}\p{N}]+/gu))) as [
    Set<string>,
    Set<string>,
  ]
  return [...a].filter((word) => b.has(word)).length * 2 > Math.min(a.size, b.size)
}

/** Whether a record still says any of what it said. Numbers count only where it has no text, as they repeat by chance. */
export function resembles(fields: FieldPlan[], before: Values, now: Values): boolean {
  const filled = fields.filter(({ name }) => valueIn(before, name) !== null)
  const texts = filled.filter(isText)
  return (texts.length > 0 ? texts : filled).some(({ name }) => {
    const [old, value] = [valueIn(before, name), valueIn(now, name)]
    return old === value || (typeof old === 'string' && typeof value === 'string' && shareWords(old, value))
  })
}
