import { endianness } from 'node:os'
import { decodeHTML } from 'entities'
import { maxElementsIn } from '../markup/limits.ts'
import { type Attributes, attributesAt, withLineFeeds } from './attributes.ts'
import { Builder } from './builder.ts'
import { FlatTree, NO_ATTRIBUTES, TEXT } from './flat-tree.ts'
import { Scanner, SENTINELS } from './scan.ts'
import { PageTags } from './tag-names.ts'
import { giveUp, Unsure } from './unsure.ts'

/** Pages up to this length are outlined in memory that is used again and again. */
const SCRATCH_LENGTH = 1 << 20
const scratchCodes = Buffer.allocUnsafeSlow(2 * SCRATCH_LENGTH)
const scratchCells = new Int32Array(SCRATCH_LENGTH / 8)
const IS_BIG_ENDIAN = endianness() === 'BE'

/** A native search of the low bytes is much faster than `includes` on a string of wide characters. */
function hasNul(source: string, scratch: Buffer): boolean {
  const lowBytes = scratch.subarray(0, scratch.write(source, 'latin1'))
  let at = lowBytes.indexOf(0)
  while (at >= 0 && source.charCodeAt(at) !== 0) at = lowBytes.indexOf(0, at + 1)
  return at >= 0
}

/** The source as numbers, which are read faster than a string's characters. */
function codesOf(source: string): Uint16Array {
  const length = source.length + SENTINELS.length
  const bytes = length > SCRATCH_LENGTH ? Buffer.allocUnsafeSlow(2 * length) : scratchCodes
  if (hasNul(source, bytes)) giveUp('a NUL character')
  bytes.write(SENTINELS, bytes.write(source, 'utf16le'), 'utf16le')
  if (IS_BIG_ENDIAN) bytes.subarray(0, 2 * length).swap16()
  return new Uint16Array(bytes.buffer, 0, length)
}

/** The HTML5 tree of a page, with every name, attribute and text left in the source until it is asked for. */
export class Outline {
  readonly source: string
  readonly tree: FlatTree
  readonly tags = new PageTags()
  readonly #rootAttributes: Map<number, number[]>

  /** Throws Unsure where only the full parse can tell the tree. */
  constructor(source: string) {
    const builder = new Builder(source, new FlatTree(scratchCells, maxElementsIn(source)))
    new Scanner(codesOf(source), builder, this.tags).run()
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
    const data = withLineFeeds(this.source.slice(tree.start(node), tree.extra(node)))
    return tree.tag(node) === TEXT && data.includes('&') ? decodeHTML(data) : data
  }
}

export function outlineOf(source: string): Outline | undefined {
  try {
    return new Outline(source)
  } catch (error) {
    if (error instanceof Unsure) return undefined
    throw error
  }
}
