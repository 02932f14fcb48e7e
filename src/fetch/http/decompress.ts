import { pipeline, Readable, type Transform } from 'node:stream'
import {
  brotliDecompressSync,
  createBrotliDecompress,
  createGunzip,
  createInflate,
  createInflateRaw,
  gunzipSync,
  inflateRawSync,
  inflateSync,
  type ZlibOptions,
} from 'node:zlib'
import { noop } from 'es-toolkit'
import { type ByteSource, concatBytes, readBlocks } from '../../document/bytes.ts'
import { errorMessage } from '../../errors.ts'
import { TooLargeError } from '../errors.ts'

const CHUNK_BYTES = 64 * 1024
const GZIP_HEADER_BYTES = 10
const GZIP_TRAILER_BYTES = 8

/** What zlib returns with the option `info`, which its types leave out. */
interface Inflated {
  buffer: Buffer
  engine: { bytesWritten: number }
}

interface Codec {
  decode(bytes: Uint8Array, options: ZlibOptions): Uint8Array
  createStream(options: ZlibOptions): Transform
}

/** The codings of a `Content-Encoding` header, in the order in which they are undone. */
export function listCodings(header: string | undefined): string[] {
  return (
    header
      ?.toLowerCase()
      .trim()
      .split(/\s*,\s*/)
      .reverse() ?? []
  )
}

function findCodec(coding: string, start: Uint8Array): Codec | undefined {
  switch (coding) {
    case 'gzip':
    case 'x-gzip':
      return startsAsGzip(start) ? { decode: gunzip, createStream: createGunzip } : undefined
    case 'deflate':
      // RFC 9110 asks for the zlib wrapper, which many servers leave out.
      return ((start[0] ?? 0) & 0x0f) === 8
        ? { decode: inflateSync, createStream: createInflate }
        : { decode: inflateRawSync, createStream: createInflateRaw }
    case 'br':
      return { decode: brotliDecompressSync, createStream: createBrotliDecompress }
    case 'zstd':
    case 'compress':
      throw decodingError(coding, 'it was not asked for')
    default:
      // Such as `identity`, `none` or a charset in the wrong header, all of which browsers ignore.
      return undefined
  }
}

/** gzip ends with the size of its content. Unpacking into one buffer of that size spares two copies. */
function guessSize(body: Uint8Array, maxBytes: number): number {
  const hasTrailer = startsAsGzip(body) && body.length > GZIP_HEADER_BYTES + GZIP_TRAILER_BYTES
  const size = hasTrailer ? new DataView(body.buffer, body.byteOffset).getUint32(body.length - 4, true) : 0
  return size > CHUNK_BYTES && size <= maxBytes ? size : CHUNK_BYTES
}

function decodingError(coding: string, cause: unknown): Error {
  return new Error(`The response cannot be decompressed as ${coding}: ${errorMessage(cause)}`)
}

/** Undoes one coding. A stream that was cut short is an error, never half a page. */
export function decompress<Bytes extends Uint8Array>(
  body: Bytes,
  coding: string,
  maxBytes: number,
): Bytes | Buffer<ArrayBuffer> {
  const codec = body.length > 0 ? findCodec(coding, body) : undefined
  if (!codec) return body
  try {
    const plain = codec.decode(body, { maxOutputLength: maxBytes, chunkSize: guessSize(body, maxBytes) })
    return plain.length === plain.buffer.byteLength
      ? Buffer.from(plain.buffer as ArrayBuffer)
      : concatBytes([plain])
  } catch (error) {
    const isTooLarge = (error as NodeJS.ErrnoException).code === 'ERR_BUFFER_TOO_LARGE'
    throw isTooLarge ? new TooLargeError(maxBytes) : decodingError(coding, error)
  }
}

/** The same for a body of any size. Undefined if there is nothing to undo. */
export function decompressInPieces(source: ByteSource, coding: string): AsyncIterable<Buffer> | undefined {
  const codec = findCodec(coding, source.read(0, 2))
  async function* decode({ createStream }: Codec): AsyncIterable<Buffer> {
    try {
      const blocks = Readable.from(readBlocks(source), { objectMode: false })
      // The stream that is returned carries any error.
      yield* pipeline(blocks, createStream({ chunkSize: 4 * CHUNK_BYTES }), noop)
    } catch (error) {
      throw decodingError(coding, error)
    }
  }
  return codec && decode(codec)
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

export function startsAsGzip(bytes: Uint8Array): boolean {
  return bytes[0] === 0x1f && (bytes[1] ?? 0x8b) === 0x8b
}
