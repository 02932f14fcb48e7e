import { maxBy, sumBy } from 'es-toolkit'
/** Up to `count` items, evenly spaced, with the first and the last among them. */
export function sampleEvenly<Item>(items: Item[], count: number): Item[] {
  if (items.length <= count) return items
  const gap = (items.length - 1) / (count - 1)
  return Array.from({ length: count }, (_, index) => items[Math.round(index * gap)] as Item)
}

/** As `Map.groupBy`, which Node 20 lacks. es-toolkit's takes no objects as keys, and reorders numeric ones. */
export function groupBy<Item, Key>(items: Iterable<Item>, keyOf: (item: Item) => Key): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>()
  for (const item of items) {
    const key = keyOf(item)
    const group = groups.get(key)
    if (group) group.push(item)
    else groups.set(key, [item])
  }
  return groups
}

/** The items that share the most frequent key. */
export function largestGroup<Item>(items: Item[], keyOf: (item: Item) => unknown): Item[] {
  return maxBy([...groupBy(items, keyOf).values()], (group) => group.length) ?? []
}

/** The share of the items that pass, from 0 to 1. */
export function fractionWhere<Item>(items: Item[], test: (item: Item) => unknown): number {
  return items.length === 0 ? 0 : sumBy(items, (item) => (test(item) ? 1 : 0)) / items.length
}

/** The upper median, which is always one of the values; 0 for none. */
export function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1] ?? 0
}

/** Does the work once for each object, and keeps none of them alive. */
export function memoizeWeakly<Key extends object, Result extends NonNullable<unknown>>(
  work: (key: Key) => Result,
): (key: Key) => Result {
  const known = new WeakMap<Key, Result>()
  return (key) => {
    if (!known.has(key)) known.set(key, work(key))
    return known.get(key) as Result
  }
}
