import { setPriority } from 'node:os'
import { extname } from 'node:path'

/** The file of a thread that lies beside a module, whether that runs as source or compiled. */
export function siblingModule(moduleUrl: string, name: string): URL {
  return new URL(`./${name}${extname(moduleUrl)}`, moduleUrl)
}

/** Lets the API's thread go first. Only on Linux is a priority the thread's rather than the process's. */
export function yieldToApi(): void {
  if (process.platform !== 'linux') return
  try {
    setPriority(10)
  } catch {
    // The process was started at a lower priority still.
  }
}
