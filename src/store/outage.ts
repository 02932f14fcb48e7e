import { GleaneryError, messageOf } from '../errors.ts'

/** Whether trying again later may help: PostgreSQL cannot be reached, or is stopping or starting. */
export function isOutage(error: unknown): boolean {
  if (error instanceof GleaneryError) return error.code === 'unavailable'
  const code = String((error as { code?: unknown })?.code)
  return (
    /^(08|57P|53300|ECONN|EPIPE|ETIMEDOUT)/.test(code) ||
    /Connection terminated|not queryable/.test(messageOf(error))
  )
}
