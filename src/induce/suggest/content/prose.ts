import { maxBy, sumBy } from 'es-toolkit'
import { isBlock } from '../../../document/display.ts'
import { groupBy } from '../../arrays.ts'
import { isAside, isPageWrapper } from '../../dom/boilerplate.ts'
import { lineage, type TreeNode } from '../../dom/simplified-tree.ts'
import { CONTENT, PARAGRAPH } from '../../weights.ts'
import type { SitePages } from '../finding.ts'

/** A block with text of its own. */
export interface Paragraph {
  node: TreeNode
  /** Its characters outside links, counted by how particular they are to the page. */
  prose: number
  /** Low inside what the markup calls comments, a sidebar or the like. */
  weight: number
}

export const isInline = ({ element }: TreeNode): boolean =>
  !element || element.name === 'br' || !isBlock(element)

function findParagraphs({ tree, noise }: SitePages): Paragraph[] {
  const paragraphs: Paragraph[] = []
  function visit(node: TreeNode, weight: number): void {
    if (node.hidden || node.chars < PARAGRAPH.minChars) return
    const own = node.children.filter(
      (child) => !child.hidden && isInline(child) && child.children.every(isInline),
    )
    const prose = sumBy(own, (child) => (child.chars - child.linkChars) * noise.importanceOf(child))
    if (prose >= PARAGRAPH.minChars) paragraphs.push({ node, prose, weight })
    const isOwn = new Set(own)
    for (const child of node.children) {
      if (child.element && !isOwn.has(child))
        visit(
          child,
          child.chars >= PARAGRAPH.minChars && isAside(child.element) && !isPageWrapper(child)
            ? weight * PARAGRAPH.aside
            : weight,
        )
    }
  }
  for (const root of tree.roots) visit(root, 1)
  return paragraphs
}

function findContainer({ node, prose }: Paragraph): TreeNode {
  const hasBreaks = node.children.filter(({ shape }) => shape.tag === 'br').length > PARAGRAPH.maxBreaks
  return (node.shape.tag !== 'p' && (prose > PARAGRAPH.maxChars || hasBreaks)) || !node.parent
    ? node
    : node.parent
}

/** Teasers and comments have a holder each, while an article's paragraphs share one or a few. */
function proseScore(paragraphs: Paragraph[]): number {
  const holders = [...groupBy(paragraphs, findContainer).values()]
  return (
    sumBy(holders, (held) => sumBy(held, ({ prose, weight }) => prose * weight) ** PARAGRAPH.norm) **
    (1 / PARAGRAPH.norm)
  )
}

const splitByPage = (paragraphs: Paragraph[]): Paragraph[][] => [
  ...groupBy(paragraphs, ({ node }) => node.page).values(),
]

/** The paragraphs of the one kind of holder that has the most prose on all pages. */
function bestParagraphs(paragraphs: Paragraph[]): Paragraph[] {
  const kinds = groupBy(paragraphs, (paragraph) => findContainer(paragraph).path)
  return (
    maxBy([...kinds.values()], (kind) =>
      sumBy(splitByPage(kind), (onPage) => Math.sqrt(proseScore(onPage))),
    ) ?? []
  )
}

/** The paragraphs of the main text, for each layout that the pages have. */
export function mainParagraphs(site: SitePages): Paragraph[][] {
  const layouts: Paragraph[][] = []
  for (let left = findParagraphs(site); left.length > 0; ) {
    const remaining = left
    const keepOnPage = (some: Paragraph[]): Paragraph[] =>
      remaining.filter(({ node }) => node.page === some[0]?.node.page)
    const kind = splitByPage(bestParagraphs(left))
    const fitting = kind.filter(
      (onPage) => proseScore(onPage) >= proseScore(bestParagraphs(keepOnPage(onPage))) * CONTENT.minLayoutFit,
    )
    const layout = (fitting.length > 0 ? fitting : kind).flat()
    layouts.push(layout)
    const done = new Set(layout.map(({ node }) => node.page))
    left = left.filter(({ node }) => !done.has(node.page))
  }
  return layouts
}

/** On each page that has some of the paragraphs, the smallest element round them; all at one depth. */
export function findContainers(paragraphs: Paragraph[]): TreeNode[] {
  const pages = [...groupBy(paragraphs.map(findContainer), ({ page }) => page).values()]
  const lines = pages.map((holders) => {
    const last = lineage(holders.at(-1) as TreeNode)
    return lineage(holders[0] as TreeNode).filter((node, depth) => node === last[depth])
  })
  const depth = Math.min(...lines.map(({ length }) => length))
  return lines.map((line) => line[depth - 1] as TreeNode)
}
