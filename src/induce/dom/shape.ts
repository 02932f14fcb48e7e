/** A subtree without its text. Equal subtrees share one shape, so each comparison is made once. */
export interface Shape {
  id: number
  /** Only nodes of one tag can match. */
  tag: string
  /** Classes or a label, which make a match closer. */
  signature: string
  children: Shape[]
  size: number
  /** Sizes of the best matchings with other shapes, by their ids. */
  matched: Map<number, number> | undefined
}

export const TEXT = '#text'
/** Children past these say nothing new about what kind of thing their parent is. */
const MAX_CHILDREN = 40
const CELL = /^t[dh]$/

export class ShapeTable {
  readonly #known = new Map<string, Shape>()

  /** A child that repeats counts once, so that records stay alike whatever the lengths of their inner lists. */
  intern(tag: string, signature: string, allChildren: Shape[]): Shape {
    const children: Shape[] = []
    let key = `${tag} ${signature}\n`
    let size = 1
    for (const child of allChildren) {
      if (child === children.at(-1) && !CELL.test(child.tag)) continue
      if (children.push(child) > MAX_CHILDREN) break
      key += `${child.id},`
      size += child.size
    }
    let shape = this.#known.get(key)
    if (!shape) {
      shape = {
        id: this.#known.size,
        tag,
        signature,
        children: children.slice(0, MAX_CHILDREN),
        size,
        matched: undefined,
      }
      this.#known.set(key, shape)
    }
    return shape
  }
}
