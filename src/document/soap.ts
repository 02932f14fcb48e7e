import { type Document, type Element, isTag, isText } from 'domhandler'
import { appendChild, findAll, removeElement } from 'domutils'
import { parseXml } from './xml.ts'

const ENVELOPE = /^(?:[\w.-]+:)?Envelope$/
/** An element from its start tag to its own end tag, perhaps after an XML declaration. */
const WHOLE_ELEMENT = /^\s*(?:<\?xml[^>]*>\s*)?<([\w:.-]+)[\s>].*<\/\1>\s*$/s

function unwrap(element: Element): void {
  if (!element.children.every(isText)) return
  const text = element.children.map(({ data }) => data).join('')
  if (!WHOLE_ELEMENT.test(text)) return
  for (const child of [...element.children]) removeElement(child)
  for (const child of parseXml(text).children.filter(isTag)) appendChild(element, child)
}

/** Many SOAP services return their result as a string that holds XML. This makes it a part of the tree. */
export function unwrapSoapResults(document: Document): Document {
  const root = document.children.find(isTag)
  if (
    root &&
    ENVELOPE.test(root.name) &&
    Object.values(root.attribs).some((uri) => /soap.envelope/.test(uri))
  )
    for (const element of findAll(() => true, root.children)) unwrap(element)
  return document
}
