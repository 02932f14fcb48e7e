import type { AnyNode } from 'domhandler'
import { closest } from '../../document/nodes.ts'
import { pluralize } from '../labels/names.ts'
import type { RuleChoice } from './choose.ts'
import { compileRuleReader } from './read.ts'
import type { FieldTask } from './types.ts'

/** Where a value is a link, other pages have several under "Directors" for "Director", or the reverse. */
export function addPluralLabel(choice: RuleChoice, task: FieldTask): RuleChoice {
  const [only, second] = choice.rules
  const label = only?.rule.afterLabel ?? ''
  const isNoun = /^(?:[A-Za-z]+ )?[A-Za-z][a-z]{3,}$/.test(label) && !/(?:ss|site|page|ed|ing)$/.test(label)
  if (!only || second?.rule.afterLabel || task.repeated || !isNoun) return choice
  const link = closest(only.origin as AnyNode, ({ name }) => name === 'a')
  if (!link || /^(?:mailto|tel):/.test(link.attribs.href ?? '')) return choice
  const rule = {
    ...only.rule,
    afterLabel: label.endsWith('s') ? label.replace(/ies$/, 'ys').slice(0, -1) : pluralize(label),
  }
  const read = compileRuleReader(rule)
  const texts = task.cases.map(({ scope }, index) => choice.texts[index] ?? read(scope))
  const isRefuted = task.cases.some(
    ({ expected }, index) => expected !== undefined && texts[index] !== choice.texts[index],
  )
  return isRefuted ? choice : { ...choice, texts, rules: choice.rules.toSpliced(1, 0, { ...only, rule }) }
}
