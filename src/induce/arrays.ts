/** Up to `count` items, evenly spaced, with the first and the last among them. */
export function sampleEvenly<Item>(items: Item[], count: number): Item[] {
  if (items.length <= count) return items
  const gap = (items.length - 1) / (count - 1)
  return Array.from({ length: count }, (_, index) => items[Math.round(index * gap)] as Item)
}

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

export function sumBy<Item>(items: Iterable<Item>, amountOf: (item: Item) => number): number {
  let sum = 0
  for (const item of items) sum += amountOf(item)
  return sum
}

/** Does the work once for each key. */
export function memoize<Key, Result>(work: (key: Key) => Result): (key: Key) => Result {
  const known = new Map<Key, Result>()
  return (key) => {
    let result = known.get(key)
    if (result === undefined && !known.has(key)) {
      result = work(key)
      known.set(key, result)
    }
    return result as Result
  }
}

/** The first of the items that measure highest. The search ends at one that reaches the `ceiling`. */
export function maxBy<Item>(
  items: Iterable<Item>,
  measure: (item: Item) => number,
  ceiling = Infinity,
): Item | undefined {
  let best: Item | undefined
  let highest = -Infinity
  for (const item of items) {
    const value = measure(item)
    if (value >= ceiling) return item
    if (value > highest) [best, highest] = [item, value]
  }
  return best
}

/** The items that share the most frequent key. */
export function largestGroup<Item>(items: Item[], keyOf: (item: Item) => unknown): Item[] {
  return maxBy(groupBy(items, keyOf).values(), (group) => group.length) ?? []
}

/** The part of the items that pass, from 0 to 1. */
export function shareOf<Item>(items: Item[], test: (item: Item) => unknown): number {
  return items.length === 0 ? 0 : sumBy(items, (item) => (test(item) ? 1 : 0)) / items.length
}

export function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1] ?? 0
}
