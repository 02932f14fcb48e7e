import { type Element, isTag } from 'domhandler'
import { existsOne } from 'domutils'
import { memoizeWeakly } from '../arrays.ts'
import { CONDITION_COST, NAME_COST } from '../weights.ts'
import { NAMING_ATTRIBUTE, STYLE_ATTRIBUTE } from '../words.ts'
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
export interface SelectorCondition {
  css: string
  cost: number
  /** It is written before the tag name, as `h2 + ` is. */
  isPrefix?: boolean
  matches(element: Element): boolean
}

const MAX_VALUE_LENGTH = 60

const OPERATORS = {
  '=': (own: string, value: string): boolean => own === value,
  '^=': (own: string, value: string): boolean => own.startsWith(value),
  '$=': (own: string, value: string): boolean => own.endsWith(value),
  '*=': (own: string, value: string): boolean => own.includes(value),
}
/** The parts of attributes that last: a link's scheme, folder or file type, and the end of `ctl03_lblPrice`. */
const LASTING_PARTS = [
  [
    'href',
    '^=',
    /^(mailto:|tel:|(?:(?:https?:)?\/\/[^/]+)?\/?[a-z_.-]+[/?]|https?:|#)/i,
    CONDITION_COST.linkStart,
  ],
  ['href', '$=', /(\.(?:pdf|docx?|xlsx?|zip|mp3))$/i, CONDITION_COST.fileType],
  ['id', '$=', /(?:ctl\d|^[a-z]\D*\d).*(_[A-Za-z]{5,})$/, CONDITION_COST.partOfName],
] as const

function attributeCondition(
  name: string,
  operator: keyof typeof OPERATORS,
  value: string,
  cost: number,
): SelectorCondition {
  const test = OPERATORS[operator]
  return {
    css: `[${name}${operator}${quoteCssString(value)}]`,
    cost,
    matches: ({ attribs }) => test(attribs[name] ?? '', value),
  }
}

/** The simple selectors that an element's id, classes and other attributes give, best first. */
export const attributeConditions = memoizeWeakly((element: Element): readonly SelectorCondition[] => {
  const conditions: SelectorCondition[] = getStableClasses(element).map((name) => ({
    css: `.${escapeCssName(name)}`,
    cost: isLayoutClass(name) ? CONDITION_COST.layoutClass : CONDITION_COST.class,
    matches: (other) => (other.attribs.class?.includes(name) ?? false) && getClasses(other).includes(name),
  }))
  for (const stem of getClassStems(element))
    conditions.push(attributeCondition('class', '*=', stem, CONDITION_COST.partOfName))
  const id = getStableId(element)
  if (id)
    conditions.push({
      css: `#${escapeCssName(id)}`,
      cost: CONDITION_COST.id,
      matches: (other) => other.attribs.id === id,
    })
  for (const [name, value] of Object.entries(element.attribs)) {
    if (name === 'class' || !/^[a-z][\w-]*$/.test(name)) continue
    if (value && value.length <= MAX_VALUE_LENGTH) {
      if (NAMING_ATTRIBUTE.test(name) && !isGenerated(value))
        conditions.push(attributeCondition(name, '=', value, CONDITION_COST.namingAttribute))
      else if (STYLE_ATTRIBUTE.test(name))
        conditions.push(attributeCondition(name, '=', value, CONDITION_COST.styleAttribute))
    }
    for (const [attribute, operator, form, cost] of LASTING_PARTS) {
      const part = attribute === name && form.exec(value)?.[1]
      if (part) conditions.push(attributeCondition(name, operator, part, cost))
    }
    if (!name.startsWith('on') && !isGenerated(name)) {
      conditions.push({
        css: `[${name}]`,
        cost: CONDITION_COST.hasAttribute,
        matches: (other) => other.attribs[name] !== undefined,
      })
    }
  }
  return conditions.sort((a, b) => a.cost - b.cost)
})

/** Whether a condition says what an element is, rather than how it looks or where it stands. */
export const isName = ({ cost }: Pick<SelectorCondition, 'cost'>): boolean => cost <= NAME_COST

function hasPath(element: Element, path: string[], from = 0): boolean {
  if (from === path.length) return true
  return element.children.some(
    (child) => isTag(child) && child.name === path[from] && hasPath(child, path, from + 1),
  )
}

const MAX_CONTENT_CONDITIONS = 24
const MAX_PATH_DEPTH = 4

/** `:has()` selectors for what an element holds, nearest descendants first. */
export function contentConditions(element: Element): SelectorCondition[] {
  const conditions = new Map<string, SelectorCondition>()
  const add = (inner: string, cost: number, matches: SelectorCondition['matches']): void => {
    if (!conditions.has(inner)) conditions.set(inner, { css: `:has(${inner})`, cost, matches })
  }
  const hasCells = ({ children }: Element): boolean =>
    children.filter((child) => isTag(child) && child.name === 'td').length > 1
  // The title of a section has a row to itself.
  if (hasCells(element)) add('> td + td', CONDITION_COST.hasSeveralCells, hasCells)
  const queue = [{ parent: element, path: [] as string[] }]
  for (const { parent, path } of queue) {
    for (const child of parent.children.slice(0, 30).filter(isTag)) {
      if (conditions.size >= MAX_CONTENT_CONDITIONS) return [...conditions.values()]
      const childPath = [...path, child.name]
      const tag = escapeCssName(child.name)
      add(tag, CONDITION_COST.hasTag, (other) =>
        existsOne((inner) => inner.name === child.name, other.children),
      )
      add(
        `> ${childPath.map(escapeCssName).join(' > ')}`,
        CONDITION_COST.hasPath + path.length * CONDITION_COST.perPathStep,
        (other) => hasPath(other, childPath),
      )
      const own = attributeConditions(child)[0]
      if (own && own.cost <= CONDITION_COST.styleAttribute) {
        const isLike = (inner: Element): boolean => inner.name === child.name && own.matches(inner)
        add(tag + own.css, CONDITION_COST.hasNamed + own.cost * CONDITION_COST.innerShare, (other) =>
          existsOne(isLike, other.children),
        )
      }
      if (childPath.length < MAX_PATH_DEPTH) queue.push({ parent: child, path: childPath })
    }
  }
  return [...conditions.values()]
}

export function negate({ css, cost, matches }: SelectorCondition): SelectorCondition {
  return {
    css: `:not(${css})`,
    cost: cost + CONDITION_COST.negation,
    matches: (element) => !matches(element),
  }
}
