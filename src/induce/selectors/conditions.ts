import { type Element, isTag } from 'domhandler'
import { existsOne } from 'domutils'
import { escapeCssName, quoteCssString } from './escape.ts'
import {
  getClasses,
  getClassStems,
  getStableClasses,
  getStableId,
  isGenerated,
  isLayoutClass,
} from './stable-names.ts'

/** One simple selector, with a quick test for it. The lower its cost, the better it reads and lasts. */
export interface Condition {
  css: string
  cost: number
  /** It is written before the tag name, as `h2 + ` is. */
  isPrefix?: boolean
  matches(element: Element): boolean
}

const MEANINGFUL =
  /^(?:itemprop|itemtype|property|role|rel|name|headers|scope|data-(?:test|qa|cy|label|th|title|field).*)$/
const PRESENTATIONAL =
  /^(?:v?align|width|height|size|face|(?:bg)?color|border|cell\w+|(?:col|row)span|target|type)$/
const MAX_VALUE_LENGTH = 60

function attributeCondition(name: string, value: string, cost: number): Condition {
  return {
    css: `[${escapeCssName(name)}=${quoteCssString(value)}]`,
    cost,
    matches: (other) => other.attribs[name] === value,
  }
}

function linkConditions(href: string): Condition[] {
  const start = /^(?:mailto:|tel:|(?:(?:https?:)?\/\/[^/]+)?\/?[a-z_.-]+[/?]|https?:|#)/i.exec(href)?.[0]
  const end = /\.(?:pdf|docx?|xlsx?|zip|mp3)$/i.exec(href)?.[0]
  const conditions: Condition[] = []
  if (start) {
    const matches = (other: Element): boolean => other.attribs.href?.startsWith(start) ?? false
    conditions.push({ css: `[href^=${quoteCssString(start)}]`, cost: 3.5, matches })
  }
  if (end) {
    const matches = (other: Element): boolean => other.attribs.href?.endsWith(end) ?? false
    conditions.push({ css: `[href$=${quoteCssString(end)}]`, cost: 2, matches })
  }
  return conditions
}

const known = new WeakMap<Element, Condition[]>()

/** The simple selectors that an element's id, classes and other attributes give, best first. */
export function attributeConditions(element: Element): readonly Condition[] {
  if (!known.has(element)) known.set(element, listConditions(element))
  return known.get(element) as Condition[]
}

function listConditions(element: Element): Condition[] {
  const conditions: Condition[] = getStableClasses(element).map((name) => ({
    css: `.${escapeCssName(name)}`,
    cost: isLayoutClass(name) ? 2.4 : 1,
    matches: (other) => (other.attribs.class?.includes(name) ?? false) && getClasses(other).includes(name),
  }))
  for (const stem of getClassStems(element)) {
    const matches = (other: Element): boolean => other.attribs.class?.includes(stem) ?? false
    conditions.push({ css: `[class*=${quoteCssString(stem)}]`, cost: 1.1, matches })
  }
  const id = getStableId(element)
  if (id)
    conditions.push({ css: `#${escapeCssName(id)}`, cost: 0.9, matches: (other) => other.attribs.id === id })
  for (const [name, value] of Object.entries(element.attribs)) {
    if (name === 'class' || !/^[a-z][\w-]*$/.test(name)) continue
    if (value && value.length <= MAX_VALUE_LENGTH) {
      if (MEANINGFUL.test(name) && !isGenerated(value)) conditions.push(attributeCondition(name, value, 1.2))
      else if (PRESENTATIONAL.test(name)) conditions.push(attributeCondition(name, value, 3))
    }
    if (name === 'href') conditions.push(...linkConditions(value))
    if (!name.startsWith('on') && !isGenerated(name)) {
      conditions.push({ css: `[${name}]`, cost: 3.2, matches: (other) => other.attribs[name] !== undefined })
    }
  }
  return conditions.sort((a, b) => a.cost - b.cost)
}

function hasPath(element: Element, path: string[], from = 0): boolean {
  if (from === path.length) return true
  return element.children.some(
    (child) => isTag(child) && child.name === path[from] && hasPath(child, path, from + 1),
  )
}

const MAX_CONTENT_CONDITIONS = 24
const MAX_PATH_DEPTH = 4

/** `:has()` selectors for what an element holds, nearest descendants first. */
export function contentConditions(element: Element): Condition[] {
  const conditions = new Map<string, Condition>()
  const add = (inner: string, cost: number, matches: Condition['matches']): void => {
    if (!conditions.has(inner)) conditions.set(inner, { css: `:has(${inner})`, cost, matches })
  }
  const queue = [{ parent: element, path: [] as string[] }]
  for (const { parent, path } of queue) {
    for (const child of parent.children.slice(0, 30).filter(isTag)) {
      if (conditions.size >= MAX_CONTENT_CONDITIONS) return [...conditions.values()]
      const childPath = [...path, child.name]
      const tag = escapeCssName(child.name)
      add(tag, 2.6, (other) => existsOne((inner) => inner.name === child.name, other.children))
      add(`> ${childPath.map(escapeCssName).join(' > ')}`, 2.8 + path.length * 0.2, (other) =>
        hasPath(other, childPath),
      )
      const own = attributeConditions(child)[0]
      if (own && own.cost <= 3) {
        const isLike = (inner: Element): boolean => inner.name === child.name && own.matches(inner)
        add(tag + own.css, 1.8 + own.cost * 0.6, (other) => existsOne(isLike, other.children))
      }
      if (childPath.length < MAX_PATH_DEPTH) queue.push({ parent: child, path: childPath })
    }
  }
  return [...conditions.values()]
}

export function negate({ css, cost, matches }: Condition): Condition {
  return { css: `:not(${css})`, cost: cost + 1, matches: (element) => !matches(element) }
}
