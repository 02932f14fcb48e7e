// Page-template removal (Lerman, Knoblock and Minton, 2001): runs of three or more tokens that all pages
// share are the site's template, and what lies between them is data.
import type { TreeNode } from '../../dom/simplified-tree.ts'

/** A text of a page. */
export interface MarkedText {
  run: TreeNode
  /** How many of its words, from the first, belong to the template. */
  fixedWords: number
  words: string[]
}

const MIN_RUN_TOKENS = 3

interface PageTokens {
  codes: number[]
  /** Each text, and where its words begin among the codes. */
  texts: { run: TreeNode; words: string[]; start: number }[]
}

/** Tags and words in reading order. A tag stands for its whole path, so `<b>` in a menu is not `<b>` in the data. */
function tokenize(root: TreeNode, vocabulary: Map<string, number>): PageTokens {
  const tokens: PageTokens = { codes: [], texts: [] }
  function visit(node: TreeNode): void {
    if (node.hidden || node.chars === 0) return
    if (node.text === '') {
      tokens.codes.push(-2 * node.path - 4)
      node.children.forEach(visit)
      tokens.codes.push(-2 * node.path - 5)
      return
    }
    // A label and its value may have no space between them.
    const words = node.text.split(/\s|(?<=：)/)
    tokens.texts.push({ run: node, words, start: tokens.codes.length })
    for (const word of words) {
      if (!vocabulary.has(word)) vocabulary.set(word, vocabulary.size)
      tokens.codes.push(vocabulary.get(word) as number)
    }
  }
  visit(root)
  return tokens
}

function runAt({ codes }: PageTokens, start: number): string {
  return `${codes[start]} ${codes[start + 1]} ${codes[start + 2]}`
}

/** The texts of each page, marked by how far the template reaches into them. */
export function markTemplateText(roots: TreeNode[]): MarkedText[][] {
  const vocabulary = new Map<string, number>()
  const pages = roots.map((root) => tokenize(root, vocabulary))
  const runs =
    pages.length > 1 ? pages.map((page) => new Set(page.codes.map((_, start) => runAt(page, start)))) : []
  const isShared = (run: string): boolean => runs.length > 0 && runs.every((onPage) => onPage.has(run))

  return pages.map((page) =>
    page.texts.map(({ run, words, start }) => {
      const isCovered = (at: number): boolean =>
        Array.from({ length: MIN_RUN_TOKENS }).some(
          (_, back) => at >= back && isShared(runAt(page, at - back)),
        )
      const firstFree = words.findIndex((_, index) => !isCovered(start + index))
      return { run, words, fixedWords: firstFree < 0 ? words.length : firstFree }
    }),
  )
}
