import { hash } from 'node:crypto'
import { NOT_FOUND, WITHDRAWN } from '../../extract/phrases.ts'
import { getValue } from '../../extract/record-values.ts'
import type { Landmarks, Values } from '../../extract/types.ts'
import { fieldTypes } from '../../types/registry.ts'
import { type FieldPlan, isText } from '../group-plan.ts'
import { splitIntoTokens } from '../url-tokens.ts'

/** Hashes and flags by which single-record pages are compared, to find soft 404s. */
export interface PageSignature {
  /** Hash of its text values, or else of its heading. */
  text: string
  /** Hash of all its values, and those of the page's other records. */
  values: string
  /** Where in the page its values stand. */
  layout: string
  /** Whether a text says that the page is not there, with or without other words. */
  saysNotFound?: 'only' | 'partly'
  /** It has a number or another value that a block page's words would not give. */
  isTyped?: true
  /** Its text was replaced, but it has the site's menu or footer, which a block page lacks. */
  isFramed?: true
  /** Its URL spells out its name, as a product's does. */
  isNamedInUrl?: true
  /** It stands for a list whose records take values from the request, and not for one record. */
  isList?: true
  /** What it was before its text changed. Unless the two are similar, it counts as replaced. */
  former?: Pick<PageSignature, 'text' | 'layout'> & { wasAtAnotherUrl: boolean; isSimilar: boolean }
}

const MAX_HEADING_LENGTH = 120
const APOLOGY = /\b(?:error|oops|sorry|the|this|that)\b|\P{L}/giu

const digest = (text: string): string => hash('sha1', text, 'base64url').slice(0, 10)

export function signPage(
  fields: FieldPlan[],
  values: Values,
  otherRecords: Values[],
  { layout, heading }: Landmarks,
): PageSignature {
  const texts = fields.filter(isText).flatMap(({ name }) => getValue(values, name) ?? []) as string[]
  if (texts.length === 0) texts.push(heading ?? '')
  const signature: PageSignature = {
    text: digest(texts.join('\n')),
    values: digest(
      JSON.stringify([
        fields.map(({ name, type }) => !fieldTypes[type].isUrl && getValue(values, name)),
        otherRecords,
      ]),
    ),
    layout,
  }
  const notice = texts.find((text) => text.length <= MAX_HEADING_LENGTH && NOT_FOUND.test(text))
  if (notice)
    signature.saysNotFound = notice.replace(NOT_FOUND, '').replace(APOLOGY, '') === '' ? 'only' : 'partly'
  else if (WITHDRAWN.test(texts[0] as string)) signature.saysNotFound = 'only'
  if (fields.some(({ name, type }) => !fieldTypes[type].isLenient && getValue(values, name) !== null))
    signature.isTyped = true
  return signature
}

/** A category's URL has its name too, but that is mostly one word. */
export function isNamedIn(url: string, fields: FieldPlan[], values: Values): boolean {
  const tokens = new Set(splitIntoTokens(url))
  return fields
    .filter(isText)
    .some(
      ({ name }) =>
        splitIntoTokens(String(getValue(values, name) ?? '')).filter((word) => tokens.has(word)).length > 1,
    )
}

export function signList(rows: unknown[]): PageSignature {
  const text = digest(JSON.stringify(rows))
  return { text, values: text, layout: '', isList: true }
}

export function isReplaced(signature: PageSignature | undefined): boolean {
  return signature?.former?.isSimilar === false
}

/** Whether most of the shorter text's words are in the other, and make up over a third of it, as after a small change of a name. */
export function shareWords(first: string, second: string): boolean {
  const [a, b] = [first, second].map((text) => new Set(text.toLowerCase().match(/[\p{L}\p{N}]+/gu))) as [
    Set<string>,
    Set<string>,
  ]
  const shared = [...a].filter((word) => b.has(word)).length
  return (
    shared * 2 > Math.min(a.size, b.size) &&
    shared * 3 > Math.max(a.size, b.size) &&
    (shared > 1 || a.size === b.size)
  )
}

/** Whether a record still says any of what it said. Numbers count only where it has no text, as they repeat by chance. */
export function resembles(fields: FieldPlan[], before: Values, now: Values): boolean {
  const filled = fields.filter(({ name }) => getValue(before, name) !== null)
  const texts = filled.filter(isText)
  return (texts.length > 0 ? texts : filled).some(({ name }) => {
    const [old, value] = [getValue(before, name), getValue(now, name)]
    return old === value || (typeof old === 'string' && typeof value === 'string' && shareWords(old, value))
  })
}
