import { setPriority } from 'node:os'
import { extname } from 'node:path'

/** Under a limit of 2 GB, V8 also lets a heap grow far less between collections. */
export const threadLimits = { maxOldGenerationSizeMb: 1500, maxYoungGenerationSizeMb: 24 }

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
