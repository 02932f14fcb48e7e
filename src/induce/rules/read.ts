import { memoize } from 'es-toolkit'
import { DIGIT_BREAK } from '../../document/text/digits.ts'
import { compileLocator, type Part } from '../../extract/fields/locate.ts'
import { compilePartReader } from '../../extract/fields/read-part.ts'
import { compileTexts } from '../../extract/fields/rule.ts'
import { IssueCollector } from '../../extract/issue-collector.ts'
import type { Scope } from '../../extract/records/scope.ts'
import { compileRegex, getCapture } from '../../extract/regex.ts'
import type { FieldType, Rule } from '../../template/format/field.ts'
import { ITEM_BREAK } from '../values/expected.ts'

export type ReadText = (scope: Scope) => string | undefined

/** A source that is run once on each scope, however many steps are then tried on it. */
export interface CachedSource {
  /** What the source leads to; for a selector, every match. Empty where it reads no tree. */
  partsIn(scope: Scope): Part[]
  reader(steps: Rule): ReadText
}

/** Reads a whole rule. The values of a list are joined. */
export function compileRuleReader(rule: Rule): ReadText {
  const read = compileTexts(rule)
  return (scope) => read(scope).join(ITEM_BREAK) || undefined
}

export function cacheSource(source: Rule, usualType: FieldType): CachedSource {
  const type = source.type ?? usualType
  const { attr, ...locating } = source
  if (source.json !== undefined || source.regex !== undefined) {
    return { partsIn: () => [], reader: () => memoize(compileRuleReader({ ...source, type })) }
  }
  const takesAll = source.css !== undefined && source.afterLabel === undefined
  const locate = compileLocator(locating, takesAll, new IssueCollector())
  const key = JSON.stringify(locating)
  const partsIn = (own: Scope): Part[] => {
    const scope = source.scope === 'page' ? own.open.memo('whole', () => ({ open: own.open })) : own
    // Fields share many sources, such as their common container.
    const known = own.open.memo(scope, () => new Map<string, Part[]>())
    if (!known.has(key)) known.set(key, locate(scope))
    return known.get(key) as Part[]
  }
  return {
    partsIn,
    reader(steps) {
      const rule = { ...source, ...steps }
      const readPart = compilePartReader(rule, type, new IssueCollector())
      const way = JSON.stringify([
        type,
        attr,
        !rule.css && 'column' in rule,
        rule.omit,
        rule.line,
        rule.textNode,
      ])
      return (scope) => {
        const [part] = partsIn(scope)
        // Many sources lead to one element, and a list's records all share those of the page.
        return (part && scope.open.memo(way, () => memoize(readPart))(part)) || undefined
      }
    },
  }
}

export function compileCutter(regex: string): (text: string | undefined) => string | undefined {
  const compiled = compileRegex(regex)
  return (text) => {
    compiled.lastIndex = 0
    const match =
      text === undefined ? null : compiled.exec(text.replaceAll('\n', ' ').replaceAll(DIGIT_BREAK, ' '))
    return (match && getCapture(match).trim()) || undefined
  }
}
