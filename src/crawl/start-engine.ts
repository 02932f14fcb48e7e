import { once } from 'node:events'
import { Worker } from 'node:worker_threads'
import { siblingModule, threadOptions } from '../threads/entry.ts'
import type { EngineOptions } from './engine.ts'

/** Far longer than any step of a crawl keeps the thread busy. */
const MAX_SILENCE_MS = 60_000

export interface Engine {
  /** Rejects if it could not start. */
  ready: Promise<unknown>
  /** What is wrong with it, if anything is. */
  findFault(): string | undefined
  /** Commits what has been read, and leaves running crawls to be resumed. */
  stop(): Promise<void>
}

/** Runs the background work in a thread, where it cannot delay a response. */
export function startEngine(options: EngineOptions): Engine {
  const thread = new Worker(siblingModule(import.meta.url, 'engine-thread'), {
    workerData: options,
    ...threadOptions,
  })
  let hasExited = false
  let heardAt = performance.now()
  const exited = new Promise((resolve) => thread.once('exit', resolve)).then(() => {
    hasExited = true
  })
  thread.on('message', () => {
    heardAt = performance.now()
  })
  return {
    ready: once(thread, 'message'),
    findFault() {
      if (hasExited) return 'has stopped, so nothing is crawled or indexed until the server is restarted'
      return performance.now() - heardAt > MAX_SILENCE_MS ? 'has not responded for a minute' : undefined
    },
    async stop() {
      thread.postMessage('stop')
      await exited
    },
  }
}
