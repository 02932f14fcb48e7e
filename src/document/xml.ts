import { type ChildNode, type Document, DomHandler, type Element, isTag } from 'domhandler'
import { Parser } from 'htmlparser2'
import { expandEntities } from './entities.ts'
import { checkDepth, pageError } from './limits.ts'

const XML_NAMESPACE = 'xml'
/** An object that inherits from this has no `constructor` either, and is a third the size of one with no prototype. */
const NO_ATTRIBUTES = Object.freeze(Object.create(null))

const findLastElement = (nodes: ChildNode[]): Element | undefined => nodes.findLast(isTag)

/** Builds the tree that the tags spell out, with none of HTML5's corrections. */
class LiteralHandler extends DomHandler {
  readonly #namespace: string | undefined
  readonly #leftOpen = new Set<Element>()

  constructor(xml: boolean) {
    super(null, { xmlMode: xml })
    this.#namespace = xml ? XML_NAMESPACE : undefined
  }

  override onopentag(name: string, attribs: Record<string, string>): void {
    checkDepth(this.tagStack.length)
    super.onopentag(name, Object.assign(Object.create(NO_ATTRIBUTES), attribs))
    ;(this.tagStack.at(-1) as Element).namespace = this.#namespace
  }

  // A CDATA section is text like any other.
  override oncdatastart(): void {}
  override oncdataend(): void {}

  override onclosetag(_name?: string, isImplied?: boolean): void {
    const element = this.tagStack.at(-1) as Element
    // The parser also calls the end of `<a/>` implied.
    if (isImplied && element.children.length > 0) this.#leftOpen.add(element)
    super.onclosetag()
  }

  /** A row that lacks its end tag where the one before has it, and that nothing follows: a program wrote the footer after failing. */
  findCutRow(): Element | undefined {
    for (
      let element = findLastElement(this.root.children);
      element;
      element = findLastElement(element.children)
    ) {
      const { name, parent } = element
      const before = parent?.children.findLast(
        (node) => node !== element && isTag(node) && node.name === name,
      )
      if (before)
        return this.#leftOpen.has(element) && !this.#leftOpen.has(before as Element) ? element : undefined
    }
    return undefined
  }

  get openRoot(): Element | undefined {
    return this.tagStack[1] as Element | undefined
  }
}

/** Lenient, as real feeds need, but a response that is cut short must not pass for one with fewer records. */
export function parseXml(text: string): Document {
  const handler = new LiteralHandler(true)
  const parser = new Parser(handler, { xmlMode: true })
  parser.write(expandEntities(text))
  if (handler.openRoot) throw pageError(`The XML ends before </${handler.openRoot.name}>`)
  parser.end()
  const cut = handler.findCutRow()
  if (cut) throw pageError(`The XML's last <${cut.name}> ends before </${cut.name}>`)
  return handler.root
}

/** A piece of a page's source, which may begin or end anywhere, even inside a table. */
export function parseFragment(text: string, xml: boolean): Document {
  const handler = new LiteralHandler(xml)
  new Parser(handler, { xmlMode: xml }).end(text)
  return handler.root
}

export function isXml(element: Element): boolean {
  return element.namespace === XML_NAMESPACE
}
