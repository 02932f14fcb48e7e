import { MessageChannel } from 'node:worker_threads'
import { copyInto } from '../../extract/outline/bytes.ts'
import type { PageToRead } from './reading.ts'

/** Pages are taken for one tray while they fit. A larger page gets a larger tray. */
export const TRAY_BYTES = 4 * 2 ** 20

/**
 * Shared memory in which bodies go to a reader. Left to its collector they would set off full collections,
 * and once a thread has freed a buffer itself, V8 checks every read of every array in it.
 */
export class Trays {
  readonly #spare: Buffer[] = []

  /** Moves the pages' bodies into a tray for as long as the work takes. */
  async serve<Result>(pages: PageToRead[], work: () => Promise<Result>): Promise<Result> {
    const size = pages.reduce((sum, { body }) => sum + body.length, 0)
    let tray = this.#spare.pop()
    if (!tray || tray.length < size)
      tray = Buffer.from(
        new SharedArrayBuffer(TRAY_BYTES * 2 ** Math.max(0, Math.ceil(Math.log2(size / TRAY_BYTES)))),
      )
    const bodies = pages.map(({ body }) => body)
    let end = 0
    for (const page of pages) {
      copyInto(tray, page.body, end)
      page.body = tray.subarray(end, end + page.body.length)
      end += page.body.length
    }
    free(bodies)
    try {
      return await work()
    } finally {
      this.#spare.push(tray)
    }
  }
}

const { port1: nowhere } = new MessageChannel()
nowhere.close()

/** Moving bodies to nowhere frees them now. Each must have a buffer of its own. */
function free(bodies: Uint8Array[]): void {
  nowhere.postMessage(
    undefined,
    bodies.map(({ buffer }) => buffer as ArrayBuffer),
  )
}
