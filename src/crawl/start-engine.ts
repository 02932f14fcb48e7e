import { once } from 'node:events'
import { Worker } from 'node:worker_threads'
import { siblingModule, threadOptions } from '../threads/entry.ts'
import type { EngineOptions } from './engine.ts'

export interface Engine {
  /** Rejects if it could not start. */
  ready: Promise<unknown>
  /** Commits what has been read, and leaves running crawls to be resumed. */
  stop(): Promise<void>
}

/** Runs the background work in a thread, where it cannot delay an answer. */
export function startEngine(options: EngineOptions): Engine {
  const thread = new Worker(siblingModule(import.meta.url, 'engine-thread'), {
    workerData: options,
    ...threadOptions,
  })
  const exited = new Promise((resolve) => thread.once('exit', resolve))
  return {
    ready: once(thread, 'message'),
    async stop() {
      thread.postMessage('stop')
      await exited
    },
  }
}
