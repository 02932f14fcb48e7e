// A page's body as flat lists of boxes and texts, so that "near" and "inside" are comparisons of positions.
import { type Element, isTag, isText, type ParentNode } from 'domhandler'
import { isBlock, isInvisible, isUnrendered } from '../../../document/display.ts'
import { cleanText } from '../../../document/text.ts'

const NAMING_ATTRIBUTE = /^(?:class$|id$|itemprop$|data-(?:test|qa|automation|cy$|e2e|price-type))/
const HIDING_CLASS =
  /(?:^|\s)(?:hidden|hide|d-none|is-hidden|u-hidden|ng-hide|[a-z]+-hidden(?<!(?:visually|overflow|[xy]|mobile|sm|xs)-hidden))(?:\s|$)/
const SHOWN_ON_WIDE_SCREENS = /\b(?:d-)?(?:sm|md|lg|xl)[:-](?:block|flex|inline|grid|table)/
/** A class such as `has-old-price` says what a box holds, not what it is. */
const STATE_CLASS = /(?<![a-z])(?:has|with|without|no)[-_A-Z]\S*/g
const DIRECTION_MARKS = /[\u200e\u200f\u202a-\u202e]/g
const SKIPPED = new Set(['head', 'svg', 'select', 'textarea'])

/** An element, with the ranges of the boxes and the texts inside it. */
export class Box {
  readonly element: Element
  readonly tag: string
  readonly parent: Box | undefined
  readonly children: Box[] = []
  readonly index: number
  readonly textStart: number
  end = 0
  textEnd = 0
  #names: string | undefined

  constructor(element: Element, parent: Box | undefined, index: number, textStart: number) {
    this.element = element
    this.tag = element.name
    this.parent = parent
    this.index = index
    this.textStart = textStart
  }

  /** The words of its classes and ids, in lower case: `oldPrice__value` gives `old price value`. */
  get names(): string {
    const { attribs } = this.element
    this.#names ??= Object.keys(attribs)
      .filter((name) => NAMING_ATTRIBUTE.test(name))
      .map((name) => attribs[name])
      .join(' ')
      .replace(STATE_CLASS, '')
      .replace(/(?<=[a-z])(?=[A-Z])|[\s_-]+/g, ' ')
      .toLowerCase()
    return this.#names
  }

  get textCount(): number {
    return this.textEnd - this.textStart
  }

  get isHidden(): boolean {
    const { class: classes = '' } = this.element.attribs
    return isInvisible(this.element) || (HIDING_CLASS.test(classes) && !SHOWN_ON_WIDE_SCREENS.test(classes))
  }

  contains(other: Box): boolean {
    return other.index >= this.index && other.index < this.end
  }

  /** This box and those around it, as long as they hold no more than so many texts. */
  listWrappers(maxTexts: number): Box[] {
    const wrappers: Box[] = [this]
    for (let box = this.parent; box && box.textCount <= maxTexts; box = box.parent) wrappers.push(box)
    return wrappers
  }

  findCommonAncestor(other: Box): Box {
    return this.contains(other) || !this.parent ? this : this.parent.findCommonAncestor(other)
  }
}

/** A text node, or the caption of an `<input>` button. */
export interface PageText {
  text: string
  box: Box
  index: number
  /** Texts with no block boundary between them share this number. */
  line: number
}

export interface Layout {
  /** In document order. */
  boxes: Box[]
  texts: PageText[]
}

function readCaption({ name, attribs }: Element): string | undefined {
  if (name !== 'input') return undefined
  return /^(?:submit|button|image)$/i.test(attribs.type ?? '') ? (attribs.value ?? attribs.alt) : undefined
}

export function buildLayout(document: ParentNode): Layout {
  const boxes: Box[] = []
  const texts: PageText[] = []
  let line = 0
  const addText = (written: string | undefined, box: Box): void => {
    const text = written && cleanText(written.replace(DIRECTION_MARKS, ''))
    if (text) texts.push({ text, box, index: texts.length, line })
  }
  const visit = (element: Element, parent: Box | undefined): void => {
    if (SKIPPED.has(element.name) || isUnrendered(element)) return
    const box = new Box(element, parent, boxes.length, texts.length)
    const breaksLine = isBlock(element) || element.name === 'button'
    boxes.push(box)
    parent?.children.push(box)
    if (breaksLine) line++
    addText(readCaption(element), box)
    for (const child of element.children) {
      if (isText(child)) addText(child.data, box)
      else if (isTag(child)) visit(child, box)
    }
    if (breaksLine) line++
    box.end = boxes.length
    box.textEnd = texts.length
  }
  for (const root of document.children.filter(isTag)) visit(root, undefined)
  return { boxes, texts }
}

export function readBoxText({ texts }: Layout, box: Box): string {
  return texts
    .slice(box.textStart, box.textEnd)
    .map(({ text }) => text)
    .join(' ')
}
