import { hash } from 'node:crypto'
import { render } from 'dom-serializer'
import { type AnyNode, type Document, Element, isTag, isText, type ParentNode } from 'domhandler'
import { appendChild, findAll, replaceElement } from 'domutils'
import { parseDocument } from '../../src/document/document.ts'
import { cleanText } from '../../src/document/text.ts'

/** A number that depends only on the seed and a name, so that every page of a site is redesigned alike. */
type SeededHash = (name: string) => number

/** `constants` are the short texts that most of the site's pages have and that are nobody's value: its labels. */
export type Redesign = (document: Document, hashName: SeededHash, constants: Set<string>) => void

const WORDS = 'panel tile slot unit pane cell part entry chunk strip deck card line zone field plate'.split(
  ' ',
)
const LABEL_WORDS = 'Info Detail Note Fact About Listed Given Shown Stated Entry Item Record'.split(' ')

const elementsOf = (document: Document): Element[] => findAll(() => true, document.children)
const kindOf = ({ name, attribs }: Element): string =>
  `${name} ${attribs.class} ${attribs.id}`.replace(/\d+/g, '')
const pick = (items: string[], roll: number): string => items[roll % items.length] as string

function setChildren(parent: ParentNode, children: AnyNode[]): void {
  parent.children = []
  for (const child of children) {
    child.parent = child.prev = child.next = null
    appendChild(parent, child)
  }
}

/** Half of the names become other words, and half become hashes as build tools make them. */
const renameClasses: Redesign = (document, hashName) => {
  const renamed = (name: string): string => {
    const roll = hashName(name)
    return roll % 2
      ? `css-${roll.toString(36)}`
      : [1, 5, 9].map((shift) => pick(WORDS, roll >>> shift)).join('-')
  }
  for (const { attribs } of elementsOf(document)) {
    for (const name of ['class', 'id'])
      if (attribs[name]) attribs[name] = attribs[name].replace(/\S+/g, renamed)
  }
}

const addWrappers: Redesign = (document, hashName) => {
  for (const element of elementsOf(document)) {
    if (!/^(?:div|td|li|dd|section|ul|table|h\d|span|b)$/.test(element.name) || hashName(kindOf(element)) % 2)
      continue
    const wrapper = new Element(/^(?:span|b)$/.test(element.name) ? 'span' : 'div', {})
    if (/^(?:ul|table|h\d|span|b)$/.test(element.name)) {
      replaceElement(element, wrapper)
      element.parent = element.prev = element.next = null
      appendChild(wrapper, element)
    } else {
      setChildren(wrapper, element.children)
      setChildren(element, [wrapper])
    }
  }
}

/** Reverses containers of blocks. Rows are left in order, as a list's may belong together. */
const reorderBlocks: Redesign = (document, hashName) => {
  for (const element of elementsOf(document)) {
    const solid = element.children.filter((child) => isTag(child) || (isText(child) && /\S/.test(child.data)))
    const isBlocks = solid.every(
      (child) => isTag(child) && /^(?:div|li|dl|ul|table|p|section|script|form)$/.test(child.name),
    )
    const isLabelled =
      solid.length === 2 && cleanText(render(solid[0] as AnyNode).replace(/<[^>]*>/g, '')).length < 30
    if (isBlocks && !isLabelled && hashName(kindOf(element)) % 3)
      setChildren(element, element.children.toReversed())
  }
}

const tablesToDivs: Redesign = (document) => {
  const classes = {
    table: 'grid-box',
    tr: 'grid-line',
    td: 'grid-item',
    th: 'grid-item',
    tbody: '',
    thead: '',
    tfoot: '',
  }
  for (const element of elementsOf(document).filter(({ name }) => Object.hasOwn(classes, name))) {
    element.attribs = { class: `${classes[element.name]} ${element.attribs.class ?? ''}`.trim() }
    element.name = 'div'
  }
}

const rewordLabels: Redesign = (document, hashName, constants) => {
  for (const node of elementsOf(document).flatMap(({ name, children }) =>
    /^(?:script|style)$/.test(name) ? [] : children,
  )) {
    if (!isText(node) || !constants.has(cleanText(node.data))) continue
    node.data = node.data.replace(/\p{L}(?:.*\p{L})?/su, (words) =>
      [0, 4].map((shift) => pick(LABEL_WORDS, hashName(words) >>> shift)).join(' '),
    )
  }
}

export const redesigns: Record<string, Redesign[]> = {
  'classes renamed': [renameClasses],
  'wrappers added': [addWrappers],
  'blocks reordered': [reorderBlocks],
  'tables turned to divs': [tablesToDivs],
  'labels reworded': [rewordLabels],
  'all at once': [rewordLabels, reorderBlocks, addWrappers, tablesToDivs, renameClasses],
}

export function redesigned(html: string, steps: Redesign[], seed: string, constants: Set<string>): string {
  const document = parseDocument(html)
  const hashName: SeededHash = (name) => hash('sha256', `${seed} ${name}`, 'buffer').readUInt32BE()
  for (const step of steps) step(document, hashName, constants)
  return render(document, { encodeEntities: 'utf8' })
}
