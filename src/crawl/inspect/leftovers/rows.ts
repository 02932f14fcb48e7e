import { type AnyNode, type Element, isTag, isText, type ParentNode } from 'domhandler'
import { isInvisible } from '../../../document/display.ts'
import { parentElement, searchElements, siblingElement } from '../../../document/nodes.ts'
import { cleanText, visibleText, visibleTextNodes } from '../../../document/text.ts'
import { isStruckOut, namesFormerPrice } from '../../../extract/former-price.ts'

/** The part of a page around a record's name, found without the template's selectors. */
export interface VisibleRow {
  text: string
  /** Its text without former prices. */
  readUnstruck(): string
  /** Class names and the heading above, which may say that the row is sold out. */
  labels: string
  /** Equal for rows that stand in the same kind of place. */
  place: string
  /** The ids and classes of what is around it. */
  section: string
}

/** Gives the rows that hold a name. */
export type FindRows = (name: string) => VisibleRow[]

const MAX_ROW_HEIGHT = 6
const MAX_ROWS_WITH_ONE_NAME = 20
/** Names that are only a part of a text have to be searched for, so only this many are. */
const MAX_SEARCHES = 300
const WORD_CHARACTER = /[\p{L}\p{N}]/u

/** "Inn 1" is not in "Inn 12". */
export function includesWords(text: string, words: string): boolean {
  for (let at = text.indexOf(words); at >= 0; at = text.indexOf(words, at + 1)) {
    if (!WORD_CHARACTER.test((text[at - 1] ?? '') + (text[at + words.length] ?? ''))) return true
  }
  return false
}

export function readUnstruckText(root: ParentNode): string {
  const former = new Set<Element>()
  searchElements(root, {}, (element) => {
    if (isStruckOut(element) || namesFormerPrice(element.attribs.class ?? '')) former.add(element)
    return false
  })
  return visibleTextNodes(root, former).join('\n')
}

function indexTexts(nodes: AnyNode[], index = new Map<string, Element[]>()): Map<string, Element[]> {
  for (const node of nodes) {
    if (isTag(node) && !isInvisible(node)) indexTexts(node.children, index)
    const [text, parent] = isText(node)
      ? [cleanText(node.data), parentElement(node)]
      : isTag(node)
        ? [cleanText(node.attribs.alt ?? ''), node]
        : []
    if (!text || !parent) continue
    const elements = index.get(text)
    if (!elements) index.set(text, [parent])
    else if (elements.length < MAX_ROWS_WITH_ONE_NAME) elements.push(parent)
  }
  return index
}

function listAncestors(element: Element): Element[] {
  const line: Element[] = []
  for (let at: Element | undefined = element; at && at.name !== 'body'; at = parentElement(at)) line.push(at)
  return line.slice(0, MAX_ROW_HEIGHT)
}

function describeLabels(element: Element): string {
  const before = siblingElement(element, 'prev')
  const heading = before && /^h\d$/.test(before.name) ? visibleText(before) : ''
  return `${element.attribs.class ?? ''} ${element.attribs.id ?? ''} ${heading}`
}

/** A row is the largest element that holds one of `names` and no other. */
export function findRowsInTree(roots: AnyNode[], names: Set<string>): FindRows {
  const index = indexTexts(roots)
  const areWholeTexts = [...names].some((name) => index.has(name))
  const holders = new Map<string, Element[]>()
  const owners = new Map<Element, string | undefined>()
  for (const name of names) {
    const maySearch = !areWholeTexts && holders.size < MAX_SEARCHES
    const elements = maySearch
      ? [...index].flatMap(([text, found]) => (includesWords(text, name) ? found : []))
      : (index.get(name) ?? [])
    holders.set(name, elements)
    for (const element of elements.flatMap(listAncestors))
      owners.set(element, !owners.has(element) || owners.get(element) === name ? name : undefined)
  }
  return (name) =>
    (holders.get(name) ?? []).map((holder) => {
      const line = listAncestors(holder)
      const row = line.findLast((element) => owners.get(element) === name) ?? holder
      return {
        text: [...visibleTextNodes(row), cleanText(holder.attribs.alt ?? '')].join('\n'),
        readUnstruck: () => readUnstruckText(row),
        labels: line
          .slice(0, line.indexOf(row) + 3)
          .map(describeLabels)
          .join(' '),
        section: listAncestors(row)
          .slice(1)
          .map(({ attribs }) => `${attribs.id}.${attribs.class}`)
          .join(),
        place: line.map((element) => element.name).join(),
      }
    })
}

/** A row is a line, or in JSON the members of one object. */
export function findRowsInSource(source: string, isJson: boolean): FindRows {
  let pieces: string[] | undefined
  let searches = 0
  return (name) => {
    if (++searches > MAX_SEARCHES) return []
    pieces ??= source.split(isJson ? /[{}]/ : '\n')
    return pieces
      .filter((piece) => includesWords(piece, name))
      .map((text) => ({ text, readUnstruck: () => text, labels: '', place: '', section: '' }))
  }
}

/** Whether a text has a number within `tolerance` of a value, whichever mark it takes for the decimal point. */
export function showsNumber(text: string, value: number, tolerance = 0): boolean {
  const size = Math.abs(value)
  return (text.match(/\d(?:[\d.,'’]|[ \u00a0\u202f](?=\d{3}\b))*/g) ?? []).some((numeral) => {
    const digits = numeral.replace(/[^\d.,]/g, '').replace(/[.,]$/, '')
    const readings = [digits.replaceAll(',', ''), digits.replaceAll('.', '').replace(',', '.')]
    return readings.some((reading) => Math.abs(Number(reading) - size) <= size * tolerance)
  })
}
