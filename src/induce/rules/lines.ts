import { escapeRegExp } from 'es-toolkit'
import { getScopeSource, type Scope } from '../../extract/records/scope.ts'
import { leadingLabel } from '../labels/syntax.ts'
import type { ExpectedValue } from '../values/expected.ts'
import { SOURCE_COST } from '../weights.ts'
import type { RuleOption } from './types.ts'

const GAP = /\t+| {2,}/
const GAP_PATTERN = '(?:\\t+| {2,})'
const CELL_PATTERN = '\\S+(?: \\S+)*'

/** Regexes for text that is laid out by lines and spaces, which a tree does not keep. */
export function lineSources(scope: Scope, expected: ExpectedValue): RuleOption[] {
  if (!scope.match && scope.open.page.kind !== 'text') return []
  return getScopeSource(scope)
    .split('\n')
    .flatMap((line, row): RuleOption[] => {
      const label = leadingLabel(line.trimStart())
      if (label && expected.is(line.trimStart().slice(label.length).trim())) {
        return [
          {
            rule: { regex: `(?m)^[ \\t]*${escapeRegExp(label.slice(0, -1))}[:：][ \\t]*(.+)` },
            cost: SOURCE_COST.labelledLine,
          },
        ]
      }
      const column = line
        .trim()
        .split(GAP)
        .findIndex((cell) => expected.is(cell))
      if (column < 0) return []
      const above = row > 0 ? `(?:.*\\n){${row}}` : ''
      const before = column > 0 ? `(?:${CELL_PATTERN}${GAP_PATTERN}){${column}}` : ''
      return [
        {
          rule: { regex: `^${above}[ \\t]*${before}(${CELL_PATTERN})` },
          cost: SOURCE_COST.textColumn + row / SOURCE_COST.rowDivisor,
          byPosition: true,
        },
      ]
    })
}
