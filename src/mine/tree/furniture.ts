import type { Element } from 'domhandler'
import { wordSet } from '../../document/display.ts'
import type { Part } from './outline.ts'

const anyWordOf = (words: string): RegExp =>
  new RegExp(`(?<![a-z])(?:${[...wordSet(words)].join('|')})(?![a-z])`)

const TAGS = wordSet('nav footer aside menu dialog')
const ROLES = wordSet('navigation banner contentinfo complementary menu menubar dialog search')
const FURNITURE = anyWordOf(`
  nav navbar navigation menu submenu megamenu mainmenu topnav subnav leftnav sidenav footer masthead sidebar
  breadcrumb breadcrumbs pagination pager cookie cookies ad ads advert advertisement sponsored sponsor
  dropdown toolbar navbox toc`)
// Beside an article these are noise too, though on their own they can be the data.
const ASIDES = anyWordOf(`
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
export function isFrame(part: Part): boolean {
  let root = part
  while (root.parent) root = root.parent
  return part.letters > root.letters * (part.hasTitle ? 0.15 : 0.85)
}

/** Whether the markup itself calls an element a menu, a footer, an advert or the like. */
export function isFurniture(element: Element): boolean {
  return TAGS.has(element.name) || ROLES.has(element.attribs.role ?? '') || isNamed(element, FURNITURE)
}

/** Whether the markup calls an element something that accompanies an article. */
export function isAside(element: Element): boolean {
  return isFurniture(element) || isNamed(element, ASIDES)
}
