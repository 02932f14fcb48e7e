import type { Element, ParentNode } from 'domhandler'
import { maxBy } from 'es-toolkit'
import { compileSelector } from '../../../document/select.ts'
import { elementsAbove } from '../../dom/ancestors.ts'
import { escapeCssName } from '../../selectors/escape.ts'
import { getStableClasses } from '../../selectors/stable-names.ts'
import { writeSetSelector } from '../../selectors/write.ts'
import { REGION } from '../../weights.ts'

const ANY = compileSelector('*')

/** Ever longer paths of children down to an element. */
function pathsTo(element: Element, roots: ParentNode[]): string[] {
  const lineage = elementsAbove(element)
  const top = lineage.findIndex((above) => roots.includes(above) || above.name === 'html')
  const steps = lineage.slice(0, top < 0 ? undefined : top).map((step) => {
    const [name] = step.name === 'body' ? [] : getStableClasses(step)
    return escapeCssName(step.name) + (name ? `.${escapeCssName(name)}` : '')
  })
  return steps.map((_, height) =>
    steps
      .slice(0, height + 1)
      .reverse()
      .join(' > '),
  )
}

/** A selector for the records' heads. In deep and nameless markup, only their whole path may tell them from the rest. */
export function writeEach(heads: Element[], roots: ParentNode[], tolerated: Set<Element>): string {
  const wanted = new Set(heads)
  const countErrors = (css: string): number => {
    const selector = compileSelector(css)
    const found = roots.flatMap((root) => selector.all(root)).filter((element) => !tolerated.has(element))
    return found.length + wanted.size - 2 * found.filter((element) => wanted.has(element)).length
  }
  const bearable = heads.length * REGION.maxSelectorErrorShare
  const short = writeSetSelector(heads, roots, tolerated)
  if (countErrors(short) <= bearable) return short
  const path = maxBy(pathsTo(heads[0] as Element, roots), (css) => -countErrors(css)) ?? short
  const reached = new Set(roots.flatMap((root) => compileSelector(path).all(root)))
  const unreached = roots.flatMap((root) => ANY.all(root)).filter((element) => !reached.has(element))
  const narrowed = `${path}:is(${writeSetSelector(heads, roots, new Set([...tolerated, ...unreached]))})`
  return maxBy([short, path, narrowed], (css) => -countErrors(css)) as string
}
