import { type AnyNode, isText, Node } from 'domhandler'
import { closest } from '../../document/nodes.ts'
import { isStruckOut } from '../../extract/former-price.ts'
import type { Scope } from '../../extract/records/scope.ts'
import { splitWords } from '../labels/names.ts'
import type { RuleCandidate } from '../rules/types.ts'
import type { ExpectedValue } from '../values/expected.ts'
import { findRecordOccurrences } from '../values/occurrences.ts'
import { FORMER_WORD } from '../words.ts'

// A shop shows the former price, which is the stored one, beside the new one. `words` are those of the field's name.

const SHORT = 30

function isStruck(node: AnyNode): boolean {
  if (isText(node) && node.data.trim().length < SHORT && FORMER_WORD.test(node.data)) return true
  return !!closest(node, isStruckOut)
}

const isAboutFormer = (words: string[]): boolean => FORMER_WORD.test(words.join(' '))
const isAmount = (text: unknown): boolean => /^\P{L}*\d\P{L}*$/u.test(String(text).replace(/[A-Z]{3}/, ''))

export function isFormerValue(scope: Scope, expected: ExpectedValue, words: string[]): boolean {
  const occurrences =
    scope.json || !isAmount(expected.given) || isAboutFormer(words)
      ? []
      : findRecordOccurrences(scope, expected)
  return occurrences.length > 0 && occurrences.every(({ node }) => isStruck(node))
}

export function showsFormerValue({ rule, origin, texts }: RuleCandidate, words: string[]): boolean {
  if (isAboutFormer(words) || !texts.some((text) => /\d/.test(text ?? ''))) return false
  const names = splitWords([rule.css, rule.afterLabel, rule.column, rule.json].join(' '))
  return isAboutFormer(names) || (origin instanceof Node && isStruck(origin as AnyNode))
}
