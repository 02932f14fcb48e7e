import { maxBy, sumBy } from 'es-toolkit'
import { compileTexts } from '../../../extract/fields/rule.ts'
import type { Scope } from '../../../extract/records/scope.ts'
import type { Rule } from '../../../template/format/field.ts'

/** A rule, and the expected texts that it reads; '' where it does not. */
export interface VerifiedRule {
  rule: Rule
  texts: string[]
}

const stripSeparators = (text: string | undefined): string => text?.replace(/[\s,;|]+/g, '') ?? ''

/** The first rule that reads these texts from these records ('' for a gap), or else one that mostly does. */
export function findVerifiedRule(rules: Rule[], texts: string[], scopes: Scope[]): VerifiedRule | undefined {
  const present = texts.filter(Boolean).length
  const near: (VerifiedRule & { errors: number })[] = []
  for (const rule of rules) {
    const read = compileTexts(rule)
    const isRight = scopes.map((scope, at) => {
      const [text = ''] = read(scope)
      return text === texts[at] || stripSeparators(text) === stripSeparators(texts[at])
    })
    const errors = sumBy(isRight, (right) => Number(!right))
    if (errors === 0) return { rule, texts }
    if (errors <= present / 3)
      near.push({ rule, errors, texts: texts.map((text, at) => (isRight[at] ? text : '')) })
  }
  return maxBy(near, ({ errors }) => -errors)
}
