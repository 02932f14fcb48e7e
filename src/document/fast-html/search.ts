import type { SelectorPrefilter, Visitor } from '../prefilter.ts'
import type { FlatDom } from './flat-dom.ts'
import { DOCUMENT, NODE_SIZE } from './flat-tree.ts'

/** A prefilter with its names turned into one page's tag numbers. */
interface ResolvedPrefilter {
  /** Undefined for any. */
  tags: number[] | undefined
  /** A bit for each tag, modulo 32. */
  tagBits: number
  bloomBits: number
  word: string | undefined
}

function resolvePrefilter(
  dom: FlatDom,
  { names, bloomBits: words = 0, word }: SelectorPrefilter,
): ResolvedPrefilter {
  const tags = names?.map((name) => dom.tags.getTag(name))
  return { tags, tagBits: tags?.reduce((bits, tag) => bits | (1 << tag), 0) ?? -1, bloomBits: words, word }
}

/** The prefilters that lead from a scope down to the wanted elements, innermost first. */
function resolveChain(dom: FlatDom, scope: number, prefilter: SelectorPrefilter): ResolvedPrefilter[] {
  const { tree } = dom
  const chain = [resolvePrefilter(dom, prefilter)]
  for (let outer = prefilter.ancestor; outer; outer = outer.ancestor) {
    const resolved = resolvePrefilter(dom, outer)
    const { tags, bloomBits: words } = resolved
    // An ancestor that the scope may already be in narrows nothing.
    let above = scope
    while (
      above !== DOCUMENT &&
      !((tree.extra(above) & words) === words && (tags?.includes(tree.tag(above)) ?? true))
    ) {
      above = tree.parent(above)
    }
    if (above !== DOCUMENT) break
    chain.push(resolved)
  }
  return chain
}

function searchChain(
  dom: FlatDom,
  scope: number,
  chain: ResolvedPrefilter[],
  step: number,
  visit: Visitor<number>,
): boolean {
  const { tree } = dom
  const { tags, tagBits, bloomBits: words, word } = chain[step] as ResolvedPrefilter
  let end = 0
  for (let node = scope + NODE_SIZE; ; ) {
    if (node >= end) end = dom.scanScope(scope, node, word)
    if (node >= end) return false
    node = tree.seek(node, end, tagBits, words)
    if (node >= end) continue
    if (tags && !tags.includes(tree.tag(node))) node += NODE_SIZE
    else if (step === 0 ? visit(node) : searchChain(dom, node, chain, step - 1, visit)) return true
    else node = step === 0 ? node + NODE_SIZE : tree.after(node)
  }
}

/** Visits, in document order, the elements below `scope` that pass a prefilter. */
export function searchFlatDom(
  dom: FlatDom,
  scope: number,
  prefilter: SelectorPrefilter,
  visit: Visitor<number>,
): boolean {
  const chain = resolveChain(dom, scope, prefilter)
  return searchChain(dom, scope, chain, chain.length - 1, visit)
}
