import { GleaneryError } from '../errors.ts'

/** Whether trying again later may help, because the database cannot be reached now. */
export function isOutage(error: unknown): boolean {
  return error instanceof GleaneryError && error.code === 'unavailable'
}
