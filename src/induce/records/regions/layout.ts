import { isTraversal, parse, stringify } from 'css-what'
import type { Element, ParentNode } from 'domhandler'
import { compileMatcher } from '../../../document/select.ts'
import type { Group } from '../../../template/format/group.ts'
import { fractionWhere, median, sampleEvenly } from '../../arrays.ts'
import type { TreeNode } from '../../dom/simplified-tree.ts'
import { attributeConditions } from '../../selectors/conditions.ts'
import { escapeCssName } from '../../selectors/escape.ts'
import { writeSetSelector } from '../../selectors/write.ts'
import { NEARLY_ALL, REGION } from '../../weights.ts'
import type { Region } from '../mdr.ts'
import { writeEach } from './each.ts'
import type { Segment } from './segments.ts'

export const LAYOUT_PROPERTIES = [
  'each',
  'since',
  'until',
  'stack',
  'table',
  'json',
  'within',
  'regex',
] as const

/** The part of a group that says where its records are. */
export type Layout = Pick<Group, (typeof LAYOUT_PROPERTIES)[number]>

const SAMPLE_SIZE = 20

const listElements = (nodes: (TreeNode | undefined)[]): Element[] =>
  nodes.flatMap((node) => node?.element ?? [])

function lastCompound(css: string): string {
  const [tokens = []] = parse(css)
  return stringify([tokens.slice(tokens.findLastIndex(isTraversal) + 1)])
}

function siblingAt(node: TreeNode | undefined, offset: number): TreeNode | undefined {
  return node?.parent?.children[node.index + offset]
}

/** A record ends at the next one, and the last at the first thing of a kind that no record holds. */
function writeUntil({ records }: Region, each: string): string {
  const tails = listElements(
    records.flatMap(({ head, nodes }) => nodes.filter(({ index }) => index > head.index)),
  )
  const short = lastCompound(each)
  const next = tails.some(compileMatcher(short)) ? each : short
  const tags = new Set([records[0]?.head.shape.tag, ...tails.map(({ name }) => name)])
  const lasts = [records.at(-1), records.findLast(({ head }) => head.parent === records[0]?.head.parent)]
  const outsiders = lasts.flatMap((record) => {
    const last = record?.nodes.at(-1)
    return (
      listElements(last?.parent?.children.slice(last.index + 1) ?? []).find(({ name }) => !tags.has(name)) ??
      []
    )
  })
  return [next, ...new Set(outsiders.map(({ name }) => escapeCssName(name)))].join(', ')
}

/** Siblings that a plain selector may take too: the empty, and odd records that are marked as the others are. */
function toleratedSiblings({ records, segments }: Region): Set<Element> {
  const describeMarkup = ({ head }: Segment): string =>
    `${head.path} ${head.shape.signature || JSON.stringify(head.element?.attribs)}`
  const usual = new Set(records.map(describeMarkup))
  const chars = median(records.map((record) => record.chars))
  const areLinked = fractionWhere(records, ({ links }) => links > 0) > NEARLY_ALL
  const isOddRecord = (segment: Segment): boolean =>
    usual.has(describeMarkup(segment)) &&
    !describeMarkup(segment).endsWith('{}') &&
    segment.chars > chars / 2 &&
    (segment.links > 0 || !areLinked) &&
    segment.runs > 1
  const isEmpty = ({ nodes }: Segment): boolean =>
    nodes.every((node) => node.children.length === 0 && node.chars === 0)
  return new Set(
    listElements(
      segments.filter((segment) => isEmpty(segment) || isOddRecord(segment)).map(({ head }) => head),
    ),
  )
}

/** Where each record is a bare wrapper, such as a grid's cell, the named element that it holds. */
function namedContents({ records }: Region): Element[] | undefined {
  const isNamed = (element: Element | undefined): boolean =>
    element !== undefined && attributeConditions(element).some(({ cost }) => cost <= REGION.maxNameCost)
  const sample = sampleEvenly(records, SAMPLE_SIZE)
  const isWrapper = ({ head, nodes }: Segment): boolean =>
    nodes.length === 1 && head.children.length === 1 && head.shape.tag !== 'a'
  if (
    !records.every(isWrapper) ||
    sample.some(({ head }) => isNamed(head.element) || !isNamed(head.children[0]?.element))
  )
    return undefined
  const contents = records.map(({ head }) => head.children[0] as TreeNode)
  return contents.every(({ path }) => path === contents[0]?.path) ? listElements(contents) : undefined
}

/** How a template finds a region's records. Its selector may take or leave the `tolerated` elements. */
export function writeLayout(
  region: Region,
  documents: ParentNode[],
  tolerated = toleratedSiblings(region),
): Layout {
  const { records, stack } = region
  const named = namedContents(region)
  if (named) return { each: writeSetSelector(named, documents) }
  const each = writeEach(listElements(records.map(({ head }) => head)), documents, tolerated)
  if (stack) return { each, stack }
  if (records.every(({ nodes }) => nodes.length === 1)) return { each }
  const until = writeUntil(region, each)
  if (fractionWhere(records, ({ head, nodes }) => nodes[0] === head) > 0.5) return { each, until }
  const breaks = listElements(records.map(({ nodes }) => siblingAt(nodes[0], -1))).map(({ name }) =>
    escapeCssName(name),
  )
  const since = [...new Set(breaks)].join(', ') || 'br'
  return records.every(({ head, nodes }) => nodes.at(-1) === head) ? { each, since } : { each, since, until }
}
