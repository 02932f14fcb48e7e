import { type Element, isTag } from 'domhandler'
import { maxBy } from 'es-toolkit'
import { getScopeNode, type Scope } from '../../../extract/records/scope.ts'
import type { Rule } from '../../../template/format/field.ts'
import { fractionWhere, median } from '../../arrays.ts'
import { simplifyTree, type TreeNode } from '../../dom/simplified-tree.ts'
import { nameFromAncestors } from '../../labels/markup-names.ts'
import { splitWords, toFieldName } from '../../labels/names.ts'
import { stripColon } from '../../labels/syntax.ts'
import { align, type Slot } from '../../records/depta.ts'
import { mapHeadersToSlots } from '../../records/header-row.ts'
import type { DraftColumn } from './column.ts'
import { filledNodes, findDataItems, isUrlItem } from './data-items.ts'
import { findVerifiedRule } from './proof.ts'
import { addRemainder } from './remainder.ts'
import { RuleWriter } from './rules.ts'
import { trimColumn } from './trim.ts'
import { type ItemValues, separateValues } from './values.ts'

/** A regex for the class that differs, as in `stars four` and `stars two`. */
function writeVaryingClassRegex(values: string[]): string {
  const shared = (values[0] as string)
    .split(' ')
    .findIndex((name, at) => values.some((value) => value.split(' ')[at] !== name))
  return shared > 0 ? `^(?:\\S+ ){${shared}}(\\S+)` : '\\S+'
}

/** The link whose text names the record. */
function findTitle(found: ItemValues[]): ItemValues | undefined {
  const isLinked = (part: TreeNode): boolean =>
    part.linkChars > 0 ||
    (part.parent !== undefined && part.chars === part.parent.chars && isLinked(part.parent))
  const linked = found.filter(
    ({ dataItem, present, texts }) =>
      dataItem.kind === 'element' &&
      present.length > texts.length / 2 &&
      fractionWhere(filledNodes(dataItem.slot), isLinked) > 0.5,
  )
  const measureLength = ({ present }: ItemValues): number =>
    /^(?:https?:|www\.)/.test(present[0] ?? '') ? 1 : median(present.map(({ length }) => length))
  return linked.find((item) => measureLength(item) >= 12) ?? maxBy(linked, measureLength)
}

/** The fields of some similar records, each with a rule that is known to read it. A child group reads `taken`. */
export function findRecordColumns(scopes: Scope[], headers: string[], taken: Element[] = []): DraftColumn[] {
  const nodes = scopes.map(getScopeNode)
  const roots = simplifyTree([...nodes, ...taken]).roots.slice(0, nodes.length)
  const seed = align(roots)
  const headerOver = mapHeadersToSlots(seed, headers)
  const { found, fixed } = separateValues(findDataItems(seed), headerOver)
  const title = findTitle(found)
  const links = found.filter(({ dataItem }) => dataItem.kind === 'attribute' && dataItem.attribute === 'href')
  const mainLink = links.find(({ dataItem }) => dataItem.slot === title?.dataItem.slot) ?? links[0]
  const context = new Set(splitWords(nodes[0] && isTag(nodes[0]) ? (nodes[0].attribs.class ?? '') : ''))
  const writer = new RuleWriter(nodes)

  const verified = found.flatMap((item) => {
    const { dataItem, label, texts } = item
    const written = writer.writeRules(dataItem)
    const byLabel = label && dataItem.kind !== 'attribute' ? [{ afterLabel: stripColon(label) }] : []
    const result =
      dataItem.kind === 'list'
        ? { rule: written[0] as Rule, texts }
        : findVerifiedRule([...byLabel, ...written], texts, scopes)
    return result ? { ...result, item } : []
  })
  const { kept, rest } = addRemainder(verified, fixed, roots, nodes)
  const columns = kept.flatMap(({ rule, item }): DraftColumn[] => {
    const { dataItem } = item
    const label = item.label ?? (headerOver.get(dataItem.slot) || undefined)
    const named =
      dataItem.kind === 'list' && !nameFromAncestors(filledNodes(dataItem.slot)[0] as TreeNode, context)
        ? (dataItem.items[0] as Slot)
        : dataItem.slot
    const name = nameFromAncestors(filledNodes(named)[0] as TreeNode, context)
    if (item === mainLink) return [{ rule, name: 'url' }]
    if (isUrlItem(dataItem))
      return [
        { rule, name: dataItem.slot.tag === 'img' ? 'image' : toFieldName(`${label ?? name ?? 'link'} url`) },
      ]
    if (dataItem.kind === 'attribute' && dataItem.slot.tag === 'img')
      return [{ rule, name: name && !/im(?:g|age)/i.test(name) ? name : 'caption' }]
    if (dataItem.kind === 'attribute' && dataItem.attribute === 'class')
      return [{ rule: { ...rule, regex: writeVaryingClassRegex(item.present) }, name }]
    const column = {
      rule,
      label,
      name: toFieldName(item.unit ?? '') ?? name ?? (item === title ? 'title' : undefined),
    }
    return dataItem.kind === 'element' || dataItem.kind === 'loose'
      ? trimColumn(column, item.present)
      : [column]
  })
  return rest ? [...columns, { rule: rest }] : columns
}
