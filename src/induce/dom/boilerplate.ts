import type { Element } from 'domhandler'
import { wordSet } from '../../document/display.ts'
import type { TreeNode } from './simplified-tree.ts'

const wordRegex = (words: string): RegExp =>
  new RegExp(`(?<![a-z])(?:${[...wordSet(words)].join('|')})(?![a-z])`)

const TAGS = wordSet('nav footer aside menu dialog')
const ROLES = wordSet('navigation banner contentinfo complementary menu menubar dialog search')
const BOILERPLATE_NAMES = wordRegex(`
  nav navbar navigation menu submenu megamenu mainmenu topnav subnav leftnav sidenav footer masthead sidebar
  breadcrumb breadcrumbs pagination pager cookie cookies ad ads advert advertisement sponsored sponsor
  dropdown toolbar navbox toc`)
// Beside an article these are noise too, though on their own they can be the data.
const ASIDE_NAMES = wordRegex(`
  comment comments commentlist disqus share sharing social related recommended promo newsletter subscribe
  byline tags tools popular widget`)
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
  return node.chars > root.chars * (node.hasTitle ? 0.15 : 0.85)
}

/** Whether the markup itself calls an element a menu, a footer, an advert or the like. */
export function isBoilerplate(element: Element): boolean {
  return (
    TAGS.has(element.name) || ROLES.has(element.attribs.role ?? '') || isNamed(element, BOILERPLATE_NAMES)
  )
}

/** Whether the markup calls an element something that accompanies an article. */
export function isAside(element: Element): boolean {
  return isBoilerplate(element) || isNamed(element, ASIDE_NAMES)
}
