import { type AnyNode, type Element, isTag } from 'domhandler'
import { isAtomLink, openFeedHtml } from '../../document/feed.ts'
import { closest, searchElements } from '../../document/nodes.ts'
import { compileSelector } from '../../document/select.ts'
import { decodeProtectedLink } from '../../document/text/protected-email.ts'
import { cleanText, visibleLines, visibleText, visibleTextNodes } from '../../document/text.ts'
import { isXml } from '../../document/xml.ts'
import type { FieldType, Rule } from '../../template/format/field.ts'
import { fieldTypes } from '../../types/registry.ts'
import { isStruckOut } from '../former-price.ts'
import { pickFromSrcset } from '../image/attributes.ts'
import { findImageUrl } from '../image/url.ts'
import type { IssueCollector } from '../issue-collector.ts'
import type { Part } from './locate.ts'

function getAttribute(element: Element, name: string): string | undefined {
  return element.attribs[isXml(element) ? name : name.toLowerCase()]
}

/** The first element, at or inside a part, that passes a test. */
function findInside(part: Part, test: (element: Element) => boolean): Element | undefined {
  let found: Element | undefined
  searchElements(Array.isArray(part) ? part : isTag(part) ? [part] : part.children, {}, (element) => {
    if (test(element)) found = element
    return found !== undefined
  })
  return found
}

function findAttribute(part: Part, name: string): string | undefined {
  const element = findInside(part, (each) => getAttribute(each, name) !== undefined)
  return element && getAttribute(element, name)
}

function isImage(element: Element): boolean {
  const { name, attribs } = element
  return !isXml(element) && (name === 'img' || name === 'picture' || (name === 'source' && !attribs.src))
}

/** An image that has no URL gives none, rather than that of the link around it. */
function readSrc(element: Element | undefined): string | undefined {
  return element && (isImage(element) ? (findImageUrl(element) ?? '') : element.attribs.src)
}

/** People also point at the cell around a link or a picture, or at the title inside a link. */
function findNearbyUrl(part: Part, text: string): string | undefined {
  if (/^https?:\/\/[^\s…]*[^\s….]$/.test(text)) return undefined
  const outer = Array.isArray(part) ? undefined : closest(part, ({ name }) => name === 'a')
  const hasSource = (element: Element): boolean => isImage(element) || element.attribs.src !== undefined
  return (
    findAttribute(part, 'href') ??
    (text ? undefined : readSrc(findInside(part, hasSource))) ??
    outer?.attribs.href
  )
}

/** What an element stands for when a rule names no attribute. */
function readImpliedAttribute(part: Part, wantsUrl: boolean): string | undefined {
  if (Array.isArray(part) || !isTag(part)) return undefined
  if (part.name === 'meta') return part.attribs.content
  if (part.name === 'link' && isAtomLink(part)) return part.attribs.href
  return wantsUrl ? (part.attribs.href ?? readSrc(part)) : undefined
}

/** The HTML that a part holds if it is an element of a feed, or else the part itself. */
function openPart(part: Part): Part {
  return (!Array.isArray(part) && isTag(part) && openFeedHtml(part)) || part
}

const TWO_NUMBERS = /\d[^\d.,]+\d/
const CURRENCY = /\p{Sc}/u

/** Beside another price, one that is struck out no longer holds. */
function readCurrentPrice(part: Part, text: string): string {
  const omit = new Set<AnyNode>()
  searchElements(part, {}, (element) => {
    if (isStruckOut(element)) omit.add(element)
    return false
  })
  const rest = omit.size > 0 ? visibleText(part, { omit, numeric: true }) : text
  return /\d/.test(rest) && !rest.includes('%') && CURRENCY.test(rest) === CURRENCY.test(text) ? rest : text
}

/** Reads a part as text, through the steps that work on a tree: `attr`, `omit`, `line` and `textNode`. */
export function compilePartReader(
  rule: Rule,
  type: FieldType,
  issues: IssueCollector,
): (part: Part, numeric?: boolean) => string | undefined {
  const omitted = issues.compile(rule, 'omit', compileSelector)
  const { attr, line, textNode } = rule
  if (attr !== undefined) {
    // A cell or a labelled value is only the surroundings of the element that has the attribute.
    const looksInside = rule.css === undefined && (rule.column ?? rule.cell) !== undefined
    const isSrcset = fieldTypes[type].isUrl && rule.regex === undefined && /srcset$/i.test(attr)
    return (part) => {
      const value =
        Array.isArray(part) || looksInside
          ? findAttribute(part, attr)
          : isTag(part)
            ? (getAttribute(part, attr) ?? findAttribute(openFeedHtml(part) ?? [], attr))
            : undefined
      if (isSrcset) return pickFromSrcset(value)
      return value && (fieldTypes[type].isUrl ? value.trim() : cleanText(decodeProtectedLink(value)))
    }
  }

  function findOmitted(part: Part): Set<AnyNode> | undefined {
    if (!omitted) return undefined
    if (!Array.isArray(part)) return new Set(omitted.all(part))
    const parent = part.find(isTag)?.parent
    return new Set(parent ? omitted.all(parent) : [])
  }

  const lines = rule.model !== undefined
  const wantsUrl = fieldTypes[type].isUrl && rule.regex === undefined
  return (located, asNumber = fieldTypes[type].isNumeric) => {
    const part = openPart(located)
    const numeric = asNumber && !lines
    const omit = findOmitted(part)
    if (textNode !== undefined) return visibleTextNodes(part, omit).at(textNode)
    if (line !== undefined) return visibleLines(part, { omit, numeric }).at(line)
    const implied = readImpliedAttribute(part, wantsUrl)
    if (implied !== undefined) return cleanText(implied)
    const text = visibleText(part, { omit, numeric, lines })
    if (numeric && !omit && rule.regex === undefined && TWO_NUMBERS.test(text))
      return readCurrentPrice(part, text)
    return (wantsUrl && !omit && !lines ? findNearbyUrl(part, text) : undefined) ?? text
  }
}
