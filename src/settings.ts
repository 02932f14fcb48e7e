import { resolve } from 'node:path'
import { closest } from 'fastest-levenshtein'
import { GleaneryError } from './errors.ts'

export interface Settings {
  host: string
  port: number
  dataFolder: string
  /** Where absent, one is made at the first start and kept in the data folder. */
  adminKey?: string
  readKey?: string
  publicRead: boolean
  allowHosts: string[]
  plugins: string[]
  /** A URL, or `off`. Where absent, a child process is started. */
  meiliUrl?: string
  meiliKey?: string
  databaseUrl?: string
  /** Origins whose pages may call the API; `*` is any. */
  corsOrigins: string[]
  /** Requests a minute from one IP address without the admin key; 0 is no limit. */
  rateLimit: number
  /** How long a query may take, waiting included. */
  queryTimeoutMs: number
  /** IP addresses of reverse proxies whose `X-Forwarded-For` is believed. */
  trustProxy: string[]
  logLevel: string
  /** Most requests at once from this process for one crawl. */
  workerConnections: number
  /** Older history is pruned. Where absent, all is kept. */
  historyMaxAgeMs?: number
  /** The budget for the kept pages of all templates. */
  keptPagesBytes: number
}

const LOG_LEVELS = ['trace', 'debug', 'info', 'warn', 'error', 'fatal', 'silent']
const UNIT_MS: Record<string, number> = { s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 }

export function readSettings(environment: NodeJS.ProcessEnv = process.env): Settings {
  const text = (name: string): string | undefined => environment[`GLEANERY_${name}`]?.trim() || undefined
  const refuse = (name: string, expected: string): never => {
    throw new GleaneryError('setting_invalid', `GLEANERY_${name} must be ${expected}`)
  }
  const list = (name: string): string[] =>
    text(name)
      ?.split(/\s*,\s*/)
      .filter(Boolean) ?? []
  const integer = (name: string, fallback: number, min: number, max: number): number => {
    const value = Number(text(name) ?? fallback)
    return Number.isInteger(value) && value >= min && value <= max
      ? value
      : refuse(name, `a whole number from ${min} to ${max}, not "${text(name)}"`)
  }
  const choice = (name: string, fallback: string, choices: string[]): string => {
    const value = text(name)?.toLowerCase() ?? fallback
    return choices.includes(value)
      ? value
      : refuse(name, `one of ${choices.join(', ')}, not "${value}". Did you mean ${closest(value, choices)}?`)
  }
  // The value stays out of the message, as a URL may hold a password.
  const matching = (name: string, pattern: RegExp, expected: string): string | undefined => {
    const value = text(name)
    return value === undefined || pattern.test(value) ? value : refuse(name, expected)
  }
  const duration = (name: string): number | undefined => {
    const value = matching(
      name,
      /^[1-9]\d{0,5}[smhd]$/,
      'a whole number and one of d, h, m or s, such as 90d',
    )
    return value === undefined ? undefined : Number.parseInt(value, 10) * (UNIT_MS[value.slice(-1)] as number)
  }

  return {
    host: text('HOST') ?? '127.0.0.1',
    port: integer('PORT', 4000, 0, 65_535),
    dataFolder: resolve(text('DATA') ?? 'data'),
    adminKey: text('ADMIN_KEY'),
    readKey: text('READ_KEY'),
    publicRead: choice('PUBLIC_READ', 'false', ['true', 'false']) === 'true',
    allowHosts: list('ALLOW_HOSTS'),
    plugins: list('PLUGINS'),
    meiliUrl: matching('MEILI_URL', /^(off$|https?:\/\/)/, 'an http or https URL, or "off"'),
    meiliKey: text('MEILI_KEY'),
    databaseUrl: matching('DATABASE_URL', /^postgres(ql)?:\/\//, 'a postgres:// URL'),
    corsOrigins: list('CORS_ORIGINS'),
    rateLimit: integer('RATE_LIMIT', 6000, 0, 1e9),
    queryTimeoutMs: integer('QUERY_TIMEOUT_MS', 30_000, 1, 86_400_000),
    trustProxy: list('TRUST_PROXY'),
    logLevel: choice('LOG_LEVEL', 'info', LOG_LEVELS),
    workerConnections: integer('WORKER_CONNECTIONS', 256, 1, 4096),
    keptPagesBytes: integer('KEPT_PAGES_MB', 500, 0, 1e7) * 2 ** 20,
    historyMaxAgeMs: duration('HISTORY_MAX_AGE'),
  }
}
