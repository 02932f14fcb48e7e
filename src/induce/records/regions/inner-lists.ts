// Lists inside a list's records: the items of a section, or the rooms on a hotel's card.
import { maxBy, sumBy, uniq } from 'es-toolkit'
import { fractionWhere, groupBy, sampleEvenly } from '../../arrays.ts'
import type { ShapeTable } from '../../dom/shape.ts'
import { isHeading, lineage, listRuns, type TreeNode } from '../../dom/simplified-tree.ts'
import { hasCurrency } from '../../dom/split-prices.ts'
import { endsWithColon } from '../../labels/syntax.ts'
import { INNER_LIST, MOST } from '../../weights.ts'
import { PRICE_LABEL } from '../../words.ts'
import { scoreRecords } from './score.ts'
import { recordFinder, type Segment, segmentAt } from './segments.ts'
import { type DataRecord, selectRecords } from './select-records.ts'

const SAMPLE_SIZE = 12

export interface InnerList {
  records: DataRecord[]
  segments: Segment[]
  /** The outer records have values of their own. Otherwise they are only the sections of one list. */
  hasParents: boolean
}

/** An outer record, and the inner ones in it. */
interface Family {
  outer: Segment
  items: Segment[]
}

interface ItemTraits {
  /** The texts of some of the items. */
  texts: string[][]
  arePriced: boolean
  /** Each begins with a link. */
  areLinked: boolean
  /** Their first texts recur from one outer record to the next, as the types of rooms do. */
  namesRepeat: boolean
}

/** The elements inside some records, by their tags down from the record and their own first class. */
function groupByPlace(records: Segment[]): Map<string, TreeNode[]> {
  const places: [string, TreeNode][] = []
  const visit = (node: TreeNode, above: string): void => {
    const { element, shape, hidden, children } = node
    if (!element || hidden || node.runs === 0) return
    const path = `${above} ${shape.tag}`
    if (!/^t[dh]$/.test(shape.tag)) places.push([`${path}.${shape.signature.split(' ', 1)[0]}`, node])
    if (node.runs > 1) for (const child of children) visit(child, path)
  }
  for (const { head, nodes } of records)
    for (const node of nodes.length === 1 ? head.children : nodes) if (node !== head) visit(node, '')
  return new Map([...groupBy(places, ([key]) => key)].map(([key, all]) => [key, all.map(([, node]) => node)]))
}

function toFamilies(outers: Segment[], items: Segment[]): Family[] {
  const findOwner = recordFinder(outers)
  const owned = groupBy(items, ({ head }) => findOwner(head))
  return sampleEvenly(outers, SAMPLE_SIZE).map((outer) => ({ outer, items: owned.get(outer) ?? [] }))
}

const most = <Item>(items: Item[], test: (item: Item) => boolean): boolean =>
  fractionWhere(items, test) >= MOST

const isInHeaderCell = (run: TreeNode): boolean => lineage(run).some(({ shape }) => shape.tag === 'th')

/** Tables with other headers are about other things. */
function haveSameHeaders(families: Family[]): boolean {
  const headers = families.map(({ outer }) =>
    outer.nodes.flatMap(listRuns).filter(isInHeaderCell).at(-1)?.text.toLowerCase(),
  )
  return uniq(headers.filter(Boolean)).length <= 1
}

/** The texts of each outer record, outside its items, that no other has. A count of the items is none. */
function findOwnRuns(families: Family[]): TreeNode[][] {
  const runs = families.map(({ outer, items }) => {
    const taken = new Set(items.flatMap(({ nodes }) => nodes.flatMap(listRuns)))
    const isCount = ({ text }: TreeNode): boolean => /^\W*(\d+)\D*$/.exec(text)?.[1] === String(items.length)
    return outer.nodes
      .flatMap(listRuns)
      .filter((run) => !taken.has(run) && !isCount(run) && !isInHeaderCell(run))
  })
  const isFixed = ({ text }: TreeNode): boolean => runs.every((own) => own.some((run) => run.text === text))
  return runs.map((own) => own.filter((run) => !isFixed(run)))
}

export const startsWithLabel = ([first = '']: string[]): boolean =>
  endsWithColon(first) || PRICE_LABEL.test(first)

