import pino, { type Logger } from 'pino'
import { strictRedactor } from './credentials/redactor.ts'
import { errorMessage } from './errors.ts'

/** JSON lines on standard error, which leaves standard output to results. */
export function createLog(level: string): Logger {
  const destination = pino.destination({ dest: 2, sync: true })
  // A log that cannot be written, as on a full disk, must not end the server.
  destination.on('error', () => {})
  return pino(
    {
      level,
      timestamp: pino.stdTimeFunctions.isoTime,
      formatters: { level: (label) => ({ level: label }) },
      // Any error's message may hold a URL.
      hooks: { streamWrite: (line) => strictRedactor.redact(line) },
    },
    destination,
  )
}

export interface FailureReporter {
  report(error: unknown): void
  /** Call it after a success. */
  clear(): void
}

const REPEAT_MS = 60_000

/** For work that is tried again and again: logs each cause at once, and then once a minute while it lasts. */
export function reportFailures(log: Logger, what: string): FailureReporter {
  let last: { cause: string; at: number } | undefined
  return {
    report(error) {
      const cause = errorMessage(error)
      if (cause === last?.cause && performance.now() - last.at < REPEAT_MS) return
      last = { cause, at: performance.now() }
      log.error(`${what}: ${cause}`)
    },
    clear() {
      last = undefined
    },
  }
}
