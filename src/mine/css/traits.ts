import { type Element, isTag } from 'domhandler'
import { existsOne } from 'domutils'
import { cssName, cssString } from './escape.ts'
import {
  classesOf,
  classStemsOf,
  isGenerated,
  isLayoutClass,
  stableClassesOf,
  stableIdOf,
} from './stable-names.ts'

/** One simple selector, with a quick test for it. The lower its cost, the better it reads and lasts. */
export interface Trait {
  css: string
  cost: number
  /** It is written before the tag name, as `h2 + ` is. */
  leads?: boolean
  holds(element: Element): boolean
}

const MEANINGFUL =
  /^(?:itemprop|itemtype|property|role|rel|name|headers|scope|data-(?:test|qa|cy|label|th|title|field).*)$/
const PRESENTATIONAL =
  /^(?:v?align|width|height|size|face|(?:bg)?color|border|cell\w+|(?:col|row)span|target|type)$/
const LONGEST_VALUE = 60

function attributeTrait(name: string, value: string, cost: number): Trait {
  return {
    css: `[${cssName(name)}=${cssString(value)}]`,
    cost,
    holds: (other) => other.attribs[name] === value,
  }
}

function linkTraits(href: string): Trait[] {
  const start = /^(?:mailto:|tel:|(?:(?:https?:)?\/\/[^/]+)?\/?[a-z_.-]+[/?]|https?:|#)/i.exec(href)?.[0]
  const end = /\.(?:pdf|docx?|xlsx?|zip|mp3)$/i.exec(href)?.[0]
  const traits: Trait[] = []
  if (start) {
    const holds = (other: Element): boolean => other.attribs.href?.startsWith(start) ?? false
    traits.push({ css: `[href^=${cssString(start)}]`, cost: 3.5, holds })
  }
  if (end) {
    const holds = (other: Element): boolean => other.attribs.href?.endsWith(end) ?? false
    traits.push({ css: `[href$=${cssString(end)}]`, cost: 2, holds })
  }
  return traits
}

const known = new WeakMap<Element, Trait[]>()

/** The simple selectors that an element's id, classes and other attributes give, best first. */
export function attributeTraitsOf(element: Element): readonly Trait[] {
  if (!known.has(element)) known.set(element, writeTraits(element))
  return known.get(element) as Trait[]
}

function writeTraits(element: Element): Trait[] {
  const traits: Trait[] = stableClassesOf(element).map((name) => ({
    css: `.${cssName(name)}`,
    cost: isLayoutClass(name) ? 2.4 : 1,
    holds: (other) => (other.attribs.class?.includes(name) ?? false) && classesOf(other).includes(name),
  }))
  for (const stem of classStemsOf(element)) {
    const holds = (other: Element): boolean => other.attribs.class?.includes(stem) ?? false
    traits.push({ css: `[class*=${cssString(stem)}]`, cost: 1.1, holds })
  }
  const id = stableIdOf(element)
  if (id) traits.push({ css: `#${cssName(id)}`, cost: 0.9, holds: (other) => other.attribs.id === id })
  for (const [name, value] of Object.entries(element.attribs)) {
    if (name === 'class' || !/^[a-z][\w-]*$/.test(name)) continue
    if (value && value.length <= LONGEST_VALUE) {
      if (MEANINGFUL.test(name) && !isGenerated(value)) traits.push(attributeTrait(name, value, 1.2))
      else if (PRESENTATIONAL.test(name)) traits.push(attributeTrait(name, value, 3))
    }
    if (name === 'href') traits.push(...linkTraits(value))
    if (!name.startsWith('on') && !isGenerated(name)) {
      traits.push({ css: `[${name}]`, cost: 3.2, holds: (other) => other.attribs[name] !== undefined })
    }
  }
  return traits.sort((a, b) => a.cost - b.cost)
}

function hasPath(element: Element, path: string[], from = 0): boolean {
  if (from === path.length) return true
  return element.children.some(
    (child) => isTag(child) && child.name === path[from] && hasPath(child, path, from + 1),
  )
}

const MOST_CONTENT_TRAITS = 24
const DEEPEST_PATH = 4

/** `:has()` selectors for what an element holds, nearest descendants first. */
export function contentTraitsOf(element: Element): Trait[] {
  const traits = new Map<string, Trait>()
  const add = (inner: string, cost: number, holds: Trait['holds']): void => {
    if (!traits.has(inner)) traits.set(inner, { css: `:has(${inner})`, cost, holds })
  }
  const queue = [{ parent: element, path: [] as string[] }]
  for (const { parent, path } of queue) {
    for (const child of parent.children.slice(0, 30).filter(isTag)) {
      if (traits.size >= MOST_CONTENT_TRAITS) return [...traits.values()]
      const childPath = [...path, child.name]
      const tag = cssName(child.name)
      add(tag, 2.6, (other) => existsOne((inner) => inner.name === child.name, other.children))
      add(`> ${childPath.map(cssName).join(' > ')}`, 2.8 + path.length * 0.2, (other) =>
        hasPath(other, childPath),
      )
      const own = attributeTraitsOf(child)[0]
      if (own && own.cost <= 3) {
        const isLike = (inner: Element): boolean => inner.name === child.name && own.holds(inner)
        add(tag + own.css, 1.8 + own.cost * 0.6, (other) => existsOne(isLike, other.children))
      }
      if (childPath.length < DEEPEST_PATH) queue.push({ parent: child, path: childPath })
    }
  }
  return [...traits.values()]
}

export function negated({ css, cost, holds }: Trait): Trait {
  return { css: `:not(${css})`, cost: cost + 1, holds: (element) => !holds(element) }
}
