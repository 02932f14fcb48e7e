import { buffer } from 'node:stream/consumers'
import { crc32 } from 'node:zlib'
import type { Entry, ZipFile } from 'yauzl'
import type { ConvertOptions } from './formats/format.ts'
import { MAX_UNPACKED_BYTES, pageError } from './limits.ts'

/** The second is that of an empty archive. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: these are the bytes that the format defines.
export const ZIP_SIGNATURE = /^PK(?:\x03\x04|\x05\x06)/
const MAX_FILES = 10_000

export function toBuffer(body: Uint8Array): Buffer {
  return Buffer.from(body.buffer, body.byteOffset, body.length)
}

/** Reads only the archive's directory. */
export async function openZip(body: Uint8Array): Promise<{ archive: ZipFile; entries: Entry[] }> {
  const { default: yauzl } = await import('yauzl')
  const archive = await yauzl.fromBufferPromise(toBuffer(body))
  if (archive.entryCount > MAX_FILES) throw pageError(`The archive holds more than ${MAX_FILES} files`)
  const entries: Entry[] = []
  for await (const entry of archive.eachEntry()) if (!entry.fileName.endsWith('/')) entries.push(entry)
  return { archive, entries }
}

/** The files by their paths. The library stops at one that is larger than the directory says. */
export async function unpackZip(
  body: Uint8Array,
  budget: ConvertOptions['budget'],
): Promise<Map<string, Buffer>> {
  const { archive, entries } = await openZip(body)
  if (entries.some((entry) => entry.isEncrypted()))
    throw pageError('The ZIP is locked with a password. Save a copy without one')
  for (const { uncompressedSize } of entries) budget.bytes -= uncompressedSize
  if (budget.bytes < 0)
    throw pageError(`The file unpacks to more than the limit of ${MAX_UNPACKED_BYTES / 2 ** 20} MB`)
  const files = new Map<string, Buffer>()
  for (const entry of entries) {
    const file = await buffer(await archive.openReadStreamPromise(entry))
    if (crc32(file) !== entry.crc32) throw new Error(`${entry.fileName} fails its checksum`)
    files.set(entry.fileName, file)
  }
  return files
}
