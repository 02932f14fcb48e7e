import type { ParentNode } from 'domhandler'
import { sumBy } from 'es-toolkit'
import { compileSelector } from '../../../document/select.ts'
import type { Rule } from '../../../template/format/field.ts'
import { fractionWhere } from '../../arrays.ts'
import type { TreeNode } from '../../dom/simplified-tree.ts'
import type { VerifiedRule } from './proof.ts'
import type { ItemValues } from './values.ts'

type VerifiedColumn = VerifiedRule & { item: ItemValues }

/** A record is read badly if its columns hold less than this part of its text. */
const MIN_COVERAGE = 0.7
const MAX_BADLY_READ_SHARE = 0.08
const REGULAR_FILL = 0.7

/**
 * Where records are too irregular for their text to fall into columns, only the regular columns are kept,
 * and one more reads all the rest, so that nothing is lost.
 */
export function addRemainder(
  verified: VerifiedColumn[],
  fixed: ItemValues[],
  records: TreeNode[],
  nodes: ParentNode[],
): { kept: VerifiedColumn[]; rest?: Rule } {
  const read = [...verified.filter(({ item }) => item.dataItem.kind !== 'attribute'), ...fixed]
  const isBadlyRead = ({ chars, page: at }: TreeNode): boolean => {
    // The simplified tree counts an ideograph as several letters.
    const covered = sumBy(read, ({ texts }) => Buffer.byteLength(texts[at] ?? ''))
    return covered < chars * MIN_COVERAGE && chars - covered > 20
  }
  if (fractionWhere(records, isBadlyRead) <= MAX_BADLY_READ_SHARE) return { kept: verified }

  const isRegular = ({ texts, item }: VerifiedColumn): boolean =>
    fractionWhere(texts, Boolean) >= REGULAR_FILL &&
    (item.dataItem.kind !== 'loose' || item.label !== undefined)
  const kept = verified.filter(isRegular)
  const takesOnlyItsOwn = (css: string): boolean => {
    const selector = compileSelector(css)
    return nodes.every((node) => selector.all(node).length <= 1)
  }
  const omit = kept
    .flatMap(({ rule: { css }, item }) =>
      item.dataItem.kind === 'element' && css && css !== ':scope' ? css : [],
    )
    .filter(takesOnlyItsOwn)
  return { kept, rest: omit.length > 0 ? { omit: omit.join(', ') } : { css: ':scope' } }
}
