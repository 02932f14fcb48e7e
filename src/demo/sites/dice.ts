import { createHash } from 'node:crypto'

export interface Dice {
  /** A whole number, both ends included. */
  between(least: number, most: number): number
  pick<Item>(items: readonly Item[]): Item
}

/** Chance that repeats: the same seed gives the same page on every visit. */
export function diceFor(seed: string): Dice {
  let throws = 0
  const between = (least: number, most: number): number =>
    least + (createHash('sha256').update(`${seed}/${throws++}`).digest().readUInt32BE() % (most - least + 1))
  return { between, pick: (items) => items[between(0, items.length - 1)] as (typeof items)[number] }
}
