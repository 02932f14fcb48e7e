import { isBlock } from '../../document/display.ts'
import { groupBy, maxBy, sumBy } from '../collections.ts'
import type { SitePages } from '../finding.ts'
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
/** A page has a layout if that holds at least this part of its best text. */
const LEAST_FIT = 0.1
const ASIDE_ODDS = 0.08

export const isInline = ({ element }: Part): boolean => !element || element.name === 'br' || !isBlock(element)

function paragraphsOf({ outline, noise }: SitePages): Paragraph[] {
  const paragraphs: Paragraph[] = []
  function visit(part: Part, odds: number): void {
    if (part.hidden || part.letters < SHORTEST_PARAGRAPH) return
    const own = part.children.filter(
      (child) => !child.hidden && isInline(child) && child.children.every(isInline),
    )
    const prose = sumBy(own, (child) => (child.letters - child.linkLetters) * noise.importanceOf(child))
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

/** Teasers and comments have a holder each, while an article's paragraphs share one or a few. */
function massOf(paragraphs: Paragraph[]): number {
  const holders = groupBy(paragraphs, holderOf).values()
  return sumBy(holders, (held) => sumBy(held, ({ prose, odds }) => prose * odds) ** 1.5) ** (2 / 3)
}

const pagesOf = (paragraphs: Paragraph[]): Paragraph[][] => [
  ...groupBy(paragraphs, ({ part }) => part.page).values(),
]

/** The paragraphs of the one kind of holder that has the most prose on all pages. */
function bestKindOf(paragraphs: Paragraph[]): Paragraph[] {
  const kinds = groupBy(paragraphs, (paragraph) => holderOf(paragraph).path)
  return maxBy(kinds.values(), (kind) => sumBy(pagesOf(kind), (onPage) => Math.sqrt(massOf(onPage)))) ?? []
}

/** The paragraphs of the main text, for each layout that the pages have. */
export function mainParagraphs(site: SitePages): Paragraph[][] {
  const layouts: Paragraph[][] = []
  for (let left = paragraphsOf(site); left.length > 0; ) {
    const remaining = left
    const onPageOf = (some: Paragraph[]): Paragraph[] =>
      remaining.filter(({ part }) => part.page === some[0]?.part.page)
    const kind = pagesOf(bestKindOf(left))
    const fitting = kind.filter(
      (onPage) => massOf(onPage) >= massOf(bestKindOf(onPageOf(onPage))) * LEAST_FIT,
    )
    const layout = (fitting.length > 0 ? fitting : kind).flat()
    layouts.push(layout)
    const done = new Set(layout.map(({ part }) => part.page))
    left = left.filter(({ part }) => !done.has(part.page))
  }
  return layouts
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
