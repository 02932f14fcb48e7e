import type { Field, Rule } from '../../template/format/field.ts'
import type { ParseOptions } from '../../types/index.ts'
import { DEFAULT_TYPE } from '../../types/index.ts'

/** Rules as a template's field, in their shortest spelling. The `settings` of a field go with its first rule. */
export function writeField(
  rules: Rule[],
  { type, format }: Partial<ParseOptions> = {},
  settings: Rule = {},
): Field {
  const short = rules.map((source, index) => {
    const isFirst = index === 0
    const rule = {
      ...source,
      ...(isFirst && type && type !== DEFAULT_TYPE && { type }),
      ...(format && { format }),
      ...(isFirst && settings),
    }
    const { css, ...steps } = rule
    if (css === ':scope' && (steps.line ?? steps.textNode ?? steps.omit) !== undefined) return steps
    return css && Object.keys(steps).length === 0 ? css : rule
  })
  return short.length === 1 ? (short[0] as Field) : short
}
