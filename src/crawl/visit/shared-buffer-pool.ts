import { MessageChannel } from 'node:worker_threads'
import { copyInto } from '../../document/fast-html/bytes.ts'
import type { ExtractorInput } from './page-result.ts'

/** Pages are taken for one tray while they fit. A larger page gets a larger tray. */
export const BUFFER_BYTES = 4 * 2 ** 20

/**
 * Shared memory in which bodies go to a reader. Left to its collector they would set off full collections,
 * and once a thread has freed a buffer itself, V8 checks every read of every array in it.
 */
export class SharedBufferPool {
  readonly #spare: Buffer[] = []

  /** Moves the pages' bodies into a tray for as long as the work takes. */
  async withSharedBodies<Result>(pages: ExtractorInput[], work: () => Promise<Result>): Promise<Result> {
    const size = pages.reduce((sum, { body }) => sum + body.length, 0)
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

/** Moving bodies to nowhere frees them now. Each must have a buffer of its own. */
function free(bodies: Uint8Array[]): void {
  closedPort.postMessage(
    undefined,
    bodies.map(({ buffer }) => buffer as ArrayBuffer),
  )
}
