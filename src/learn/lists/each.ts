import type { Element, ParentNode } from 'domhandler'
import { compileSelector } from '../../extract/select.ts'
import { cssName } from '../../mine/css/escape.ts'
import { stableClassesOf } from '../../mine/css/stable-names.ts'
import { cssForAll } from '../../mine/css/write.ts'
import { elementsAbove } from '../rules/tree.ts'
import type { Members } from './members.ts'

/** The share of records that a selector may be off by before a longer one is tried. */
const BEARABLE_ERRORS = 0.05

/** Ever longer paths of children down to an element. */
function pathsTo(element: Element, roots: ParentNode[]): string[] {
  const lineage = elementsAbove(element)
  const top = lineage.findIndex((above) => roots.includes(above) || above.name === 'html')
  const steps = lineage.slice(0, top < 0 ? undefined : top).map((step) => {
    const [name] = step.name === 'body' ? [] : stableClassesOf(step)
    return cssName(step.name) + (name ? `.${cssName(name)}` : '')
  })
  return steps.map((_, height) =>
    steps
      .slice(0, height + 1)
      .reverse()
      .join(' > '),
  )
}

/** A selector for the members. In deep and nameless markup, only their whole path may tell them from the rest. */
export function eachOf({ sure, doubtful }: Members, roots: ParentNode[]): string {
  const wanted = new Set(sure)
  const errorsOf = (css: string): number => {
    const selector = compileSelector(css)
    const found = roots.flatMap((root) => selector.all(root)).filter((element) => !doubtful.has(element))
    return found.length + wanted.size - 2 * found.filter((element) => wanted.has(element)).length
  }
  let best = cssForAll(sure, roots, doubtful)
  let fewest = errorsOf(best)
  for (const path of fewest > sure.length * BEARABLE_ERRORS ? pathsTo(sure[0] as Element, roots) : []) {
    const errors = errorsOf(path)
    if (errors < fewest) [best, fewest] = [path, errors]
    if (fewest === 0) break
  }
  return best
}
