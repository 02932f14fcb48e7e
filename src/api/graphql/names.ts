/** No other type has `_` in its name and no kind does, so that two collections never share a type's name. */
export function typeName(
  collection: string,
  kind: 'Record' | 'Where' | 'Children' | 'Search' | 'Page',
): string {
  return `${collection}_${kind}`
}
