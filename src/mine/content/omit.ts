import { type Element, isTag } from 'domhandler'
import { existsOne } from 'domutils'
import { isBlock, namesIn } from '../../extract/layout.ts'
import { searchElements } from '../../extract/nodes.ts'
import { compileSelector } from '../../extract/select.ts'
import { groupBy } from '../collections.ts'
import { cssName } from '../css/escape.ts'
import { cssForAll, cssForKind } from '../css/write.ts'
import type { Noise } from '../site-style-tree.ts'
import { isAside } from '../tree/furniture.ts'
import type { Outline, Part } from '../tree/outline.ts'
import { isInline } from './prose.ts'

const TEXT_BLOCKS = namesIn('p h1 h2 h3 h4 h5 h6 blockquote pre ul ol dl table')
const NEVER_TEXT = ['aside', 'nav', 'footer', 'figure', 'form', 'button', '[class*="caption"]']
/** A bare `p`, or a paragraph's position, would take real text from the next page. */
const RISKY = /^(?:p|[abi]|h\d|em|strong|span)$|:(?:nth|first|last)/
const LEAST_IMPORTANCE = 0.3
const SHORTEST_LOOSE_PROSE = 120
const MOST_SELECTORS = 25

function isNoise(part: Part, element: Element, noise: Noise): boolean {
  if (isAside(element) || NEVER_TEXT.includes(element.name)) return true
  const isAmongText = part.parent?.children.some((sibling) => !sibling.element && sibling.letters > 0)
  if (isInline(part) && isAmongText) return false
  if (noise.importanceOf(part) < LEAST_IMPORTANCE) return true
  if (part.hasTitle) return false
  if (part.linkLetters > part.letters * (element.name === 'p' ? 0.9 : 0.5)) return true
  if (
    TEXT_BLOCKS.has(element.name) ||
    element.children.some((child) => isTag(child) && child.name === 'blockquote')
  )
    return false
  return part.letters < SHORTEST_LOOSE_PROSE || existsOne(({ name }) => name === 'img', element.children)
}

/** The outermost parts of the containers that are not the main text. `spine` holds that text's ancestors. */
export function noiseIn(containers: Part[], spine: ReadonlySet<Part>, noise: Noise): Part[] {
  return containers.flatMap(({ children }) =>
    children.flatMap((child) => {
      const { element } = child
      if (!element || child.hidden || child.letters === 0) return []
      if (!spine.has(child) && isNoise(child, element, noise)) return [child]
      return TEXT_BLOCKS.has(element.name) || isInline(child) ? [] : noiseIn([child], spine, noise)
    }),
  )
}

/** A selector for every box in the place of this one that has no paragraph. */
function boxesLike(element: Element, containers: Element[]): string[] {
  if (TEXT_BLOCKS.has(element.name) || !isBlock(element)) return []
  const parent = element.parent as Element
  const place = containers.includes(parent) ? ':scope' : cssForKind([parent], [])
  return [`${place} > ${cssName(element.name)}:not(:has(p, blockquote))`]
}

/** One selector for the noise. It is as wide as the main text allows, as other pages have other noise. */
export function omissionOf(containers: Element[], noise: Part[], { parts }: Outline): string {
  const dropped = new Set<Element>()
  searchElements(
    noise.flatMap(({ nodes }) => nodes),
    {},
    (element) => !dropped.add(element),
  )
  const kept = new Set<Element>()
  for (const container of containers) {
    searchElements(container, {}, (element) => {
      if (!dropped.has(element) && (parts.get(element)?.letters ?? 0) > 0 && !parts.get(element)?.hidden)
        kept.add(element)
      return false
    })
  }
  const isSafe = (css: string): boolean => {
    const selector = compileSelector(css)
    return !containers.some((container) => selector.all(container).some((match) => kept.has(match)))
  }
  const selectors = NEVER_TEXT.filter(isSafe)
  for (const alike of groupBy(noise, ({ path }) => path).values()) {
    const elements = alike.flatMap(({ element }) => element ?? [])
    const isCovered = (): boolean => {
      const known = selectors.length > 0 ? compileSelector(selectors.join()) : undefined
      const covered = new Set(containers.flatMap((container) => known?.all(container) ?? []))
      return elements.every((element) => covered.has(element))
    }
    if (isCovered()) continue
    selectors.push(
      ...boxesLike(elements[0] as Element, containers).filter(
        (css) => !selectors.includes(css) && isSafe(css),
      ),
    )
    if (isCovered()) continue
    const css = cssForAll(elements, containers, dropped)
    if (!RISKY.test(css) && isSafe(css) && selectors.push(css) >= MOST_SELECTORS) break
  }
  return selectors.join(', ')
}
