import { type AnyNode, type Element, isTag } from 'domhandler'
import type { FieldType, Rule } from '../../template/format/field.ts'
import type { Place } from '../faults.ts'
import { isXml } from '../markup/xml.ts'
import { closest, searchElements } from '../nodes.ts'
import { compileSelector } from '../select.ts'
import { cleanText, linesOf, textNodesOf, textOf } from '../text.ts'
import type { Part } from './locate.ts'

export function isNumeric(type: FieldType): boolean {
  return type === 'number' || type === 'integer'
}

function attributeOf(element: Element, name: string): string | undefined {
  return element.attribs[isXml(element) ? name : name.toLowerCase()]
}

/** The attribute of the first element, at or inside a part, that has it. */
function attributeInside(part: Part, name: string): string | undefined {
  let value: string | undefined
  searchElements(Array.isArray(part) ? part : [part], {}, (element) => {
    value = attributeOf(element, name)
    return value !== undefined
  })
  return value
}

/** People also point at the cell around a link or a picture, or at the title inside a link. */
function addressNear(part: Part, text: string): string | undefined {
  if (/^https?:\/\/[^\s…]*[^\s….]$/.test(text)) return undefined
  const outer = Array.isArray(part) ? undefined : closest(part, ({ name }) => name === 'a')
  return (
    attributeInside(part, 'href') ?? (text ? undefined : attributeInside(part, 'src')) ?? outer?.attribs.href
  )
}

/** What an element stands for when a rule names no attribute. */
function impliedAttribute(part: Part, wantsAddress: boolean): string | undefined {
  if (Array.isArray(part) || !isTag(part)) return undefined
  if (part.name === 'meta') return part.attribs.content
  return wantsAddress ? (part.attribs.href ?? part.attribs.src) : undefined
}

/** Reads a part as text, through the steps that work on a tree: `attr`, `omit`, `line` and `textNode`. */
export function compilePartReader(
  rule: Rule,
  type: FieldType,
  place: Place,
): (part: Part, numeric?: boolean) => string | undefined {
  const omitted = place.compile(rule, 'omit', compileSelector)
  const { attr, line, textNode } = rule
  if (attr !== undefined) {
    // A cell or a labelled value is only the surroundings of the element that has the attribute.
    const looksInside = rule.css === undefined && rule.column !== undefined
    return (part) => {
      const value =
        Array.isArray(part) || looksInside
          ? attributeInside(part, attr)
          : isTag(part)
            ? attributeOf(part, attr)
            : undefined
      return value && (type === 'url' ? value.trim() : cleanText(value))
    }
  }

  function omittedIn(part: Part): Set<AnyNode> | undefined {
    if (!omitted) return undefined
    if (!Array.isArray(part)) return new Set(omitted.all(part))
    const parent = part.find(isTag)?.parent
    return new Set(parent ? omitted.all(parent) : [])
  }

  const lines = rule.model !== undefined
  const wantsAddress = type === 'url' && rule.regex === undefined
  return (part, asNumber = isNumeric(type)) => {
    const numeric = asNumber && !lines
    const omit = omittedIn(part)
    if (textNode !== undefined) return textNodesOf(part, omit).at(textNode)
    if (line !== undefined) return linesOf(part, { omit, numeric }).at(line)
    const implied = impliedAttribute(part, wantsAddress)
    if (implied !== undefined) return cleanText(implied)
    const text = textOf(part, { omit, numeric, lines })
    return (wantsAddress && !omit && !lines ? addressNear(part, text) : undefined) ?? text
  }
}
