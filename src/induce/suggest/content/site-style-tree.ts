// The Site Style Tree (Yi, Liu and Li, 2003): the pages' trees merged into one, in which a node matters as
// much as its layout and its content vary from page to page.

import { sumBy } from 'es-toolkit'
import { groupBy } from '../../arrays.ts'
import { isBoilerplate, isPageWrapper } from '../../dom/boilerplate.ts'
import type { SimplifiedTree, TreeNode } from '../../dom/simplified-tree.ts'
import { NOISE } from '../../weights.ts'

export interface NoiseModel {
  /** From 0, for what every page shows alike, to 1. All is 1 where there is a single page. */
  importanceOf(node: TreeNode): number
  /** How likely a node is to be data, by its importance and the markup around it. */
  weightOf(node: TreeNode): number
  /** Whether a node lies outside the menus, footers and adverts that the markup names. */
  isInBody(node: TreeNode): boolean
  /** How much text the pages have, the template's counting for little. */
  chars: number
}

/** From 0, when one outcome has all the counts, to 1, when `outcomes` share them evenly. */
function entropy(counts: number[], outcomes: number): number {
  const total = sumBy(counts, (count) => count)
  return outcomes < 2
    ? 0
    : -sumBy(counts, (count) => (count / total) * Math.log(count / total)) / Math.log(outcomes)
}

/** A text is as important as it is particular to one page. */
function weighTexts({ byElement, roots }: SimplifiedTree, importance: Map<TreeNode, number>): void {
  const runs = [...byElement.values()].flatMap(({ children }) => children.filter(({ element }) => !element))
  for (const same of groupBy(runs, ({ parent, text }) => `${parent?.path} ${text}`).values()) {
    const counts = [...groupBy(same, ({ page }) => page).values()].map(({ length }) => length)
    const value = Math.max(0, 1 - entropy(counts, roots.length))
    for (const run of same) importance.set(run, value)
  }
}

/** The children that stand for one another across the pages: those with one path, in their order. */
function mergedChildren(merged: TreeNode[]): TreeNode[][] {
  const groups = new Map<string, TreeNode[]>()
  for (const { children } of merged) {
    for (const [path, siblings] of groupBy(children, (child) => child.path)) {
      for (const [position, child] of path < 0 ? [] : siblings.entries()) {
        const key = `${path} ${position}`
        groups.set(key, [...(groups.get(key) ?? []), child])
      }
    }
  }
  return [...groups.values()]
}

/** A node of the merged tree is a list of nodes, one from each page that has it. Its styles are their layouts. */
function weighNode(merged: TreeNode[], importance: Map<TreeNode, number>): void {
  for (const child of mergedChildren(merged)) weighNode(child, importance)
  const styles = [...groupBy(merged, ({ children }) => children.map(({ path }) => path).join()).values()]
  const ofStyle = entropy(
    styles.map(({ length }) => length),
    merged.length,
  )
  const contentShare = NOISE.attenuation ** (styles.length - 1)
  for (const node of merged) {
    const shown = node.children.filter(({ hidden }) => hidden === node.hidden)
    const ofContent =
      sumBy(shown, (child) => child.chars * (importance.get(child) ?? 0)) / Math.max(1, node.chars)
    importance.set(node, (1 - contentShare) * ofStyle + contentShare * ofContent)
  }
}

export function buildNoiseModel(tree: SimplifiedTree): NoiseModel {
  const importance = new Map<TreeNode, number>()
  if (tree.roots.length > 1) {
    weighTexts(tree, importance)
    weighNode(tree.roots, importance)
  }
  const getImportance = (node: TreeNode): number => importance.get(node) ?? 1

  const inBoilerplate = new Map<TreeNode | undefined, boolean>([[undefined, false]])
  function isInBoilerplate(node: TreeNode): boolean {
    const known = inBoilerplate.get(node)
    if (known !== undefined) return known
    const isNamedSo = node.element !== undefined && !isPageWrapper(node) && isBoilerplate(node.element)
    const answer = isNamedSo || isInBoilerplate(node.parent as TreeNode)
    inBoilerplate.set(node, answer)
    return answer
  }
  const getNovelty = (node: TreeNode): number => NOISE.template + (1 - NOISE.template) * getImportance(node)

  return {
    importanceOf: getImportance,
    isInBody: (node) => !isInBoilerplate(node),
    weightOf: (node) =>
      getNovelty(node) * (isInBoilerplate(node) ? NOISE.boilerplate : 1) * (node.hidden ? NOISE.hidden : 1),
    chars: Math.max(
      1,
      sumBy(tree.roots, (root) => root.chars * getNovelty(root)),
    ),
  }
}
