import { MessageChannel } from 'node:worker_threads'
import { sumBy } from 'es-toolkit'
import { copyInto } from '../../document/bytes.ts'
import type { ExtractorInput } from './page-result.ts'

/** A batch holds the pages that fit in one buffer. A larger page gets a larger buffer. */
export const BUFFER_BYTES = 4 * 2 ** 20

/**
 * Shared memory in which bodies go to an extractor thread. Transferred buffers would trigger full garbage collections
 * there, and once a thread has detached a buffer itself, V8 adds a check to every typed array read in it.
 */
export class SharedBufferPool {
  readonly #spare: Buffer[] = []

  /** Moves the pages' bodies into a shared buffer for as long as the work takes. */
  async withSharedBodies<Result>(pages: ExtractorInput[], work: () => Promise<Result>): Promise<Result> {
    const size = sumBy(pages, ({ body }) => body.length)
    let shared = this.#spare.pop()
    if (!shared || shared.length < size)
      shared = Buffer.from(
        new SharedArrayBuffer(BUFFER_BYTES * 2 ** Math.max(0, Math.ceil(Math.log2(size / BUFFER_BYTES)))),
      )
    const bodies = pages.map(({ body }) => body)
    let end = 0
    for (const page of pages) {
      copyInto(shared, page.body, end)
      page.body = shared.subarray(end, end + page.body.length)
      end += page.body.length
    }
    free(bodies)
    try {
      return await work()
    } finally {
      this.#spare.push(shared)
    }
  }
}

const { port1: closedPort } = new MessageChannel()
closedPort.close()

/** Transferring buffers to a closed port frees them at once. Each must have a buffer of its own. */
function free(bodies: Uint8Array[]): void {
  closedPort.postMessage(
    undefined,
    bodies.map(({ buffer }) => buffer as ArrayBuffer),
  )
}
