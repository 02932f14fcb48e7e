/** Returns true to stop the search. */
export type Visitor<Node> = (node: Node) => boolean

/** What every wanted element has. A search may use it to skip other elements, but need not. */
export interface SelectorPrefilter {
  names?: string[]
  /** The Bloom filter of the words in its attributes. */
  bloomBits?: number
  /** A class or an id that it has. The scan stops where the rest of the page does not contain it. */
  word?: string
  /** What one of its ancestors has. */
  ancestor?: SelectorPrefilter
}
