// Each element carries a 32-bit Bloom filter of the words in its indexed attributes, such as `class`.
// A search reads the attributes of only those elements whose filter has the bits of the wanted word.

export const ALL_BLOOM_BITS = -1

/** By first letter: class, data-*, id, itemprop, name, property, role and the like, but not href or style. */
const INDEXED_INITIALS = [...'cdinpr'].reduce((bits, letter) => bits | (1 << (letter.charCodeAt(0) & 31)), 0)

export function isIndexedAttribute(initial: number): boolean {
  return (INDEXED_INITIALS & (1 << (initial & 31))) !== 0
}

/** Whether a character is hashed as it stands. Letter case does not count. */
export function isHashable(code: number): boolean {
  return code > 0x27 && code < 0x7f
}

export function extendHash(hash: number, code: number): number {
  return ((hash << 5) - hash + (code | 0x20)) | 0
}

export function hashToBloomBits(hash: number): number {
  const mixed = Math.imul(hash, 0x9e3779b1)
  return (1 << (mixed >>> 27)) | (1 << (mixed >>> 22)) | (1 << (mixed >>> 17))
}

/** The bits of every element in which an attribute has these words; none if the filter cannot tell. */
export function computeBloomBits(attribute: string, words: string): number {
  if (!/^[a-z]/.test(attribute) || !isIndexedAttribute(attribute.charCodeAt(0))) return 0
  let bits = 0
  for (const word of words.split(' ')) {
    const codes = [...word].map((character) => character.charCodeAt(0))
    if (word && codes.every(isHashable)) bits |= hashToBloomBits(codes.reduce(extendHash, 0))
  }
  return bits
}
