/** Takes the name, with `_` added while it is in use. */
function uniqueName(name: string, taken: Set<string>): string {
  if (taken.has(name)) return uniqueName(`${name}_`, taken)
  taken.add(name)
  return name
}

/** A field for each name that differs from all in `taken`. A name that is free keeps its spelling. */
export function uniqueNames(names: string[], taken: Set<string>): Map<string, string> {
  const clashes = (name: string): number => Number(taken.has(name))
  return new Map(
    names.toSorted((a, b) => clashes(a) - clashes(b)).map((name) => [name, uniqueName(name, taken)]),
  )
}
