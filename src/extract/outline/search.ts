import type { Clue, Visit } from '../clue.ts'
import { DOCUMENT, NODE_SIZE } from './flat-tree.ts'
import type { Outline } from './outline.ts'

/** A clue in the numbers of one page. */
interface Sought {
  /** Undefined for any. */
  tags: number[] | undefined
  /** A bit for each tag, modulo 32. */
  tagBits: number
  words: number
  word: string | undefined
}

function soughtOf(outline: Outline, { names, words = 0, word }: Clue): Sought {
  const tags = names?.map((name) => outline.tags.tagOf(name))
  return { tags, tagBits: tags?.reduce((bits, tag) => bits | (1 << tag), 0) ?? -1, words, word }
}

/** The clues that lead from a scope down to the wanted elements, innermost first. */
function trailOf(outline: Outline, scope: number, clue: Clue): Sought[] {
  const { tree } = outline
  const trail = [soughtOf(outline, clue)]
  for (let outer = clue.inside; outer; outer = outer.inside) {
    const sought = soughtOf(outline, outer)
    const { tags, words } = sought
    // An ancestor that the scope may already be in narrows nothing.
    let above = scope
    while (
      above !== DOCUMENT &&
      !((tree.extra(above) & words) === words && (tags?.includes(tree.tag(above)) ?? true))
    ) {
      above = tree.parent(above)
    }
    if (above !== DOCUMENT) break
    trail.push(sought)
  }
  return trail
}

function follow(
  outline: Outline,
  scope: number,
  trail: Sought[],
  step: number,
  visit: Visit<number>,
): boolean {
  const { tree } = outline
  const { tags, tagBits, words, word } = trail[step] as Sought
  let end = 0
  for (let node = scope + NODE_SIZE; ; ) {
    if (node >= end) end = outline.endOf(scope, node, word)
    if (node >= end) return false
    node = tree.seek(node, end, tagBits, words)
    if (node >= end) continue
    if (tags && !tags.includes(tree.tag(node))) node += NODE_SIZE
    else if (step === 0 ? visit(node) : follow(outline, node, trail, step - 1, visit)) return true
    else node = step === 0 ? node + NODE_SIZE : tree.after(node)
  }
}

/** Visits, in document order, the elements below `scope` that may fit a clue. */
export function searchOutline(outline: Outline, scope: number, clue: Clue, visit: Visit<number>): boolean {
  const trail = trailOf(outline, scope, clue)
  return follow(outline, scope, trail, trail.length - 1, visit)
}
