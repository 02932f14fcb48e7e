/** Returns true to stop the search. */
export type Visitor<Node> = (node: Node) => boolean

/** What every wanted element has. A search may use it to pass over others, and need not. */
export interface SelectorPrefilter {
  names?: string[]
  /** Bits of the words in its attributes: see outline/words.ts. */
  bloomBits?: number
  /** A class or an id that it has: see outline/unscanned.ts. */
  word?: string
  /** What one of its ancestors has. */
  ancestor?: SelectorPrefilter
}
