// The page that is being scanned. The array is never replaced, so V8 can treat its address and length as
// constants, which is far faster. Only the part that pages have reached takes up memory.
import { copyInto } from '../bytes.ts'
import { bailOut } from './unsupported.ts'

/** These bytes follow the page, so that every loop ends without a test for the end. The spaces fill the last word. */
const SENTINELS = Buffer.from(`<"'>>   `)

export const codes = new Uint8Array(32 * 2 ** 20)
const scratch = Buffer.from(codes.buffer)
const words = new DataView(codes.buffer)

export function loadPage(bytes: Buffer): void {
  if (bytes.length + SENTINELS.length > codes.length) bailOut('an enormous page')
  copyInto(scratch, bytes, 0)
  codes.set(SENTINELS, bytes.length)
}

/** The next `<`, `>` or quote, at worst its sentinel. Four bytes at a time beats the call of a native search. */
export function find(code: number, from: number): number {
  const wanted = Math.imul(code, 0x01010101)
  for (let at = from; ; at += 4) {
    const word = words.getInt32(at, true) ^ wanted
    // The lowest bit that is left marks the first byte that is zero.
    const zeros = (word - 0x01010101) & ~word & 0x80808080
    if (zeros !== 0) return at + ((31 - Math.clz32(zeros & -zeros)) >> 3)
  }
}
