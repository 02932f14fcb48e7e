import { brotliDecompressSync, gunzipSync, inflateRawSync, inflateSync, type ZlibOptions } from 'node:zlib'
import { errorMessage } from '../../errors.ts'
import { PermanentError } from '../errors.ts'

const GZIP_HEADER_BYTES = 10
const GZIP_TRAILER_BYTES = 8

/** What zlib returns with the option `info`, which its types leave out. */
interface Inflated {
  buffer: Buffer
  engine: { bytesWritten: number }
}

export function tooLargeError(maxBytes: number): PermanentError {
  return new PermanentError(`The response is too large: over the limit of ${maxBytes / 2 ** 20} MB`)
}

/** Undoes `Content-Encoding`. A stream that was cut short is an error, never half a page. */
export function decompress(body: Uint8Array, codings: string, maxBytes: number): Buffer<ArrayBuffer> {
  const options = { maxOutputLength: maxBytes, chunkSize: 64 * 1024 }
  try {
    const plain = codings
      .toLowerCase()
      .split(',')
      .reduceRight(
        (bytes, coding) => (bytes.length > 0 ? decode(coding.trim(), bytes, options) : bytes),
        body,
      )
    return Buffer.from(new Uint8Array(plain).buffer)
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ERR_BUFFER_TOO_LARGE') throw tooLargeError(maxBytes)
    throw new Error(`The response cannot be decompressed as ${codings}: ${errorMessage(error)}`)
  }
}

function decode(coding: string, bytes: Uint8Array, options: ZlibOptions): Uint8Array {
  switch (coding) {
    case 'gzip':
    case 'x-gzip':
      return startsAsGzip(bytes) ? gunzip(bytes, options) : bytes
    case 'deflate':
      // RFC 9110 asks for the zlib wrapper, which many servers leave out.
      return ((bytes[0] ?? 0) & 0x0f) === 8 ? inflateSync(bytes, options) : inflateRawSync(bytes, options)
    case 'br':
      return brotliDecompressSync(bytes, options)
    case 'zstd':
    case 'compress':
      throw new Error('it was not asked for')
    default:
      // Such as `identity`, `none` or a charset in the wrong header, all of which browsers ignore.
      return bytes
  }
}

function gunzip(bytes: Uint8Array, options: ZlibOptions): Uint8Array {
  try {
    return gunzipSync(bytes, options)
  } catch (error) {
    if (!/unexpected end|incorrect header/.test(errorMessage(error))) throw error
    // Some servers omit the trailer or print after it. The stream inside shows whether it is complete.
    const stream = bytes.subarray(GZIP_HEADER_BYTES)
    const { buffer, engine } = inflateRawSync(stream, { ...options, info: true }) as unknown as Inflated
    // What follows may be a further member of the same body, and that is the one which was cut short.
    const next = stream.subarray(engine.bytesWritten + GZIP_TRAILER_BYTES)
    if (startsAsGzip(next)) throw error
    return buffer
  }
}

function startsAsGzip(bytes: Uint8Array): boolean {
  return bytes[0] === 0x1f && (bytes[1] ?? 0x8b) === 0x8b
}
