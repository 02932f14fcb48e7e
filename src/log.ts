import pino, { type Logger } from 'pino'

/** JSON lines on standard error, which leaves standard output to results. */
export function createLog(level: string): Logger {
  const destination = pino.destination({ dest: 2, sync: true })
  // A log that cannot be written, as on a full disk, must not end the server.
  destination.on('error', () => {})
  return pino(
    { level, timestamp: pino.stdTimeFunctions.isoTime, formatters: { level: (label) => ({ level: label }) } },
    destination,
  )
}
