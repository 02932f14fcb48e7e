import { existsSync } from 'node:fs'
import { homedir } from 'node:os'
import { join } from 'node:path'
import { postgresError } from './errors.ts'

/** What libpq tries for each `sslmode`, in order: https://www.postgresql.org/docs/current/libpq-ssl.html */
const ATTEMPTS = new Map([
  ['disable', ['disable']],
  ['allow', ['disable', 'require']],
  ['prefer', ['require', 'disable']],
  ['require', ['require']],
  ['no-verify', ['require']],
  ['verify-ca', ['verify-ca']],
  ['verify-full', ['verify-full']],
])
const CERTIFICATES = { sslrootcert: 'root.crt', sslcert: 'postgresql.crt', sslkey: 'postgresql.key' }

/** The URLs to try in turn so that `pg`, which never falls back by itself, treats TLS as libpq does. */
export function listUrlsToTry(url: string, env: NodeJS.ProcessEnv = process.env): string[] {
  // A URL with a user and no host, as for a Unix socket, is not one that `URL` takes.
  const [base = '', ...query] = url.split('?')
  const params = new URLSearchParams(query.join('?'))
  for (const [name, file] of Object.entries(CERTIFICATES)) {
    const usual = join(homedir(), '.postgresql', file)
    const path = params.get(name) ?? env[`PG${name.toUpperCase()}`] ?? (existsSync(usual) && usual)
    if (path) params.set(name, path)
  }
  const trustsSystem = params.get('sslrootcert') === 'system'
  const implied = trustsSystem || ['true', '1'].includes(params.get('ssl') ?? '') ? 'verify-full' : 'prefer'
  const mode = params.get('sslmode') ?? (env.PGSSLMODE || implied)
  const attempts = ATTEMPTS.get(mode)
  if (!attempts)
    throw postgresError(
      'setting_invalid',
      `sslmode is "${mode}", not one of ${[...ATTEMPTS.keys()].join(', ')}`,
    )
  if (trustsSystem && mode !== 'verify-full')
    throw postgresError('setting_invalid', `sslrootcert=system needs sslmode=verify-full, not ${mode}`)
  if (trustsSystem) params.delete('sslrootcert')
  params.set('uselibpqcompat', 'true')
  const host = params.get('host') ?? (/\/\/(?:[^/]*@)?([^/:]*)/.exec(base)?.[1] || env.PGHOST)
  const isUnixSocket = /^(\/|%2f)/i.test(host ?? '')
  return (isUnixSocket ? ['disable'] : attempts).map((attempt) => {
    params.set('sslmode', attempt)
    return `${base}?${params}`
  })
}
