// Markup may state a value twice: in its text for people, and in an attribute for programs.

import { type Element, isTag, isText } from 'domhandler'
import { isInvisible } from '../../document/display.ts'
import { parentElement, peekSoleText, toNodes } from '../../document/nodes.ts'
import { visibleText } from '../../document/text.ts'
import { isXml } from '../../document/xml.ts'
import type { Scalar } from '../../template/format/common.ts'
import type { FieldType, Rule } from '../../template/format/field.ts'
import { fieldTypes } from '../../types/registry.ts'
import type { Part } from './locate.ts'

/** A value in the notation of a standard, such as a `datetime` attribute, and the text that stands for it. */
export class MachineValue {
  readonly text: string
  readonly visibleText: string

  constructor(text: string, shown: string) {
    this.text = text
    this.visibleText = shown
  }

  toString(): string {
    return this.text
  }
}

/** A value before it has its type. */
export type RawValue = Scalar | MachineValue

export const CLOCK = /\d[:h時时]\d\d|\d ?(?:[ap]\.?m\b|uhr|h\b)/i
const DATE = /\d{4}|\d[./-]\d\d?[./-]\d/
/** Beside a number, any of these may be its sign, its multiplier or its cents. */
const AFFECTS_NUMBER = /[\p{L}\p{N}\-−–(]/u

function readMachineAttribute({ name, attribs }: Element, type: FieldType): string | undefined {
  if (name === 'time' && attribs.datetime) return fieldTypes[type].isNumeric ? undefined : attribs.datetime
  if (name === 'data' || name === 'meter' || name === 'progress') return attribs.value
  return name === 'meta' || (attribs.itemprop ?? attribs.property) !== undefined ? attribs.content : undefined
}

function holdsOnlyText(part: Part): boolean {
  return (!Array.isArray(part) && peekSoleText(part) !== undefined) || toNodes(part).every(isText)
}

/** Gives the function that prefers a part's machine-readable value to its text, if the rule can have one. */
export function compileMachineReader(
  rule: Rule,
  type: FieldType,
): ((part: Part, shown: string) => RawValue) | undefined {
  const { machineNotation: notation, isNumeric } = fieldTypes[type]
  const { attr, regex, replace, model, line, textNode, omit } = rule
  if (!notation || (attr ?? regex ?? replace ?? model ?? line ?? textNode ?? omit) !== undefined)
    return undefined

  function readValidAttribute(element: Element | undefined): string | undefined {
    const value = element && readMachineAttribute(element, type)?.trim()
    return value && notation?.test(value) && !isXml(element) ? value : undefined
  }

  function findMachineElements(content: Part, found: Element[]): Element[] {
    for (const node of toNodes(content)) {
      if (!isTag(node) || isInvisible(node)) continue
      // A <meta> inside the part is not what its text shows, and may be of any other property.
      if (node.name !== 'meta' && readValidAttribute(node)) found.push(node)
      else findMachineElements(node, found)
    }
    return found
  }

  function readInside(part: Part, shown: string): string | undefined {
    const elements = findMachineElements(part, [])
    if (elements.length === 0) return undefined
    const stated = [...new Set(elements.map(readValidAttribute))].join(' ')
    const rest = visibleText(part, { omit: new Set(elements) })
    if (isNumeric)
      return elements.length === 1 && !(/\p{N}/u.test(shown) && AFFECTS_NUMBER.test(rest))
        ? stated
        : undefined
    return DATE.test(rest) || (CLOCK.test(rest) && CLOCK.test(stated)) ? undefined : stated
  }

  function readAround(element: Element): string | undefined {
    const parent = parentElement(element)
    if (parent?.name !== 'time' && parent?.name !== 'data') return undefined
    return visibleText(parent) === visibleText(element) ? readValidAttribute(parent) : undefined
  }

  return (part, shown) => {
    const element = !Array.isArray(part) && isTag(part) ? part : undefined
    const stated =
      readValidAttribute(element) ??
      (holdsOnlyText(part) ? undefined : readInside(part, shown)) ??
      (element && readAround(element))
    if (stated !== undefined) return new MachineValue(stated, shown)
    // A value that is not in the standard's notation is text like any other, where there is no other.
    return shown || (element && readMachineAttribute(element, type)?.trim()) || ''
  }
}
