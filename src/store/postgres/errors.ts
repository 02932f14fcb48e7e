import pg from 'pg'
import { type ErrorCode, errorMessage, GleaneryError } from '../../errors.ts'

/** SQLSTATEs of a server that is stopping or starting, has ended the session, or has become a standby. */
const OUTAGE = /^(08|57P|53300|25P03|25006)/
const DISK_FULL = '53100'
const NO_PRIVILEGE = '42501'

export function postgresError(code: ErrorCode, cause: unknown): GleaneryError {
  // When every IP address of a host fails, Node gives their errors in one that has no message.
  const causes = cause instanceof AggregateError ? cause.errors : [cause]
  return new GleaneryError(code, `PostgreSQL: ${causes.map(errorMessage).join('; ')}`)
}

/** Gives a code to the server's errors that are no fault of the query. */
export function explainError(error: unknown): unknown {
  if (!(error instanceof pg.DatabaseError)) return error
  if (OUTAGE.test(error.code ?? '')) return postgresError('unavailable', error)
  if (error.code === DISK_FULL) return postgresError('disk_full', error)
  if (error.code !== NO_PRIVILEGE) return error
  return postgresError(
    'setting_invalid',
    `${error.message}. The role in GLEANERY_DATABASE_URL must own Gleanery's tables, and needs CREATE on their schema to install or upgrade them.`,
  )
}
