import { addAbortListener } from 'node:events'

/** Stops waiting for work, though the work goes on, and then gives undefined. */
export function untilAborted<T>(work: Promise<T>, signal: AbortSignal): Promise<T | undefined> {
  return new Promise((resolve, reject) => {
    const listening = addAbortListener(signal, () => resolve(undefined))
    work.then(resolve, reject).finally(() => listening[Symbol.dispose]())
  })
}
