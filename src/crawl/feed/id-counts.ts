const INITIAL_SLOTS = 2 ** 12
const MAX_LOAD = 0.75
/** Two words of hash, and the count. */
const SLOT_WORDS = 3

/** A count for each of millions of ids. It keeps 64 bits of each id, in a tenth of the memory of a `Map`. */
export class IdCounts {
  #slots = new Uint32Array(INITIAL_SLOTS * SLOT_WORDS)
  #size = 0

  get(id: string): number {
    return this.#slots[this.#find(...hashId(id)) + 2] as number
  }

  /** The count is above zero. */
  set(id: string, count: number): void {
    if (this.#size * SLOT_WORDS > this.#slots.length * MAX_LOAD) this.#grow()
    this.#put(...hashId(id), count)
  }

  #find(low: number, high: number): number {
    const slots = this.#slots
    let at = (low % (slots.length / SLOT_WORDS)) * SLOT_WORDS
    while (slots[at + 2] !== 0 && (slots[at] !== low || slots[at + 1] !== high))
      at = (at + SLOT_WORDS) % slots.length
    return at
  }

  #put(low: number, high: number, count: number): void {
    const at = this.#find(low, high)
    if (this.#slots[at + 2] === 0) this.#size++
    this.#slots[at] = low
    this.#slots[at + 1] = high
    this.#slots[at + 2] = count
  }

  #grow(): void {
    const old = this.#slots
    this.#slots = new Uint32Array(old.length * 2)
    this.#size = 0
    for (let at = 0; at < old.length; at += SLOT_WORDS)
      if (old[at + 2]) this.#put(old[at] as number, old[at + 1] as number, old[at + 2] as number)
  }
}

/** An id is a hash in Base64 already. Its first characters may be its parent's. */
function hashId(id: string): [low: number, high: number] {
  const bytes = Buffer.from(id.slice(-12), 'base64url')
  return [bytes.readUInt32LE(1), bytes.readUInt32LE(5)]
}
