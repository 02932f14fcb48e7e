// Temporary files for the responses that are too large to hold in memory.
import { randomUUID } from 'node:crypto'
import { closeSync, openSync, readSync, statfsSync, unlinkSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import type { ByteSource } from '../../document/bytes.ts'
import { errorMessage } from '../../errors.ts'
import { PermanentError } from '../errors.ts'

/** The store may be on the same disk, and must not find it full. */
const MIN_FREE_BYTES = 256 * 2 ** 20
const FREE_SPACE_INTERVAL_BYTES = 16 * 2 ** 20

function storageError(cause: string): PermanentError {
  return new PermanentError(
    `The response cannot be kept in ${tmpdir()}: ${cause}. Set TMPDIR to another folder`,
  )
}

/** A file with no name, so that nothing is left of it after a crash. */
export class BodyFile implements ByteSource {
  size = 0
  #descriptor: number | undefined
  #checkedUpTo = 0

  constructor() {
    const path = join(tmpdir(), `gleanery-${randomUUID()}`)
    try {
      this.#descriptor = openSync(path, 'wx+', 0o600)
      unlinkSync(path)
    } catch (error) {
      throw storageError(errorMessage(error))
    }
  }

  append(bytes: Uint8Array): void {
    if (this.size >= this.#checkedUpTo) {
      const { bavail, bsize } = statfsSync(tmpdir())
      if (bavail * bsize < MIN_FREE_BYTES)
        throw storageError(`less than ${MIN_FREE_BYTES / 2 ** 20} MB would be left free`)
      this.#checkedUpTo = this.size + FREE_SPACE_INTERVAL_BYTES
    }
    writeFileSync(this.#getDescriptor(), bytes)
    this.size += bytes.length
  }

  read(start: number, end: number): Buffer<ArrayBuffer> {
    const bytes = Buffer.allocUnsafeSlow(Math.min(end, this.size) - start)
    if (readSync(this.#getDescriptor(), bytes, 0, bytes.length, start) < bytes.length)
      throw storageError('it could not be read back')
    return bytes
  }

  close(): void {
    if (this.#descriptor !== undefined) closeSync(this.#descriptor)
    this.#descriptor = undefined
  }

  #getDescriptor(): number {
    if (this.#descriptor === undefined) throw new PermanentError('The crawl was stopped')
    return this.#descriptor
  }
}

/** The files of one request. Whoever sends it closes them, whatever became of it. */
export class Spool {
  readonly #files: BodyFile[] = []

  createFile(): BodyFile {
    const file = new BodyFile()
    this.#files.push(file)
    return file
  }

  close(): void {
    for (const file of this.#files.splice(0)) file.close()
  }
}
