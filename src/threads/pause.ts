import { addAbortListener } from 'node:events'

/** Waits for a time, or until `stop` is aborted if that comes first. */
export function pause(ms: number, stop: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    const end = (): void => {
      clearTimeout(timer)
      listening[Symbol.dispose]()
      resolve()
    }
    const timer = setTimeout(end, ms)
    const listening = addAbortListener(stop, end)
  })
}
