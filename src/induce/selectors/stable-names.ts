import type { Element } from 'domhandler'
import { GENERATED_CLASS, LAYOUT_CLASS, STATE_CLASS } from '../words.ts'

function looksRandom(word: string): boolean {
  if (word.length < 5) return false
  const digitRuns = word.match(/\d+/g)?.length ?? 0
  if (digitRuns >= 2 || /^\d[a-z]*[A-Z]/.test(word)) return true
  const isMixedCase = /[a-z][A-Z]/.test(word)
  if (isMixedCase && word.length >= 7 && (word.match(/[aeiou]/gi)?.length ?? 0) <= 1) return true
  // Words in camel case are longer than the pieces of a hash.
  const pieces = word.match(/[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+/g) ?? []
  return pieces.length >= 3 && word.length / pieces.length < 2.5
}

/** Whether a class or id was made by a build tool or from a record's number, and so will not last. */
export function isGenerated(name: string): boolean {
  return GENERATED_CLASS.test(name) || /\d{3}/.test(name) || name.split(/[-_]+/).some(looksRandom)
}

/** Whether a class says how an element looks (`col-md-4`) rather than what it holds. */
export function isLayoutClass(name: string): boolean {
  return LAYOUT_CLASS.test(name)
}

export function getClasses(element: Element): string[] {
  return element.attribs.class?.match(/[^ \t\n\f\r]+/g) ?? []
}

/** Leaves out generated classes, and those for a transient state such as `odd` or `active`. */
export function getStableClasses(element: Element): string[] {
  return getClasses(element).filter((name) => !STATE_CLASS.test(name) && !isGenerated(name))
}

/** The lasting starts of the classes that CSS modules make: `Price_value__` of `Price_value__a8Xk2`. */
export function getClassStems(element: Element): string[] {
  return getClasses(element).flatMap((name) => {
    const stem = /^[A-Za-z][A-Za-z_-]{3,}(?:__|--)(?=[\w-]{5,8}$)/.exec(name)?.[0]
    return stem && isGenerated(name) ? stem : []
  })
}

export function getStableId(element: Element): string | undefined {
  const { id } = element.attribs
  return id && !isGenerated(id) && !/[/?\s]/.test(id) ? id : undefined
}
