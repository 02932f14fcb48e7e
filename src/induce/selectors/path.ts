import type { Element, ParentNode } from 'domhandler'
import { parentElement } from '../../document/nodes.ts'
import type { SelectorCondition } from './conditions.ts'
import { escapeCssName } from './escape.ts'

/** One compound of a selector, for the target element (height 0) or one of its ancestors. */
export interface SelectorStep {
  height: number
  tag: string
  conditions: SelectorCondition[]
}

/** A selector being written, from the target element upwards. */
export type SelectorPath = SelectorStep[]

/** The records that a field's selector is relative to. It sees nothing outside them. */
export type ScopeRoots = ReadonlySet<ParentNode | null>

export function parentInScope(element: Element, scopes: ScopeRoots): Element | undefined {
  return scopes.has(element) ? undefined : parentElement(element)
}

export function matches(path: SelectorPath, element: Element, scopes: ScopeRoots, index = 0): boolean {
  const step = path[index] as SelectorStep
  if (element.name !== step.tag) return false
  for (const condition of step.conditions) if (!condition.matches(element)) return false
  const next = path[index + 1]
  if (!next) return true
  for (let ancestor = parentInScope(element, scopes); ancestor; ancestor = parentInScope(ancestor, scopes)) {
    if (matches(path, ancestor, scopes, index + 1)) return true
    if (next.height === step.height + 1) break
  }
  return false
}

/** The path with these steps too, or undefined where CSS could not write the result. */
export function extendPath(path: SelectorPath, additions: SelectorStep[]): SelectorPath | undefined {
  const steps = [...path]
  for (const addition of additions) {
    const index = steps.findIndex(({ height }) => height === addition.height)
    const present = steps[index]
    if (!present) steps.push(addition)
    else if (present.tag !== addition.tag) return undefined
    else steps[index] = { ...present, conditions: [...present.conditions, ...addition.conditions] }
  }
  steps.sort((a, b) => a.height - b.height)
  const isWritable = ({ conditions }: SelectorStep, index: number): boolean =>
    conditions.filter(({ isPrefix }) => isPrefix).length <= 1 &&
    (index === steps.length - 1 || !conditions.some(({ css }) => css.startsWith(':scope')))
  return steps.every(isWritable) ? steps : undefined
}

function writeCompound({ tag, conditions }: SelectorStep): string {
  const lead = conditions.find(({ isPrefix }) => isPrefix)?.css ?? ''
  const own = conditions.filter(({ isPrefix }) => !isPrefix).map(({ css }) => css)
  own.sort((a, b) => Number(a.startsWith(':')) - Number(b.startsWith(':')))
  const isNamed = own[0]?.startsWith('#')
  return lead + (isNamed ? '' : escapeCssName(tag)) + own.join('')
}

export function writePath(path: SelectorPath): string {
  return path.reduce((css, step, index) => {
    const below = path[index - 1]
    if (!below) return writeCompound(step)
    return `${writeCompound(step)}${step.height === below.height + 1 ? ' > ' : ' '}${css}`
  }, '')
}

/** Every path that is one step or one condition shorter. */
export function listShorterPaths(path: SelectorPath): SelectorPath[] {
  return path.flatMap((step, index) => [
    ...(index > 0 ? [path.toSpliced(index, 1)] : []),
    ...step.conditions.map((_, at) =>
      path.with(index, { ...step, conditions: step.conditions.toSpliced(at, 1) }),
    ),
  ])
}
