import { type Element, isText } from 'domhandler'
import { parentElement, siblingElement } from '../../../document/nodes.ts'
import { visibleTextNodes } from '../../../document/text.ts'
import type { Scope } from '../../../extract/records/scope.ts'
import { groupBy, sampleEvenly, shareOf } from '../../arrays.ts'
import { contains, elementsAbove } from '../../dom/ancestors.ts'
import { getTextIndex } from '../../dom/text-index.ts'
import { mentionsField } from '../../labels/hints.ts'
import { getStableClasses } from '../../selectors/stable-names.ts'
import type { ExampleSegmentation } from './segment-examples.ts'
import { contextSimilarity, extractFeatures, featureRecall, siblingWindow } from './similarity.ts'

export interface RecordHeads {
  sure: Element[]
  /** Those that a selector may take or leave. */
  doubtful: Set<Element>
}

const SAME_CONTEXT = 0.97
/** Records with this many features in common can be known by them outside their usual place. */
const MIN_DISTINCTIVE_FEATURES = 9

function compileSimilarity({ heads, extent, occurrences: spots }: ExampleSegmentation): {
  of(element: Element): number
  isRich: boolean
} {
  const countsOffsets = !heads.some((head) => siblingWindow(head, ...extent).some(({ node }) => isText(node)))
  const featureSets = heads.map((head) => extractFeatures(head, extent, countsOffsets))
  const isUsual = (feature: string): boolean =>
    shareOf(featureSets, ({ features }) => features.has(feature)) > 0.7
  const shared = [...new Set(featureSets.flatMap(({ features }) => [...features]))].filter(isUsual)
  const own = shared.filter((feature) => feature.startsWith('0'))
  const valuePaths = featureSets.map(({ paths }, index) =>
    (spots[index] ?? []).flatMap(({ node }) => paths.get(node) ?? []),
  )
  const likenessOf = (element: Element): number => {
    const featureSet = extractFeatures(element, extent, countsOffsets)
    // What comes first in other formatting is rather a header.
    const isLenient =
      !!siblingElement(element, 'prev') && heads.some(({ parent }) => parent === element.parent)
    const values = Math.max(...valuePaths.map((paths) => featureRecall(paths, featureSet, isLenient)))
    const whole = 0.6 * values + 0.4 * featureRecall(shared, featureSet, isLenient)
    // In a run of siblings, an element that begins half-way through a record sees much the same around it.
    return own.length < shared.length ? Math.min(whole, featureRecall(own, featureSet) + 0.1) : whole
  }
  return {
    of: likenessOf,
    isRich: shared.length >= MIN_DISTINCTIVE_FEATURES,
  }
}

/** Of elements that lie in one another, the inner ones, unless the outer is a sample's. */
function dropNested(elements: Element[], heads: Element[]): Element[] {
  const outer = new Set(elements.flatMap((element) => elementsAbove(element).slice(1)))
  const inLead = (element: Element): boolean =>
    elementsAbove(element).some((above, height) => height > 0 && heads.includes(above))
  return heads.some(
    (head) =>
      outer.has(head) &&
      elementsAbove(head)
        .slice(1)
        .some((above) => heads.includes(above)),
  )
    ? elements
    : elements.filter((element) => heads.includes(element) || !(outer.has(element) || inLead(element)))
}

/**
 * A header may be built just like the rows below it. It shows by coming first, and by naming the fields,
 * being the same above every list, or having no figures where the records do.
 */
function dropHeaders(members: Element[], { heads, extent }: ExampleSegmentation, words: string[]): Element[] {
  const lists = [...groupBy(members, ({ parent }) => parent).values()].filter(({ length }) => length > 1)
  const firsts = lists.map(([first]) => first as Element)
  if (firsts.length === 0 || firsts.some((first) => heads.includes(first))) return members
  const textsOf = (head: Element): string[] =>
    visibleTextNodes(siblingWindow(head, ...extent).map(({ node }) => node))
  const hasFigures = (head: Element): boolean => textsOf(head).some((text) => /\d/.test(text))
  const texts = firsts.map(textsOf)
  const isHeader =
    texts.every((own) => shareOf(own, (text) => mentionsField(text, words)) >= 0.5) ||
    (texts.length > 1 &&
      new Set(texts.map(String)).size === 1 &&
      lists.some(
        (list) => String(textsOf(list[1] as Element)) !== String(textsOf(lists[0]?.[1] as Element)),
      )) ||
    (!firsts.some(hasFigures) && lists.every((list) => sampleEvenly(list.slice(1), 20).every(hasFigures)))
  return isHeader ? members.filter((member) => !firsts.includes(member)) : members
}

function isBelow(element: Element, other: Element): boolean {
  const [own, upper] = [element, other].map(parentElement)
  return !!own && !!upper && own !== upper && own.name === upper.name && contains(upper, own)
}

/** The elements, in all regions, that lead records like the samples'. */
export function findSimilarRecords(
  segmentation: ExampleSegmentation,
  regions: Scope[],
  words: string[],
): RecordHeads {
  const { heads } = segmentation
  const [first] = heads as [Element]
  const similarity = compileSimilarity(segmentation)
  const classes = getStableClasses(first).filter((name) =>
    heads.every((head) => getStableClasses(head).includes(name)),
  )
  // A tag that each record leaves open puts every record inside the one before.
  const isCascade = heads.some((head) => isBelow(head, first))
  const sure: Element[] = []
  const doubtful = new Set<Element>()
  for (const element of regions.flatMap((region) => getTextIndex(region).elements)) {
    if (element.name !== first.name) continue
    const context =
      isCascade && isBelow(element, first)
        ? 1
        : Math.max(...heads.map((head) => contextSimilarity(element, head)))
    const isNamed = classes.length > 0 && classes.every((name) => getStableClasses(element).includes(name))
    if (context < (similarity.isRich || isNamed ? 0.3 : SAME_CONTEXT)) continue
    const needed =
      (context >= SAME_CONTEXT ? 0.62 : context >= 0.75 ? 0.85 : 0.93) -
      (isNamed && context >= 0.75 ? 0.25 : 0)
    const found = heads.includes(element) ? 1 : similarity.of(element)
    if (found >= needed) sure.push(element)
    else if (found >= needed - (context >= SAME_CONTEXT ? 0.2 : 0.1)) doubtful.add(element)
  }
  return { sure: dropHeaders(dropNested(sure, heads), segmentation, words), doubtful }
}
