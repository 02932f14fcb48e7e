import { getScopeSource, type Scope } from '../../extract/records/scope.ts'
import { escapeRegex } from '../../mine/draft/template.ts'
import type { Wanted } from '../values/wanted.ts'
import type { Option } from './types.ts'

const GAP = /\t+| {2,}/
const GAP_PATTERN = '(?:\\t+| {2,})'
const CELL_PATTERN = '\\S+(?: \\S+)*'
const LABEL = /^\s*(\p{L}[^:：<]{0,40})[:：]/u

/** Expressions for text that is laid out by lines and spaces, which a tree does not keep. */
export function lineSources(scope: Scope, wanted: Wanted): Option[] {
  if (!scope.match && scope.open.page.kind !== 'text') return []
  return getScopeSource(scope)
    .split('\n')
    .flatMap((line, row): Option[] => {
      const [prefix, label] = LABEL.exec(line) ?? []
      if (prefix && label && wanted.is(line.slice(prefix.length).trim())) {
        return [{ rule: { regex: `(?m)^[ \\t]*${escapeRegex(label)}[:：][ \\t]*(.+)` }, cost: 0.6 }]
      }
      const column = line
        .trim()
        .split(GAP)
        .findIndex((cell) => wanted.is(cell))
      if (column < 0) return []
      const above = row > 0 ? `(?:.*\\n){${row}}` : ''
      const before = column > 0 ? `(?:${CELL_PATTERN}${GAP_PATTERN}){${column}}` : ''
      return [
        {
          rule: { regex: `^${above}[ \\t]*${before}(${CELL_PATTERN})` },
          cost: 2 + row / 2,
          byPosition: true,
        },
      ]
    })
}
