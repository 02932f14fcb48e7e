/** The name, or else the first of `name_2`, `name_3` and so on that is not taken. */
export function uniqueName(name: string, taken: { name: string }[]): string {
  for (let count = 1; ; count++) {
    const candidate = count === 1 ? name : `${name}_${count}`
    if (!taken.some((other) => other.name === candidate)) return candidate
  }
}

/** A field's name as typed, with the spaces that a name cannot hold replaced. */
export function normalizeName(text: string): string {
  return text.trim().replace(/\s+/g, '_')
}
