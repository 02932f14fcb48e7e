import type { Element } from 'domhandler'
import { ordinals } from '../../extract/css/positions.ts'
import { siblingElement } from '../../extract/nodes.ts'
import { cssName } from './escape.ts'
import type { Scopes } from './path.ts'
import { attributeTraitsOf, type Trait } from './traits.ts'

function greatestDivisor(a: number, b: number): number {
  return b === 0 ? a : greatestDivisor(b, a % b)
}

function ordinalTraits(name: string, ordinal: (element: Element) => number, elements: Element[]): Trait[] {
  const places = elements.map((element) => ordinal(element) + 1)
  const [typical = 1] = places
  const least = Math.min(...places)
  const period = places.reduce((divisor, place) => greatestDivisor(divisor, place - least), 0)
  const fromEnd = name.includes('last')
  const edge = `:${fromEnd ? 'last' : 'first'}${name.endsWith('child') ? '-child' : '-of-type'}`
  // A cell keeps its column far better than other elements keep their place.
  const isColumn = name === 'nth-child' && /^t[dh]$/.test(elements[0]?.name ?? '')
  const cost = isColumn ? 2 : 3.6 + (fromEnd ? 0.5 : 0) + (name.endsWith('child') ? 0.1 : 0)
  const trait = (css: string, extra: number, test: (place: number) => boolean): Trait => ({
    css,
    cost: cost + extra,
    holds: (element) => test(ordinal(element) + 1),
  })

  const traits = [trait(typical === 1 ? edge : `:${name}(${typical})`, 0, (place) => place === typical)]
  if (period === 0 || isColumn) return traits
  if (least > 1) {
    const css = least === 2 ? `:not(${edge})` : `:${name}(n+${least})`
    traits.push(trait(css, least === 2 ? 0.5 : 1.5, (place) => place >= least))
  }
  if (period > 1 && !fromEnd) {
    const inStep = (place: number): boolean => place >= least && (place - least) % period === 0
    traits.push(trait(`:${name}(${period}n+${least})`, 2, inStep))
  }
  return traits
}

/** Selectors by the sibling that comes just before. */
export function neighbourTraits(element: Element): Trait[] {
  const previous = siblingElement(element, 'prev')
  if (!previous) return []
  const named = attributeTraitsOf(previous).filter(({ cost }) => cost < 2)
  return [undefined, ...named.slice(0, 1)].map((own) => ({
    css: `${cssName(previous.name)}${own?.css ?? ''} + `,
    leads: true,
    cost: own ? 3.2 : 3.8,
    holds(other) {
      const sibling = siblingElement(other, 'prev')
      return sibling?.name === previous.name && (own?.holds(sibling) ?? true)
    },
  }))
}

/** Selectors by place: among siblings, or in the record. The first of the elements is the typical one. */
export function positionTraits(elements: Element[], scopes: Scopes): Trait[] {
  const traits = [...ordinals].flatMap(([name, ordinal]) => ordinalTraits(name, ordinal, elements))
  const holds = (element: Element): boolean => scopes.has(element.parent)
  return holds(elements[0] as Element)
    ? [{ css: ':scope > ', leads: true, cost: 2.8, holds }, ...traits]
    : traits
}