const isLinked = (run: TreeNode | undefined): boolean =>
  run !== undefined && lineage(run).some(({ shape }) => shape.tag === 'a')

/** `Beds 2` and `12 reviews` are a record's own values, unless a header above them calls them rows. */
function areLabelledValues({ texts, arePriced, namesRepeat }: ItemTraits, families: Family[]): boolean {
  if (fractionWhere(texts, startsWithLabel) > 1 - MOST) return true
  const areCounts = most(texts, ([first = '']) => /^[\d.,]+$/.test(first))
  const isHeaded = ({ outer, items }: Family): boolean =>
    outer.nodes.flatMap(listRuns).some(isInHeaderCell) &&
    !items[0]?.nodes.flatMap(listRuns).some(isInHeaderCell)
  return (
    (namesRepeat || areCounts) &&
    !arePriced &&
    most(texts, ({ length }) => length <= 2) &&
    !families.some(isHeaded)
  )
}

/** A section has a title, and may have a sentence or a count below it. Its items have names of their own. */
function hasOwnValues(own: TreeNode[], { namesRepeat, areLinked }: ItemTraits): boolean {
  if (own.length === 1) return namesRepeat && isLinked(own[0])
  const isTelling = (run: TreeNode): boolean => /\d/.test(run.text) || isLinked(run)
  return own.length > 2 || (own.length === 2 && (namesRepeat || (!areLinked && own.some(isTelling))))
}

function describeItems(families: Family[]): ItemTraits {
  const runs = families
    .flatMap(({ items }) => sampleEvenly(items, SAMPLE_SIZE))
    .map(({ nodes }) => nodes.flatMap(listRuns))
  const texts = runs.map((own) => own.map(({ text }) => text))
  return {
    texts,
    arePriced: most(texts, (own) => own.some(hasCurrency)),
    areLinked: most(runs, ([first]) => isLinked(first)),
    namesRepeat: uniq(texts.map(([first]) => first)).length <= texts.length * MOST,
  }
}

/** What the items are to the outer records; undefined if only their labelled values or the blocks of their layout. */
function judgeItems(families: Family[]): Pick<InnerList, 'hasParents'> | undefined {
  const traits = describeItems(families)
  if (areLabelledValues(traits, families) || !haveSameHeaders(families)) return undefined
  const ownRuns = findOwnRuns(families)
  const counts = uniq(families.map(({ items }) => items.length).filter(Boolean))
  const hasParents = fractionWhere(ownRuns, (own) => hasOwnValues(own, traits)) > 0.5
  const haveFigures = most(traits.texts, (own) => own.some((text) => /\d/.test(text)))
  const areTitled = fractionWhere(ownRuns, ([title]) => title && isHeading(title)) > 0.5
  const isList = hasParents
    ? traits.arePriced || (counts.length > 1 && haveFigures)
    : areTitled || Math.max(...counts) > 2
  return isList ? { hasParents } : undefined
}

/** The list of which most of these records hold a part, if there is one. */
export function findInnerList(outers: Segment[], shapes: ShapeTable): InnerList | undefined {
  if (sampleEvenly(outers, SAMPLE_SIZE).every(({ runs }) => runs < INNER_LIST.minOuterRuns)) return undefined
  const lists = [...groupByPlace(outers).values()]
    .filter(({ length }) => length >= outers.length * INNER_LIST.minRatio)
    .filter((heads) => heads.some((head, at) => head.parent === heads[at + 1]?.parent))
    .flatMap((heads) => segmentAt(heads, shapes))
    .filter(({ segments }) => fractionWhere(segments, ({ runs }) => runs > 1) >= MOST)
    .flatMap(({ segments }) => {
      const records = selectRecords(segments)
      const families = toFamilies(outers, records)
      const isList =
        records.length >= outers.length * INNER_LIST.minRatio &&
        sumBy(records, ({ similarity }) => similarity) >= records.length * INNER_LIST.minSimilarity &&
        fractionWhere(families, ({ items }) => items.length > 0) > 0.5
      const verdict = isList && judgeItems(families)
      return verdict ? { records, segments, ...verdict } : []
    })
  return maxBy(lists, ({ records }) => scoreRecords(records, () => 1))
}
