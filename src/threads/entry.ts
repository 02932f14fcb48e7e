import { setPriority } from 'node:os'
import { extname } from 'node:path'

export const HEAP_LIMIT_MB = 1500

export const threadOptions = {
  // Under a limit of 2 GB, V8 also lets a heap grow far less between collections.
  resourceLimits: { maxOldGenerationSizeMb: HEAP_LIMIT_MB, maxYoungGenerationSizeMb: 24 },
  // Sources need the loader that this process has. Else the flags of a host program could only do harm.
  execArgv: import.meta.url.endsWith('.ts') ? undefined : [],
}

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
