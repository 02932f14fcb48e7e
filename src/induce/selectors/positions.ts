import type { Element } from 'domhandler'
import { siblingElement } from '../../document/nodes.ts'
import { ordinals } from '../../document/sibling-positions.ts'
import { CONDITION_COST } from '../weights.ts'
import { attributeConditions, type SelectorCondition } from './conditions.ts'
import { escapeCssName } from './escape.ts'
import type { ScopeRoots } from './path.ts'

function greatestDivisor(a: number, b: number): number {
  return b === 0 ? a : greatestDivisor(b, a % b)
}

function ordinalConditions(
  name: string,
  ordinal: (element: Element) => number,
  elements: Element[],
): SelectorCondition[] {
  const positions = elements.map((element) => ordinal(element) + 1)
  const [typical = 1] = positions
  const lowest = Math.min(...positions)
  const period = positions.reduce((divisor, position) => greatestDivisor(divisor, position - lowest), 0)
  const fromEnd = name.includes('last')
  const edge = `:${fromEnd ? 'last' : 'first'}${name.endsWith('child') ? '-child' : '-of-type'}`
  // A cell keeps its column far better than other elements keep their place.
  const isColumn = name === 'nth-child' && /^t[dh]$/.test(elements[0]?.name ?? '')
  const cost = isColumn
    ? CONDITION_COST.column
    : CONDITION_COST.position +
      (fromEnd ? CONDITION_COST.fromEnd : 0) +
      (name.endsWith('child') ? CONDITION_COST.anyTag : 0)
  const condition = (css: string, extra: number, test: (position: number) => boolean): SelectorCondition => ({
    css,
    cost: cost + extra,
    matches: (element) => test(ordinal(element) + 1),
  })

  const conditions = [
    condition(typical === 1 ? edge : `:${name}(${typical})`, 0, (position) => position === typical),
  ]
  if (period === 0 || isColumn) return conditions
  if (lowest > 1) {
    const css = lowest === 2 ? `:not(${edge})` : `:${name}(n+${lowest})`
    conditions.push(
      condition(
        css,
        lowest === 2 ? CONDITION_COST.notFirst : CONDITION_COST.fromNth,
        (position) => position >= lowest,
      ),
    )
  }
  if (period > 1 && !fromEnd) {
    const inStep = (position: number): boolean => position >= lowest && (position - lowest) % period === 0
    conditions.push(condition(`:${name}(${period}n+${lowest})`, CONDITION_COST.everyNth, inStep))
  }
  return conditions
}

/** Selectors by the sibling that comes just before. */
export function siblingConditions(element: Element): SelectorCondition[] {
  const previous = siblingElement(element, 'prev')
  if (!previous) return []
  const named = attributeConditions(previous).filter(({ cost }) => cost < 2)
  return [undefined, ...named.slice(0, 1)].map((own) => ({
    css: `${escapeCssName(previous.name)}${own?.css ?? ''} + `,
    isPrefix: true,
    cost: own ? CONDITION_COST.afterNamed : CONDITION_COST.afterTag,
    matches(other) {
      const sibling = siblingElement(other, 'prev')
      return sibling?.name === previous.name && (own?.matches(sibling) ?? true)
    },
  }))
}

/** Selectors by place: among siblings, or in the record. The first of the elements is the typical one. */
export function positionConditions(elements: Element[], scopes: ScopeRoots): SelectorCondition[] {
  const conditions = [...ordinals].flatMap(([name, ordinal]) => ordinalConditions(name, ordinal, elements))
  const matches = (element: Element): boolean => scopes.has(element.parent)
  return matches(elements[0] as Element)
    ? [{ css: ':scope > ', isPrefix: true, cost: CONDITION_COST.childOfRecord, matches }, ...conditions]
    : conditions
}

/** Whether a selector counts or steps over siblings. A step from a label, as in `dt:contains("Age") + dd`, is none. */
export function selectsByPosition(css: string): boolean {
  const bare = css.replace(/"(?:[^"\\]|\\.)*"/g, '').replace(/\[[^\]]*\]|:contains\(\)\)? \+/g, '')
  return /:(?:nth|first|last|eq)\b|[+~]/.test(bare)
}
