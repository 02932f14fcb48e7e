import { isBlock } from '../../extract/layout.ts'
import { groupBy, maxBy, sumOf } from '../collections.ts'
import type { Site } from '../finding.ts'
import { isAside, isFrame } from '../tree/furniture.ts'
import type { Part } from '../tree/outline.ts'

/** A block with text of its own. */
export interface Paragraph {
  part: Part
  /** Its characters outside links, counted by how particular they are to the page. */
  prose: number
  /** Low inside what the markup calls comments, a sidebar or the like. */
  odds: number
}

const SHORTEST_PARAGRAPH = 40
/** Longer than any paragraph: this is a text whose paragraphs are set apart by line breaks. */
const WHOLE_TEXT = 1200
const ASIDE_ODDS = 0.08

export const isInline = ({ element }: Part): boolean => !element || element.name === 'br' || !isBlock(element)

function paragraphsOf({ outline, noise }: Site): Paragraph[] {
  const paragraphs: Paragraph[] = []
  function visit(part: Part, odds: number): void {
    if (part.hidden || part.letters < SHORTEST_PARAGRAPH) return
    const own = part.children.filter(
      (child) => !child.hidden && isInline(child) && child.children.every(isInline),
    )
    const prose = sumOf(own, (child) => (child.letters - child.linkLetters) * noise.importanceOf(child))
    if (prose >= SHORTEST_PARAGRAPH) paragraphs.push({ part, prose, odds })
    const isOwn = new Set(own)
    for (const child of part.children) {
      if (child.element && !isOwn.has(child))
        visit(
          child,
          child.letters >= SHORTEST_PARAGRAPH && isAside(child.element) && !isFrame(child)
            ? odds * ASIDE_ODDS
            : odds,
        )
    }
  }
  for (const root of outline.roots) visit(root, 1)
  return paragraphs
}

function holderOf({ part, prose }: Paragraph): Part {
  const hasBreaks = part.children.filter(({ shape }) => shape.tag === 'br').length > 3
  return (part.shape.tag !== 'p' && (prose > WHOLE_TEXT || hasBreaks)) || !part.parent ? part : part.parent
}

/** The paragraphs of the main text: those of the one kind of holder that has the most prose on all pages. */
export function mainParagraphs(site: Site): Paragraph[] {
  const kinds = groupBy(paragraphsOf(site), (paragraph) => holderOf(paragraph).path)
  const measure = (paragraphs: Paragraph[]): number =>
    sumOf(groupBy(paragraphs, ({ part }) => part.page).values(), (onPage) => {
      // Teasers and comments have a holder each, while an article's paragraphs share one or a few.
      const holders = [...groupBy(onPage, holderOf).values()].map((held) =>
        sumOf(held, ({ prose, odds }) => prose * odds),
      )
      return sumOf(holders, (prose) => prose ** 1.5) ** (1 / 3)
    })
  return maxBy(kinds.values(), measure) ?? []
}

export function ancestryOf(part: Part): Part[] {
  const line: Part[] = []
  for (let above: Part | undefined = part; above; above = above.parent) line.push(above)
  return line.reverse()
}

/** On each page that has some of the paragraphs, the smallest element round them; all at one depth. */
export function containersOf(paragraphs: Paragraph[]): Part[] {
  const pages = [...groupBy(paragraphs.map(holderOf), ({ page }) => page).values()]
  const lines = pages.map((holders) => {
    const last = ancestryOf(holders.at(-1) as Part)
    return ancestryOf(holders[0] as Part).filter((part, depth) => part === last[depth])
  })
  const depth = Math.min(...lines.map(({ length }) => length))
  return lines.map((line) => line[depth - 1] as Part)
}
