import type { Element, ParentNode } from 'domhandler'
import { getClasses, getStableId } from '../selectors/stable-names.ts'
import { descendantElements } from './elements.ts'

/** Classes and ids that one element of a page has and some other page lacks, such as the name of its section. */
function pageSpecificNames(pages: ParentNode[]): Set<string> {
  const counts = pages.map((page) => {
    const count = new Map<string, number>()
    for (const element of descendantElements(page)) {
      for (const name of [...getClasses(element), element.attribs.id ?? '']) {
        const stem = name.replace(/\d+/g, '')
        count.set(stem, (count.get(stem) ?? 0) + 1)
      }
    }
    return count
  })
  const isOwn = (name: string): boolean =>
    counts.some((count) => !count.has(name)) && counts.every((count) => (count.get(name) ?? 0) <= 1)
  return new Set(counts.flatMap((count) => [...count.keys()].filter(isOwn)))
}

/** Numbers the paths of elements, so that those in the same place of any of the pages get the same number. */
export function createPathIds(
  pages: ParentNode[],
): (element: Element, signature: string, parentPath: number) => number {
  const numbers = new Map<string, number>()
  const ignored = pages.length > 1 ? pageSpecificNames(pages) : new Set<string>()
  const nameIn = (names: string[]): string => names.find((name) => !ignored.has(name)) ?? ''
  return (element, signature, parentPath) => {
    const { name, attribs } = element
    let key = `${parentPath} ${name}`
    // The classes of <html> and <body> describe the page, and differ between pages of one layout.
    if (name !== 'html' && name !== 'body') {
      if (signature) key += `.${nameIn(signature.split(' '))}`.replace(/^\.$/, '')
      if (attribs.id) key += nameIn([getStableId(element)?.replace(/\d+/g, '') ?? '']).replace(/^./, '#$&')
    }
    // Old pages tell their tables apart by attributes, having no classes.
    if (name === 'table') key += ` ${attribs.width} ${attribs.cellpadding} ${attribs.cellspacing}`
    if (!numbers.has(key)) numbers.set(key, numbers.size)
    return numbers.get(key) as number
  }
}
