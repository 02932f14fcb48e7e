import { load } from 'cheerio'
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
import { adapter } from 'parse5-htmlparser2-tree-adapter'
import { checkDepth, getMaxElements, pageError } from '../limits.ts'
import { asciiLowerCase } from '../strings.ts'
import { attachShadowRoots, declaresShadowRoot } from './shadow-roots.ts'

/** The adapter's own `insertBefore` looks for the table from the first child, though it is nearly always the last. */
function insertBefore(parent: ParentNode, node: ChildNode, table: ChildNode): void {
  parent.children.splice(parent.children.lastIndexOf(table), 0, node)
  Object.assign(node, { parent, prev: table.prev, next: table })
  if (table.prev) table.prev.next = node
  table.prev = node
}

function toAttribs(attributes: Parameters<typeof adapter.createElement>[2]): Record<string, string> {
  const attribs: Record<string, string> = Object.create(null)
  for (const { prefix, name, value } of attributes) {
    attribs[prefix ? `${prefix}:${name}` : asciiLowerCase(name)] = value
  }
  return attribs
}

/**
 * The HTML5 tree by cheerio. Names are in lower case, in SVG too, as selectors are. What a `<template>`
 * holds is no part of the page, as in a browser, unless it declares a shadow root. The doctype, and comments
 * outside the head and the body, are dropped.
 */
export function parseWithCheerio(text: string): Document {
  const inert = new Document([])
  const shadowRoots = new Map<Element, Document>()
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
    setTemplateContent(template, content): void {
      if (declaresShadowRoot(template)) shadowRoots.set(template, content as Document)
    },
    getTemplateContent: (template): Document => shadowRoots.get(template) ?? inert,
    onItemPush: (): void => checkDepth(++depth),
    onItemPop(): void {
      depth--
    },
  }
  const root = load(text, { treeAdapter }).root()[0] as Document
  // `load` makes a class that holds its root until a full garbage collection, so the tree gets another root.
  const document = new Document(root.children.splice(0))
  for (const child of document.children) child.parent = document
  attachShadowRoots(shadowRoots)
  return document
}

let lastDoctype = { text: '', isQuirks: true }

/** The pages of a site share their doctype, so the last result is kept. */
export function isQuirksDoctype(text: string): boolean {
  if (text !== lastDoctype.text)
    lastDoctype = { text, isQuirks: load(text).root()[0]?.['x-mode'] === 'quirks' }
  return lastDoctype.isQuirks
}
