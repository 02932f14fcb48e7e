import { SaxesParser } from 'saxes'
import { TOO_DEEP, templateLimits } from '../limits.ts'
import { syntaxErrorAt } from '../syntax/parsed.ts'

export interface XmlElement {
  name: string
  /** Attributes come first among them, since the format lets either stand for the other. */
  children: XmlElement[]
  text: string
  offset: number
}

export function parseElements(text: string): XmlElement {
  const start = text.length - text.trimStart().length
  const parser = new SaxesParser({ position: false, xmlns: false })
  const document: XmlElement = { name: '', children: [], text: '', offset: 0 }
  const open = [document]
  let count = 0
  const current = (): XmlElement => open.at(-1) as XmlElement
  const here = (): number => start + parser.position
  const addText = (content: string): void => {
    current().text += content
  }

  parser.on('error', ({ message }) => {
    const hint = open.some(({ name }) => /^exp$/i.test(name)) || /entity/.test(message)
    const advice = hint ? ' Write < as &lt; and & as &amp;, or wrap the text in <![CDATA[ ]]>.' : ''
    // An unescaped & is only noticed at the next semicolon or at the end.
    const ampersand = text.slice(current().offset, here()).search(/&(?!#?\w+;)/)
    if (ampersand >= 0)
      throw syntaxErrorAt(text, current().offset + ampersand, 'not valid XML: write & as &amp;')
    throw syntaxErrorAt(text, here(), `not valid XML: ${message}${advice}`)
  })
  parser.on('doctype', (doctype) => {
    if (doctype.includes('<!ENTITY')) throw syntaxErrorAt(text, here(), 'entity declarations are not allowed')
  })
  parser.on('opentag', ({ name, attributes }) => {
    const offset = text.lastIndexOf('<', here() - 1)
    const children = Object.entries(attributes)
      .filter(([name]) => !/^(?:xmlns|xml:|xsi:)/.test(name))
      .map(([name, text]) => ({ name, children: [], text, offset }))
    if (++count > templateLimits.xmlElements)
      throw syntaxErrorAt(text, offset, `has more than ${templateLimits.xmlElements} elements`)
    const element = { name, children, text: '', offset }
    current().children.push(element)
    if (open.push(element) > templateLimits.depth) throw syntaxErrorAt(text, offset, TOO_DEEP)
  })
  parser.on('closetag', () => open.pop())
  parser.on('text', addText)
  parser.on('cdata', addText)
  parser.write(text.slice(start)).close()
  return document.children[0] as XmlElement
}

export function isNamed(element: XmlElement, ...names: string[]): boolean {
  return names.includes(element.name.toLowerCase())
}

export function childrenNamed(parent: XmlElement, ...names: string[]): XmlElement[] {
  return parent.children.filter((child) => isNamed(child, ...names))
}

export function childrenOtherThan(parent: XmlElement, ...names: string[]): XmlElement[] {
  return parent.children.filter((child) => !isNamed(child, ...names))
}
