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

/** No other type has `_` in its name and no kind does, so that two collections never share a type's name. */
export function typeName(collection: string, kind: 'Record' | 'Where' | 'Search' | 'Page'): string {
  return `${collection}_${kind}`
}
