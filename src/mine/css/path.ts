import type { Element, ParentNode } from 'domhandler'
import { parentElement } from '../../extract/nodes.ts'
import { cssName } from './escape.ts'
import type { Trait } from './traits.ts'

/** One compound of a selector, for the wanted element (height 0) or one of its ancestors. */
export interface Step {
  height: number
  tag: string
  traits: Trait[]
}

/** A selector being written, from the wanted element upwards. */
export type Path = Step[]

/** The records that a field's selector is relative to. It sees nothing outside them. */
export type Scopes = ReadonlySet<ParentNode | null>

export function above(element: Element, scopes: Scopes): Element | undefined {
  return scopes.has(element) ? undefined : parentElement(element)
}

export function matches(path: Path, element: Element, scopes: Scopes, index = 0): boolean {
  const step = path[index] as Step
  if (element.name !== step.tag) return false
  for (const trait of step.traits) if (!trait.holds(element)) return false
  const next = path[index + 1]
  if (!next) return true
  for (let ancestor = above(element, scopes); ancestor; ancestor = above(ancestor, scopes)) {
    if (matches(path, ancestor, scopes, index + 1)) return true
    if (next.height === step.height + 1) break
  }
  return false
}

/** The path with these steps too, or undefined where CSS could not write the result. */
export function extended(path: Path, additions: Step[]): Path | undefined {
  const steps = [...path]
  for (const addition of additions) {
    const index = steps.findIndex(({ height }) => height === addition.height)
    const present = steps[index]
    if (!present) steps.push(addition)
    else if (present.tag !== addition.tag) return undefined
    else steps[index] = { ...present, traits: [...present.traits, ...addition.traits] }
  }
  steps.sort((a, b) => a.height - b.height)
  const isWritable = ({ traits }: Step, index: number): boolean =>
    traits.filter(({ leads }) => leads).length <= 1 &&
    (index === steps.length - 1 || !traits.some(({ css }) => css.startsWith(':scope')))
  return steps.every(isWritable) ? steps : undefined
}

function compoundOf({ tag, traits }: Step): string {
  const lead = traits.find(({ leads }) => leads)?.css ?? ''
  const own = traits.filter(({ leads }) => !leads).map(({ css }) => css)
  own.sort((a, b) => Number(a.startsWith(':')) - Number(b.startsWith(':')))
  const isNamed = own[0]?.startsWith('#')
  return lead + (isNamed ? '' : cssName(tag)) + own.join('')
}

export function cssOf(path: Path): string {
  return path.reduce((css, step, index) => {
    const below = path[index - 1]
    if (!below) return compoundOf(step)
    return `${compoundOf(step)}${step.height === below.height + 1 ? ' > ' : ' '}${css}`
  }, '')
}

/** Every path that is one step or one trait shorter. */
export function shortenings(path: Path): Path[] {
  return path.flatMap((step, index) => [
    ...(index > 0 ? [path.toSpliced(index, 1)] : []),
    ...step.traits.map((_, at) => path.with(index, { ...step, traits: step.traits.toSpliced(at, 1) })),
  ])
}
