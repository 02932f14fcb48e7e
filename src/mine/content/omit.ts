import type { Element } from 'domhandler'
import { existsOne } from 'domutils'
import { namesIn } from '../../extract/layout.ts'
import { searchElements } from '../../extract/nodes.ts'
import { compileSelector } from '../../extract/select.ts'
import { groupBy } from '../collections.ts'
import { cssName } from '../css/escape.ts'
import { cssForAll } from '../css/write.ts'
import type { Noise } from '../site-style-tree.ts'
import { isAside } from '../tree/furniture.ts'
import type { Part } from '../tree/outline.ts'
import { isInline } from './prose.ts'

const TEXT_BLOCKS = namesIn('p h1 h2 h3 h4 h5 h6 blockquote pre ul ol dl table')
const NEVER_TEXT = ['aside', 'nav', 'footer', 'figure', 'form', 'button']
const LEAST_IMPORTANCE = 0.3
const SHORTEST_LOOSE_PROSE = 120
const MOST_SELECTORS = 25

function isNoise(part: Part, element: Element, noise: Noise): boolean {
  if (isAside(element) || NEVER_TEXT.includes(element.name)) return true
  const isAmongText = part.parent?.children.some((sibling) => !sibling.element && sibling.letters > 0)
  if (isInline(part) && isAmongText) return false
  if (noise.importanceOf(part) < LEAST_IMPORTANCE) return true
  if (existsOne(({ name }) => name === 'h1', [element])) return false
  if (part.linkLetters > part.letters * (element.name === 'p' ? 0.9 : 0.5)) return true
  if (TEXT_BLOCKS.has(element.name)) return false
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

/** One selector for the noise. It is as wide as the main text allows, as other pages have other noise. */
export function omissionOf(containers: Element[], noise: Part[]): string {
  const dropped = new Set<Element>()
  searchElements(
    noise.flatMap(({ nodes }) => nodes),
    {},
    (element) => !dropped.add(element),
  )
  const kept = new Set<Element>()
  for (const container of containers) {
    searchElements(container, {}, (element) => {
      if (!dropped.has(element) && element.children.length > 0) kept.add(element)
      return false
    })
  }
  const keptTags = new Set([...kept].map(({ name }) => name))
  const selectors = new Set(NEVER_TEXT.filter((tag) => !keptTags.has(tag)))
  for (const alike of groupBy(noise, ({ shape }) => `${shape.tag} ${shape.marks}`).values()) {
    const elements = alike.flatMap(({ element }) => element ?? [])
    const { name } = elements[0] as Element
    const isWide = !keptTags.has(name) && !TEXT_BLOCKS.has(name) && !isInline(alike[0] as Part)
    const css = isWide ? cssName(name) : cssForAll(elements, containers, dropped)
    const selector = compileSelector(css)
    // A bare `p`, or a paragraph's position, would take real text from the next page.
    const isRisky = !isWide && (/^(?:p|[abi]|h\d|em|strong)$/.test(css) || /:(?:nth|first|last)/.test(css))
    if (!isRisky && !containers.some((container) => selector.all(container).some((match) => kept.has(match))))
      selectors.add(css)
  }
  return [...selectors].slice(0, MOST_SELECTORS).join(', ')
}
