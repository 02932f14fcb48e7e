import { createHash } from 'node:crypto'

export interface Random {
  /** A whole number, both ends included. */
  between(min: number, max: number): number
  pick<Item>(items: readonly Item[]): Item
}

/** A seeded generator, so that a page is the same on every visit. */
export function seededRandom(seed: string): Random {
  let draws = 0
  const between = (min: number, max: number): number =>
    min + (createHash('sha256').update(`${seed}/${draws++}`).digest().readUInt32BE() % (max - min + 1))
  return { between, pick: (items) => items[between(0, items.length - 1)] as (typeof items)[number] }
}
