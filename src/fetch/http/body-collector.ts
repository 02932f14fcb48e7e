import { concatBytes, toByteSource } from '../../document/bytes.ts'
import { mayBeFeed } from '../../document/media-type.ts'
import { TooLargeError } from '../errors.ts'
import { MAX_FEED_BYTES } from '../limits.ts'
import { decompress, decompressInPieces, listCodings, startsAsGzip } from './decompress.ts'
import type { BodyFile, Spool } from './spool.ts'

/** Enough to tell a body's format, and to find a login form in it. */
const HEAD_BYTES = 256 * 1024
/** Real data shrinks 5 to 50 times, and a bomb a thousand times. */
const MAX_COMPRESSION_RATIO = 300

export interface Body {
  /** If there is a `file`, only its start. */
  body: Buffer<ArrayBuffer>
  file?: BodyFile
}

export interface BodyOptions {
  /** The most that is held in memory. */
  maxBytes: number
  /** Takes a feed that is larger. */
  spool: Spool | undefined
  contentType: string | undefined
}

/** Gathers a body in memory or, if it is a large feed, in a file. */
export class BodyCollector {
  size = 0
  readonly #options: BodyOptions
  #chunks: Buffer[] = []
  #file: BodyFile | undefined

  constructor(options: BodyOptions) {
    this.#options = options
  }

  /** How large a body with this start may be. That of an encoded body says nothing, and is left out. */
  getLimit(start: Buffer | undefined): number {
    const { spool, maxBytes, contentType } = this.#options
    return spool && (!start || startsAsGzip(start) || mayBeFeed(contentType, start))
      ? MAX_FEED_BYTES
      : maxBytes
  }

  /** The caller keeps to the limit. */
  add(chunk: Buffer): void {
    this.size += chunk.length
    this.#chunks.push(chunk)
    if (this.size <= this.#options.maxBytes) return
    this.#file ??= (this.#options.spool as Spool).createFile()
    for (const each of this.#chunks.splice(0)) this.#file.append(each)
  }

  discard(): void {
    this.#file?.close()
    this.#chunks = []
  }

  /** Undoes `Content-Encoding`. Where a feed is expected, it also unpacks a file such as `offers.csv.gz`. */
  async finish(contentEncoding: string | undefined): Promise<Body> {
    let collected = this.#take()
    for (const coding of listCodings(contentEncoding)) collected = await this.#decode(collected, coding)
    const isPacked = this.#options.spool && collected.body.length > 1 && startsAsGzip(collected.body)
    return isPacked ? this.#decode(collected, 'gzip') : collected
  }

  #take(): Body {
    const file = this.#file
    return file ? { body: file.read(0, HEAD_BYTES), file } : { body: concatBytes(this.#chunks.splice(0)) }
  }

  async #decode(packed: Body, coding: string): Promise<Body> {
    const { maxBytes, spool } = this.#options
    try {
      if (!packed.file) return { body: decompress(packed.body, coding, maxBytes) }
    } catch (error) {
      if (!spool || !(error instanceof TooLargeError)) throw error
    }
    const pieces = decompressInPieces(packed.file ?? toByteSource(packed.body), coding)
    if (!pieces) return packed
    const plain = new BodyCollector(this.#options)
    try {
      let limit: number | undefined
      for await (const piece of pieces) {
        limit ??= this.getLimit(piece)
        const size = plain.size + piece.length
        if (size > limit) throw new TooLargeError(limit)
        // The ratio is to the response as it came, so that layers of compression do not multiply it.
        if (size > Math.max(maxBytes, this.size * MAX_COMPRESSION_RATIO))
          throw new TooLargeError(maxBytes, `it unpacks to over ${MAX_COMPRESSION_RATIO} times its size`)
        plain.add(piece)
      }
      return plain.#take()
    } catch (error) {
      plain.discard()
      throw error
    } finally {
      packed.file?.close()
    }
  }
}
