import type { Element } from 'domhandler'
import { namesIn } from '../../extract/layout.ts'
import { wordsOfName } from '../draft/names.ts'
import type { Part } from './outline.ts'

const TAGS = namesIn('nav footer aside menu dialog')
const ROLES = namesIn('navigation banner contentinfo complementary menu menubar dialog search')
const FURNITURE = namesIn(`
  nav navbar navigation menu submenu megamenu mainmenu topnav subnav leftnav sidenav footer masthead sidebar
  breadcrumb breadcrumbs pagination pager cookie cookies ad ads advert advertisement sponsored sponsor
  dropdown toolbar navbox toc`)
// Beside an article these are noise too, though on their own they can be the data.
const ASIDES = namesIn(`
  comment comments disqus share sharing social related recommended promo newsletter subscribe caption credit
  byline tags tools popular widget`)
const QUALIFIERS = /^(?:has|with|no|is)[-_]/

function isNamed({ attribs }: Element, words: Set<string>): boolean {
  if (attribs.class === undefined && attribs.id === undefined) return false
  const names = `${attribs.class ?? ''} ${attribs.id ?? ''}`
    .split(' ')
    .filter((name) => !QUALIFIERS.test(name))
  return wordsOfName(names.join(' ')).some((word) => words.has(word))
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
