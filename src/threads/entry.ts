import { setPriority } from 'node:os'
import { extname } from 'node:path'
import { setFlagsFromString } from 'node:v8'

export const HEAP_LIMIT_MB = 1500

export const threadOptions = {
  resourceLimits: { maxOldGenerationSizeMb: HEAP_LIMIT_MB, maxYoungGenerationSizeMb: 24 },
  // TypeScript sources need this process's loader. Compiled code must not inherit a host program's flags.
  execArgv: import.meta.url.endsWith('.ts') ? undefined : [],
}

/**
 * Lets the process's heaps grow 2.5 times between full collections. By itself V8 allows a limited heap less, and the
 * buffers of a crawl then set off one after another. Threads start a little slower afterwards.
 */
export function relaxHeapGrowth(): void {
  setFlagsFromString('--heap-growing-percent=150')
}

/** The opposite, while work fills a heap with data that stays. */
export function tightenHeapGrowth(): void {
  setFlagsFromString('--heap-growing-percent=25')
}

/** The file of a thread that lies beside a module, whether that runs as source or compiled. */
export function siblingModule(moduleUrl: string, name: string): URL {
  return new URL(`./${name}${extname(moduleUrl)}`, moduleUrl)
}

/** Reading is a crawl's slowest stage, so the engine, with the threads that it starts from then on, comes last. */
const NICENESS = { tasks: 8, engine: 16 }

/** Lets the API's thread go first. Only on Linux is a priority the thread's rather than the process's. */
export function lowerThreadPriority(role: keyof typeof NICENESS): void {
  if (process.platform !== 'linux') return
  try {
    setPriority(NICENESS[role])
  } catch {
    // The thread was started at a lower priority still.
  }
}
