import { Document, Element, isComment, isTag, type ParentNode } from 'domhandler'
import { parse, type Token } from 'parse5'
import { adapter } from 'parse5-htmlparser2-tree-adapter'
import { asciiLowerCase } from '../outline/attributes.ts'
import { checkDepth, maxElementsIn, unreadable } from './limits.ts'

function attribsOf(attributes: Token.Attribute[]): Record<string, string> {
  const attribs: Record<string, string> = Object.create(null)
  for (const { prefix, name, value } of attributes) {
    attribs[prefix ? `${prefix}:${name}` : asciiLowerCase(name)] = value
  }
  return attribs
}

/**
 * The HTML5 tree by parse5. Names are in lower case, in SVG too, as selectors are. What a `<template>`
 * holds is no part of the page, as in a browser. The doctype, and comments outside the head and the body,
 * are dropped.
 */
export function parseHtml(text: string): Document {
  const inert = new Document([])
  let depth = 0
  let allowance = maxElementsIn(text)
  const treeAdapter: typeof adapter = {
    ...adapter,
    createElement(name, namespace, attributes): Element {
      if (--allowance < 0) throw unreadable('The page reopens its unclosed formatting tags without end')
      const element = new Element(asciiLowerCase(name), attribsOf(attributes), [])
      element.namespace = namespace
      return element
    },
    adoptAttributes(element, attributes): void {
      for (const { name, value } of attributes) element.attribs[name] ??= value
    },
    appendChild(parent, node): void {
      if (!isComment(node) || (isTag(parent) && parent.name !== 'html')) adapter.appendChild(parent, node)
    },
    setDocumentType(): void {},
    setTemplateContent(): void {},
    getTemplateContent: (): ParentNode & Document => inert,
    onItemPush: (): void => checkDepth(++depth),
    onItemPop(): void {
      depth--
    },
  }
  return parse(text, { treeAdapter })
}
