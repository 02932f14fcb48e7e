/** Follow the page, so that every loop ends without a test for the end. The spaces fill the last word. */
const SENTINELS = Buffer.from(`<"'>>   `)
/** Pages up to this length are copied into memory that is used again and again. */
const scratch = new Uint8Array(1 << 20)

/** A page's bytes, laid out for the scan. One lasts until the next is made. */
export class PaddedPage {
  readonly length: number
  readonly codes: Uint8Array
  readonly #words: DataView

  constructor(bytes: Uint8Array) {
    const size = bytes.length + SENTINELS.length
    this.length = bytes.length
    this.codes = size > scratch.length ? new Uint8Array(size) : scratch
    this.codes.set(bytes)
    this.codes.set(SENTINELS, bytes.length)
    this.#words = new DataView(this.codes.buffer)
  }

  /** The next `<`, `>` or quote, at worst its sentinel. Four bytes at a time beats the call of a native search. */
  find(code: number, from: number): number {
    const words = this.#words
    const wanted = Math.imul(code, 0x01010101)
    for (let at = from; ; at += 4) {
      const word = words.getInt32(at, true) ^ wanted
      // The lowest bit that is left marks the first byte that is zero.
      const zeros = (word - 0x01010101) & ~word & 0x80808080
      if (zeros !== 0) return at + ((31 - Math.clz32(zeros & -zeros)) >> 3)
    }
  }
}
