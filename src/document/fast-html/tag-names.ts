import { asciiLowerCase } from '../strings.ts'
import { knownTag, TAG_NAMES } from './tags.ts'

// A trie over the known names, so that a tag is recognised while it is read, with no string made.
const BRANCHES = 64
const DEAD_END = 0
export const TRIE_ROOT = BRANCHES

const ALPHABET = '\0abcdefghijklmnopqrstuvwxyz123456-'
const BRANCH_BY_CODE = Uint8Array.from({ length: 128 }, (_, code) =>
  Math.max(0, ALPHABET.indexOf(String.fromCharCode(code).toLowerCase())),
)

function buildTrie(): { steps: Uint16Array; tags: Uint8Array } {
  const steps: number[] = new Array(2 * BRANCHES).fill(DEAD_END)
  const tags: number[] = []
  for (const [tag, name] of TAG_NAMES.entries()) {
    let state = TRIE_ROOT
    for (const letter of name) {
      const step = state + ALPHABET.indexOf(letter)
      if (steps[step] === DEAD_END) steps[step] = steps.push(...new Array(BRANCHES).fill(DEAD_END)) - BRANCHES
      state = steps[step] as number
    }
    tags[state / BRANCHES] = tag
  }
  return { steps: Uint16Array.from(steps), tags: Uint8Array.from(tags) }
}

const { steps, tags } = buildTrie()

export function stepInTrie(state: number, code: number): number {
  return code < 128 ? (steps[state + (BRANCH_BY_CODE[code] as number)] as number) : DEAD_END
}

/** The tag whose name leads to a state, or 0. */
export function tagInTrie(state: number): number {
  return tags[state >> 6] as number
}

/** Numbers the names that one page uses beyond the known ones. */
export class TagTable {
  readonly #tags = new Map<string, number>()
  readonly #names: string[] = []

  add(written: string): number {
    const name = asciiLowerCase(written)
    const tag = this.#tags.get(name) ?? TAG_NAMES.length + this.#names.push(name) - 1
    this.#tags.set(name, tag)
    return tag
  }

  /** A name that the scan has not come to yet gets its number now. */
  getTag(name: string): number {
    return knownTag(name) ?? this.add(name)
  }

  getName(tag: number): string {
    return (tag < TAG_NAMES.length ? TAG_NAMES[tag] : this.#names[tag - TAG_NAMES.length]) as string
  }
}
