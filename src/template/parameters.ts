import type { Params } from './format/common.ts'

// `${…}` names a secret, and braces with quotes or colons in them are JSON.
export const PLACEHOLDER = /(?<!\$)\{([^{}\s"':,]+)\}/g

export function findPlaceholders(text: string): string[] {
  return [...text.matchAll(PLACEHOLDER)].map(([, name]) => name as string)
}

/** Replaces each `{name}` that is a parameter. */
export function fillText(
  text: string,
  values: Params,
  write: (value: Params[string], at: number) => string,
): string {
  return text.replace(PLACEHOLDER, (whole, name: string, at: number) =>
    Object.hasOwn(values, name) ? write(values[name] as Params[string], at) : whole,
  )
}
