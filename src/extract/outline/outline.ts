import { decodeHTML } from 'entities'
import { maxElementsIn } from '../markup/limits.ts'
import { type Attributes, attributesAt, withLineFeeds } from './attributes.ts'
import { Builder } from './builder.ts'
import { textIn } from './bytes.ts'
import { FlatTree, NO_ATTRIBUTES, TEXT } from './flat-tree.ts'
import { Scanner } from './scan.ts'
import { PageTags } from './tag-names.ts'
import { giveUp, Unsure } from './unsure.ts'

const USUAL_BYTES_A_NODE = 32

/** The HTML5 tree of a page, with every name, attribute and text left in the source until it is asked for. */
export class Outline {
  readonly source: Buffer
  readonly tree: FlatTree
  readonly tags = new PageTags()
  readonly #rootAttributes: Map<number, number[]>

  /** Throws Unsure where only the full parse can tell the tree. */
  constructor(source: Buffer) {
    if (source.includes(0)) giveUp('a NUL character')
    const builder = new Builder(
      source,
      new FlatTree(Math.ceil(source.length / USUAL_BYTES_A_NODE), maxElementsIn(source)),
    )
    new Scanner(builder, this.tags).run()
    this.source = source
    this.tree = builder.tree.finish()
    this.#rootAttributes = builder.rootAttributes
  }

  nameOf(node: number): string {
    return this.tags.nameOf(this.tree.tag(node))
  }

  attributesOf(node: number): Attributes {
    const start = this.tree.start(node)
    const attributes = attributesAt(this.source, start)
    const starts = start === NO_ATTRIBUTES ? this.#rootAttributes.get(this.tree.tag(node)) : undefined
    if (starts) for (const each of starts) attributesAt(this.source, each, attributes)
    return attributes
  }

  /** The characters of a text or a comment. */
  dataOf(node: number): string {
    const { tree } = this
    const data = withLineFeeds(textIn(this.source, tree.start(node), tree.extra(node)))
    return tree.tag(node) === TEXT && data.includes('&') ? decodeHTML(data) : data
  }
}

/** The page is in UTF-8, and must stay as it is while the outline is in use. */
export function outlineOf(source: Buffer): Outline | undefined {
  try {
    return new Outline(source)
  } catch (error) {
    if (error instanceof Unsure) return undefined
    throw error
  }
}
