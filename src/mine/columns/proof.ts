import { compileTexts } from '../../extract/fields/rule.ts'
import type { Scope } from '../../extract/records/scope.ts'
import type { Rule } from '../../template/format/field.ts'
import { maxBy, sumOf } from '../collections.ts'

const squeezed = (text: string | undefined): string => text?.replaceAll(' ', '') ?? ''

/** The first rule that reads these texts from these records ('' for a gap), or else one that mostly does. */
export function provenRule(rules: Rule[], texts: string[], scopes: Scope[]): Rule | undefined {
  const present = texts.filter(Boolean).length
  const scored: { rule: Rule; errors: number }[] = []
  for (const rule of rules) {
    const read = compileTexts(rule)
    const errors = sumOf(scopes.entries(), ([at, scope]) =>
      Number(squeezed(read(scope)[0]) !== squeezed(texts[at])),
    )
    if (errors === 0) return rule
    if (errors <= present / 2) scored.push({ rule, errors })
  }
  return maxBy(scored, ({ errors }) => -errors)?.rule
}
