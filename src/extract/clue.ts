/** Returns true to stop the search. */
export type Visit<Node> = (node: Node) => boolean

/** What every wanted element has. A search may use it to pass over others, and need not. */
export interface Clue {
  names?: string[]
  /** Bits of the words in its attributes: see outline/words.ts. */
  words?: number
  /** A class or an id that it has: see outline/unscanned.ts. */
  word?: string
  /** What one of its ancestors has. */
  inside?: Clue
}
