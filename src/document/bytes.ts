// A page is scanned as UTF-8. All markup is ASCII, so only what a rule reads has to become text.

export const LESS_THAN = 0x3c
export const GREATER_THAN = 0x3e
export const SLASH = 0x2f
export const EQUALS = 0x3d
export const QUOTE = 0x22
export const APOSTROPHE = 0x27
export const AMPERSAND = 0x26

export function isSpace(code: number | undefined): boolean {
  return code === 0x20 || code === 0x0a || code === 0x09 || code === 0x0d || code === 0x0c
}

export function endsName(code: number): boolean {
  return code <= GREATER_THAN && (code === GREATER_THAN || code === SLASH || isSpace(code))
}

export function skipSpace(bytes: Uint8Array, from: number, end = bytes.length): number {
  let at = from
  while (at < end && isSpace(bytes[at])) at++
  return at
}

export function decodeRange(bytes: Buffer, start: number, end: number): string {
  return bytes.toString(undefined, start, end)
}

/** Whether the bytes at a position equal the character codes of `wanted`. */
export function startsWithAt(bytes: Uint8Array, at: number, wanted: string): boolean {
  if (at + wanted.length > bytes.length) return false
  for (let index = 0; index < wanted.length; index++)
    if (bytes[at + index] !== wanted.charCodeAt(index)) return false
  return true
}

/** The same for lower-case letters, ignoring the case of the bytes. */
export function startsWithLettersAt(bytes: Uint8Array, at: number, letters: string): boolean {
  if (at + letters.length > bytes.length) return false
  for (let index = 0; index < letters.length; index++)
    if (((bytes[at + index] as number) | 0x20) !== letters.charCodeAt(index)) return false
  return true
}

/** Unlike `set` and `copy`, this is as fast when either side is shared memory. */
export function copyInto(target: Buffer, bytes: Uint8Array, at: number): void {
  if (bytes.length > 0) target.fill(bytes, at, at + bytes.length)
}

/** Unlike `Buffer.concat`, never gives a slice of the shared pool, which could not be transferred. */
export function concatBytes(pieces: Uint8Array[]): Buffer<ArrayBuffer> {
  const whole = Buffer.allocUnsafeSlow(pieces.reduce((size, { length }) => size + length, 0))
  let offset = 0
  for (const piece of pieces) {
    whole.set(piece, offset)
    offset += piece.length
  }
  return whole
}

/** Bytes that may be too many to hold in memory. */
export interface ByteSource {
  size: number
  read(start: number, end: number): Buffer
}

export function toByteSource({ buffer, byteOffset, length }: Uint8Array): ByteSource {
  const bytes = Buffer.from(buffer, byteOffset, length)
  return { size: length, read: (start, end) => bytes.subarray(start, end) }
}

const BLOCK_BYTES = 2 ** 20

export function* readBlocks(source: ByteSource): Iterable<Buffer> {
  for (let start = 0; start < source.size; start += BLOCK_BYTES) yield source.read(start, start + BLOCK_BYTES)
}
