import type { Element } from 'domhandler'
import { visibleText } from '../../document/text.ts'
import { isStruckOut } from '../../extract/former-price.ts'
import type { TreeNode } from '../dom/simplified-tree.ts'
import { getClassStems, getStableClasses, getStableId, isLayoutClass } from '../selectors/stable-names.ts'
import { GENERIC_CLASS_WORDS, STYLE_CLASS } from '../words.ts'
import { splitWords, toFieldName } from './names.ts'

/** A name from an element's `itemprop`, classes or id: `product-card__price` gives `price`. */
export function nameFromMarkup(
  element: Element,
  context: ReadonlySet<string> = new Set(),
): string | undefined {
  const { itemprop, 'data-testid': testId } = element.attribs
  const classes = getStableClasses(element).filter((name) => !isLayoutClass(name) && !STYLE_CLASS.test(name))
  for (const name of [
    itemprop?.split(' ')[0],
    ...classes,
    ...getClassStems(element),
    testId,
    getStableId(element),
  ]) {
    const words = splitWords(name?.replace(/--.*/, '').replace(/\d+/g, ' ') ?? '')
    const meaningful = words.filter(
      (word) => !GENERIC_CLASS_WORDS.has(word) && !context.has(word) && (word.length > 2 || word === 'id'),
    )
    if (meaningful.length > 0) return toFieldName([...new Set(meaningful)].slice(-2).join(' '))
  }
  return undefined
}

/** The name of a node's element, or of an ancestor that holds nothing else. */
export function nameFromAncestors(part: TreeNode, context: ReadonlySet<string>): string | undefined {
  for (let at: TreeNode | undefined = part; at?.parent && at.chars === part.chars; at = at.parent) {
    const name = at.element && nameFromMarkup(at.element, context)
    if (name) return name
    if (at.element && isStruckOut(at.element) && /\d/.test(visibleText(at.element))) return 'oldPrice'
    if (/^h\d$/.test(at.shape.tag)) return 'title'
  }
  return undefined
}
