import type { Element } from 'domhandler'
import { NOISE } from '../weights.ts'
import { ASIDE_NAMES, BOILERPLATE_NAMES, BOILERPLATE_ROLES, BOILERPLATE_TAGS } from '../words.ts'
import type { TreeNode } from './simplified-tree.ts'

/** Names such as `has-sidebar` or `tag-social` say what an element has, not what it is. */
const QUALIFIED = /(?<!\S)(?:has|with|no|is|tag|category)[-_]\S*/g

function isNamed({ attribs }: Element, words: RegExp): boolean {
  if (attribs.class === undefined && attribs.id === undefined) return false
  const names = `${attribs.class ?? ''} ${attribs.id ?? ''}`.replace(QUALIFIED, '').replace(/[A-Z]+/g, ' $&')
  return words.test(names.toLowerCase())
}

/** A wrapper round the title or most of the page is no sidebar, though it may be named for having one. */
export function isPageWrapper(node: TreeNode): boolean {
  let root = node
  while (root.parent) root = root.parent
  return node.chars > root.chars * (node.hasTitle ? NOISE.titledWrapperShare : NOISE.wrapperShare)
}

/** Whether the markup itself calls an element a menu, a footer, an advert or the like. */
export function isBoilerplate(element: Element): boolean {
  return (
    BOILERPLATE_TAGS.has(element.name) ||
    BOILERPLATE_ROLES.has(element.attribs.role ?? '') ||
    isNamed(element, BOILERPLATE_NAMES)
  )
}

/** Whether the markup calls an element something that accompanies an article. */
export function isAside(element: Element): boolean {
  return isBoilerplate(element) || isNamed(element, ASIDE_NAMES)
}
