const INITIAL_SLOTS = 2 ** 12
const MAX_LOAD = 0.75
/** Two words of hash, and the value. */
const SLOT_WORDS = 3

/** 64 bits of a hash. */
export type Hash = [low: number, high: number]

export function readHash(bytes: Buffer, at: number): Hash {
  return [bytes.readUInt32LE(at), bytes.readUInt32LE(at + 4)]
}

/** An id is a hash in Base64 already. Its first characters may be its parent's. */
export function hashId(id: string): Hash {
  return readHash(Buffer.from(id.slice(-12), 'base64url'), 1)
}

/** A positive number for each of millions of hashes, in a fraction of the memory of a `Map`. */
export class HashTable {
  #slots = new Uint32Array(INITIAL_SLOTS * SLOT_WORDS)
  #size = 0

  /** Zero if there is none. */
  get([low, high]: Hash): number {
    return this.#slots[this.#find(low, high) + 2] as number
  }

  set([low, high]: Hash, value: number): void {
    if (this.#size * SLOT_WORDS > this.#slots.length * MAX_LOAD) this.#grow()
    this.#put(low, high, value)
  }

  #find(low: number, high: number): number {
    const slots = this.#slots
    let at = (low & (slots.length / SLOT_WORDS - 1)) * SLOT_WORDS
    while (slots[at + 2] !== 0 && (slots[at] !== low || slots[at + 1] !== high))
      at = (at + SLOT_WORDS) % slots.length
    return at
  }

  #put(low: number, high: number, value: number): void {
    const at = this.#find(low, high)
    if (this.#slots[at + 2] === 0) this.#size++
    this.#slots[at] = low
    this.#slots[at + 1] = high
    this.#slots[at + 2] = value
  }

  #grow(): void {
    const old = this.#slots
    this.#slots = new Uint32Array(old.length * 2)
    this.#size = 0
    for (let at = 0; at < old.length; at += SLOT_WORDS)
      if (old[at + 2]) this.#put(old[at] as number, old[at + 1] as number, old[at + 2] as number)
  }
}
