import {
  type ChildNode,
  Document,
  Element,
  isComment,
  isTag,
  isText,
  type ParentNode,
  Text,
} from 'domhandler'
import { Parser, type Token, Tokenizer } from 'parse5'
import { adapter } from 'parse5-htmlparser2-tree-adapter'
import { asciiLowerCase } from './fast-html/attributes.ts'
import { checkDepth, getMaxElements, pageError } from './limits.ts'

/** parse5 compares each attribute of a tag with all before it. */
class LinearTokenizer extends Tokenizer {
  #names = new Set<string>()

  protected override _leaveAttrName(): void {
    const { attrs } = this.currentToken as Token.TagToken
    if (attrs.length === 0) this.#names = new Set()
    if (!this.#names.has(this.currentAttr.name)) attrs.push(this.currentAttr)
    this.#names.add(this.currentAttr.name)
  }
}

/** The adapter's own looks for the table from the first child, though it is nearly always the last. */
function insertBefore(parent: ParentNode, node: ChildNode, table: ChildNode): void {
  parent.children.splice(parent.children.lastIndexOf(table), 0, node)
  Object.assign(node, { parent, prev: table.prev, next: table })
  if (table.prev) table.prev.next = node
  table.prev = node
}

function toAttribs(attributes: Token.Attribute[]): Record<string, string> {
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
  let elementsLeft = getMaxElements(text)
  const treeAdapter: typeof adapter = {
    ...adapter,
    createElement(name, namespace, attributes): Element {
      if (--elementsLeft < 0) throw pageError('The page reopens its unclosed formatting tags without end')
      const element = new Element(asciiLowerCase(name), toAttribs(attributes), [])
      element.namespace = namespace
      return element
    },
    adoptAttributes(element, attributes): void {
      for (const { name, value } of attributes) element.attribs[name] ??= value
    },
    appendChild(parent, node): void {
      if (!isComment(node) || (isTag(parent) && parent.name !== 'html')) adapter.appendChild(parent, node)
    },
    insertBefore,
    insertTextBefore(parent, data, table): void {
      if (table.prev && isText(table.prev)) table.prev.data += data
      else insertBefore(parent, new Text(data), table)
    },
    setDocumentType(): void {},
    setTemplateContent(): void {},
    getTemplateContent: (): ParentNode & Document => inert,
    onItemPush: (): void => checkDepth(++depth),
    onItemPop(): void {
      depth--
    },
  }
  const parser = new Parser({ treeAdapter })
  parser.tokenizer = new LinearTokenizer(parser.options, parser)
  parser.tokenizer.write(text, true)
  return parser.document
}
