import { type Element, isTag } from 'domhandler'
import { existsOne } from 'domutils'
import { sumBy } from 'es-toolkit'
import { wordSet } from '../../../document/display.ts'
import { compileSelector } from '../../../document/select.ts'
import { groupBy } from '../../arrays.ts'
import { isAside } from '../../dom/boilerplate.ts'
import { descendantElements } from '../../dom/elements.ts'
import type { SimplifiedTree, TreeNode } from '../../dom/simplified-tree.ts'
import { writeKindSelector, writeSetSelector } from '../../selectors/write.ts'
import { CONTENT } from '../../weights.ts'
import { CAPTION_CLASS } from '../../words.ts'
import { isInline } from './prose.ts'
import type { NoiseModel } from './site-style-tree.ts'

const TEXT_BLOCKS = wordSet('p h1 h2 h3 h4 h5 h6 blockquote pre ul ol dl table figure')
const NEVER_TEXT = ['aside', 'nav', 'footer', 'form', 'button']
/** A bare `p`, or a paragraph's position, would take real text from the next page. */
const RISKY = /^(?:p|[abi]|h\d|em|strong|span|div)$|^p:|:(?:nth|first|last)/
const MAX_KINDS = 20

const isText = ({ name, attribs }: Element): boolean =>
  TEXT_BLOCKS.has(name) || CAPTION_CLASS.test(attribs.class ?? '')

function isNoise(node: TreeNode, element: Element, noise: NoiseModel): boolean {
  if (isAside(element) || NEVER_TEXT.includes(element.name)) return true
  const isAmongText = node.parent?.children.some((sibling) => !sibling.element && sibling.chars > 0)
  if (isInline(node) && isAmongText) return false
  if (noise.importanceOf(node) < CONTENT.minImportance) return true
  if (node.hasTitle) return false
  if (
    node.linkChars >
    node.chars * (element.name === 'p' ? CONTENT.maxLinkShareOfParagraph : CONTENT.maxLinkShare)
  )
    return true
  if (isText(element) || element.children.some((child) => isTag(child) && child.name === 'blockquote'))
    return false
  return node.chars < CONTENT.minLooseProse || existsOne(({ name }) => name === 'img', element.children)
}

/** The outermost nodes of the containers that are not the main text. `spine` holds that text's ancestors. */
export function findNoise(
  containers: TreeNode[],
  spine: ReadonlySet<TreeNode>,
  noise: NoiseModel,
): TreeNode[] {
  return containers.flatMap(({ children }) =>
    children.flatMap((child) => {
      const { element } = child
      if (!element || child.hidden || child.chars === 0) return []
      if (!spine.has(child) && isNoise(child, element, noise)) return [child]
      return isText(element) || isInline(child) ? [] : findNoise([child], spine, noise)
    }),
  )
}

const totalChars = (parts: TreeNode[]): number => sumBy(parts, ({ chars }) => chars)

/** One selector for the noise that takes nothing of the main text. */
export function writeOmit(
  containers: Element[],
  noise: TreeNode[],
  { byElement: parts }: SimplifiedTree,
): string {
  const dropped = new Set(
    noise.flatMap(({ element }) => (element ? [element, ...descendantElements(element)] : [])),
  )
  const isKept = (element: Element): boolean => {
    const node = parts.get(element)
    return node !== undefined && node.chars > 0 && !node.hidden && !dropped.has(element)
  }
  const selectors = new Set<string>()
  const covered = new Set<Element>()
  const tried = new Set<string>()
  function attempt(css: string | undefined): void {
    if (!css || tried.has(css) || RISKY.test(css)) return
    tried.add(css)
    const selector = compileSelector(css)
    const matches = containers.flatMap((container) => selector.all(container))
    if (matches.some(isKept)) return
    selectors.add(css)
    for (const match of matches) covered.add(match)
  }

  for (const css of NEVER_TEXT) attempt(css)
  const kinds = [...groupBy(noise, ({ path }) => path).values()].sort((a, b) => totalChars(b) - totalChars(a))
  for (const alike of kinds.slice(0, MAX_KINDS)) {
    const elements = alike.flatMap(({ element }) => element ?? [])
    const isLeft = (): boolean => !elements.every((element) => covered.has(element))
    const kind = writeKindSelector(elements, [])
    if (isLeft() && (kind !== elements[0]?.name || !TEXT_BLOCKS.has(kind))) attempt(kind)
    if (isLeft()) attempt(writeSetSelector(elements, containers, dropped))
  }
  return [...selectors].join(', ')
}
