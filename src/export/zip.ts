import { pipeline } from 'node:stream'
import { constants, crc32, createDeflateRaw } from 'node:zlib'
import { Zip, type ZipInputFile } from 'fflate'
import { GleaneryError } from '../errors.ts'

export type ZipContent = Iterable<string> | AsyncIterable<string>

const DEFLATE_METHOD = 8
/** Sizes have 32 bits in a plain zip file. */
const MAX_ENTRY_BYTES = 2 ** 32 - 1

async function* withChecksum(content: ZipContent, file: ZipInputFile): AsyncGenerator<Buffer> {
  for await (const text of content) {
    const bytes = Buffer.from(text)
    file.crc = crc32(bytes, file.crc)
    file.size += bytes.length
    if (file.size > MAX_ENTRY_BYTES)
      throw new GleaneryError('too_large', 'This format holds 4 GB at most; narrow the export, or use CSV')
    yield bytes
  }
}

/** fflate writes the container. zlib compresses, since it is faster and works off the main thread. */
export async function* zip(entries: Record<string, ZipContent>): AsyncGenerator<Uint8Array> {
  const ready: Uint8Array[] = []
  const archive = new Zip((error, chunk) => {
    if (error) throw error
    ready.push(chunk)
  })
  for (const [filename, content] of Object.entries(entries)) {
    const file: ZipInputFile = { filename, size: 0, crc: 0, compression: DEFLATE_METHOD }
    archive.add(file)
    const deflate = createDeflateRaw({ level: constants.Z_BEST_SPEED, chunkSize: 256 * 1024 })
    // A failure destroys `deflate`, and so surfaces in this loop.
    for await (const chunk of pipeline(withChecksum(content, file), deflate, () => {})) {
      file.ondata?.(null, chunk, false)
      yield* ready.splice(0)
    }
    file.ondata?.(null, new Uint8Array(), true)
  }
  archive.end()
  yield* ready
}
