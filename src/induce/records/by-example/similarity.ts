import { type AnyNode, type Element, isTag, isText } from 'domhandler'
import { sumBy } from 'es-toolkit'
import { isBlock, isUnrendered } from '../../../document/display.ts'
import { closest, parentElement } from '../../../document/nodes.ts'
import { cleanText } from '../../../document/text.ts'
import { elementsAbove } from '../../dom/ancestors.ts'
import { getStableClasses, getStableId } from '../../selectors/stable-names.ts'

const MAX_DEPTH = 8
const MAX_FEATURES = 300
const MAX_CONSTANT_CHARS = 24

function namesOf(element: Element): string {
  const { name, attribs } = element
  if (name === 'html' || name === 'body') return ''
  // Old pages tell their tables apart by attributes, having no classes.
  const look = name === 'table' ? [attribs.width, attribs.cellpadding, attribs.border] : []
  return [getStableId(element), getStableClasses(element)[0], ...look].join(' ').replace(/\d+(?=\D* )/g, '')
}

interface Step {
  tag: string
  names: string
}

const contexts = new WeakMap<AnyNode, Step[]>()

function contextOf(node: AnyNode): Step[] {
  const parent = node.parent as AnyNode
  let steps = contexts.get(parent)
  if (!steps) {
    // Formatting that was left open is opened once more in each record.
    const ancestors = elementsAbove(parent).filter(
      (each) => isBlock(each) || each.name !== parentElement(each)?.name,
    )
    steps = ancestors.map((element) => ({ tag: element.name, names: namesOf(element) }))
    contexts.set(parent, steps)
  }
  return steps
}

/** How alike the ancestors of two nodes are, from 0 to 1. The nearest count most. */
export function contextSimilarity(a: AnyNode, b: AnyNode): number {
  if (a.parent === b.parent) return 1
  const [mine, theirs] = [contextOf(a), contextOf(b)]
  let [agreed, total] = [0, 0]
  for (let height = 0; height < Math.max(mine.length, theirs.length, 1); height++) {
    const weight = 1 / (3 + height)
    const [own, other] = [mine[height], theirs[height]]
    if (own?.tag === other?.tag) agreed += own?.names === other?.names ? weight : weight / 2
    total += weight
  }
  return agreed / total
}

function isSolid(node: AnyNode): boolean {
  return isTag(node) ? !isUnrendered(node) : isText(node) && /\S/.test(node.data)
}

/** The siblings around a node, without blank texts and comments; `from` is 0 or less. */
export function siblingWindow(node: AnyNode, from: number, to: number): { node: AnyNode; offset: number }[] {
  const window = [{ node, offset: 0 }]
  for (const [side, step, end] of [['prev', -1, from] as const, ['next', 1, to] as const]) {
    let offset = 0
    for (let sibling = node[side]; sibling && offset !== end; sibling = sibling[side]) {
      if (!isSolid(sibling)) continue
      offset += step
      window.push({ node: sibling, offset })
    }
  }
  return window
}

function textKind(text: string): string {
  const digits = text.replace(/\D/g, '').length
  const letters = text.replace(/\P{L}/gu, '').length
  return digits + letters === 0 ? 'marks' : digits * 4 > letters ? 'digits' : 'words'
}

/** What a record is made of, as paths from its top. */
export interface FeatureSet {
  features: Set<string>
  /** The path of each text and element. */
  paths: Map<AnyNode, string>
}

/** A searched word that is marked within a link's text. */
function isHighlight(node: AnyNode): node is Element {
  if (!isTag(node) || !/^(?:b|strong|em|mark)$/.test(node.name)) return false
  return (
    [node.prev, node.next].some((side) => side && isText(side) && /\p{L}/u.test(side.data)) &&
    closest(node, ({ name }) => name === 'a') !== undefined
  )
}

function describe(node: AnyNode, above: string, depth: number, featureSet: FeatureSet): void {
  const { features, paths } = featureSet
  if (isText(node)) {
    const text = cleanText(node.data)
    if (!text) return
    const path = `${above}#${textKind(text.slice(0, 80))}`
    paths.set(node, path)
    features.add(path).add(`${above}#`)
    if (text.length <= MAX_CONSTANT_CHARS) features.add(`${above}=${text}`)
  } else if (depth > 0 && isHighlight(node)) {
    for (const child of node.children) describe(child, above, depth, featureSet)
  } else if (isTag(node) && !isUnrendered(node) && depth < MAX_DEPTH && features.size < MAX_FEATURES) {
    const isCell = depth > 0 && node.name === 'td' && (node.parent?.children.length ?? 0) < 100
    const path = `${above}/${node.name}${isCell ? node.parent?.children.filter(isTag).indexOf(node) : ''}`
    paths.set(node, path)
    features.add(path)
    for (const name of getStableClasses(node)) features.add(`${path}.${name}`)
    if (depth < 2) for (const name of Object.keys(node.attribs)) features.add(`${path}@${name}`)
    for (const child of node.children) describe(child, path, depth + 1, featureSet)
  }
}

/** Where loose texts lie between the elements of a record, their offsets vary too much to count. */
export function extractFeatures(
  head: AnyNode,
  [from, to]: [number, number],
  countsOffsets: boolean,
): FeatureSet {
  const featureSet: FeatureSet = { features: new Set(), paths: new Map() }
  for (const { node, offset } of siblingWindow(head, from, to)) {
    describe(node, String(countsOffsets ? offset : Math.sign(offset)), 0, featureSet)
  }
  return featureSet
}

const unformatted = (path: string): string => path.replace(/\/(?:b|strong|i|em|font|nobr)(?=[/#]|$)/g, '')

/**
 * The share of the paths that a record has. A text of another kind there counts for less, and so, if `isLenient`,
 * does one in other formatting, as a featured item's is.
 */
export function featureRecall(paths: string[], { features }: FeatureSet, isLenient = false): number {
  let plain: Set<string> | undefined
  const credit = (path: string): number => {
    if (features.has(path)) return 1
    if (features.has(path.replace(/#\w+$/, '#'))) return 0.4
    if (!isLenient) return 0
    plain ??= new Set([...features].map(unformatted))
    return plain.has(unformatted(path)) ? 0.8 : 0
  }
  return paths.length === 0 ? 1 : sumBy(paths, credit) / paths.length
}
