import { GleaneryError } from '../../errors.ts'
import type { KeyAction, Role, ScopedKey } from './shapes.ts'

/** A scoped key that a request has presented. */
export interface PresentedKey extends ScopedKey {
  /** Throws `unauthorized` once it has been revoked or has expired. */
  recheck(): Promise<void>
}

/** Who is calling. */
export type Principal = { role: Exclude<Role, 'scoped'>; key?: never } | { role: 'scoped'; key: PresentedKey }

/** What an operation asks of its caller: nothing, any valid key, a key with an action, or the admin key. */
export type Permission = 'none' | 'read' | KeyAction | 'admin'

export function isPermitted({ role, key }: Principal, needs: Permission = 'admin'): boolean {
  if (role === 'admin' || needs === 'none') return true
  if (role === 'none' || needs === 'admin') return false
  return key ? needs === 'read' || key.actions.includes(needs) : needs !== 'crawl'
}

export function describeRefusal({ role, key }: Principal, needs: Permission = 'admin'): GleaneryError {
  if (role === 'none')
    return new GleaneryError('unauthorized', 'Send a valid key in the header "Authorization: Bearer <key>"')
  if (!key)
    return new GleaneryError('forbidden', 'The read key may only query records; this needs the admin key')
  const needed = needs === 'admin' ? 'the admin key' : `the action "${needs}"`
  return new GleaneryError(
    'forbidden',
    `This key allows only ${key.actions.join(', ')}; this needs ${needed}`,
  )
}
