// The Site Style Tree (Yi, Liu and Li, 2003): the pages' trees merged into one, in which a node matters as
// much as its layout and its content vary from page to page.
import { groupBy, sumBy } from './collections.ts'
import { isFrame, isFurniture } from './tree/furniture.ts'
import type { Outline, Part } from './tree/outline.ts'

export interface Noise {
  /** From 0, for what every page shows alike, to 1. All is 1 where there is a single page. */
  importanceOf(part: Part): number
  /** How likely a part is to be data, by its importance and the markup around it. */
  weightOf(part: Part): number
  /** Whether a part lies outside the menus, footers and adverts that the markup names. */
  isInBody(part: Part): boolean
  /** How much text the pages have, the template's counting for little. */
  letters: number
}

/** The more styles a node has, the more they count against its content. */
const ATTENUATION = 0.9
const LEAST_WEIGHT = 0.15
const FURNITURE_WEIGHT = 0.35
const HIDDEN_WEIGHT = 0.3

/** From 0, when one outcome has all the counts, to 1, when `outcomes` share them evenly. */
function entropy(counts: number[], outcomes: number): number {
  const total = sumBy(counts, (count) => count)
  return outcomes < 2
    ? 0
    : -sumBy(counts, (count) => (count / total) * Math.log(count / total)) / Math.log(outcomes)
}

/** A text is as important as it is particular to one page. */
function weighTexts({ parts, roots }: Outline, importance: Map<Part, number>): void {
  const runs = [...parts.values()].flatMap(({ children }) => children.filter(({ element }) => !element))
  for (const same of groupBy(runs, ({ parent, text }) => `${parent?.path} ${text}`).values()) {
    const counts = [...groupBy(same, ({ page }) => page).values()].map(({ length }) => length)
    const value = Math.max(0, 1 - entropy(counts, roots.length))
    for (const run of same) importance.set(run, value)
  }
}

/** The children that stand for one another across the pages: those with one path, in their order. */
function mergedChildren(node: Part[]): Part[][] {
  const merged = new Map<string, Part[]>()
  for (const { children } of node) {
    for (const [path, siblings] of groupBy(children, (child) => child.path)) {
      for (const [place, child] of path < 0 ? [] : siblings.entries()) {
        const key = `${path} ${place}`
        merged.set(key, [...(merged.get(key) ?? []), child])
      }
    }
  }
  return [...merged.values()]
}

/** A node of the merged tree is its parts, one from each page that has it. Its styles are their layouts. */
function weighNode(node: Part[], importance: Map<Part, number>): void {
  for (const child of mergedChildren(node)) weighNode(child, importance)
  const styles = [...groupBy(node, ({ children }) => children.map(({ path }) => path).join()).values()]
  const ofStyle = entropy(
    styles.map(({ length }) => length),
    node.length,
  )
  const contentShare = ATTENUATION ** (styles.length - 1)
  for (const part of node) {
    const shown = part.children.filter(({ hidden }) => hidden === part.hidden)
    const ofContent =
      sumBy(shown, (child) => child.letters * (importance.get(child) ?? 0)) / Math.max(1, part.letters)
    importance.set(part, (1 - contentShare) * ofStyle + contentShare * ofContent)
  }
}

export function noiseOf(outline: Outline): Noise {
  const importance = new Map<Part, number>()
  if (outline.roots.length > 1) {
    weighTexts(outline, importance)
    weighNode(outline.roots, importance)
  }
  const importanceOf = (part: Part): number => importance.get(part) ?? 1

  const inFurniture = new Map<Part | undefined, boolean>([[undefined, false]])
  function liesInFurniture(part: Part): boolean {
    const known = inFurniture.get(part)
    if (known !== undefined) return known
    const isNamedSo = part.element !== undefined && !isFrame(part) && isFurniture(part.element)
    const answer = isNamedSo || liesInFurniture(part.parent as Part)
    inFurniture.set(part, answer)
    return answer
  }
  const noveltyOf = (part: Part): number => LEAST_WEIGHT + (1 - LEAST_WEIGHT) * importanceOf(part)

  return {
    importanceOf,
    isInBody: (part) => !liesInFurniture(part),
    weightOf: (part) =>
      noveltyOf(part) * (liesInFurniture(part) ? FURNITURE_WEIGHT : 1) * (part.hidden ? HIDDEN_WEIGHT : 1),
    letters: Math.max(
      1,
      sumBy(outline.roots, (root) => root.letters * noveltyOf(root)),
    ),
  }
}
