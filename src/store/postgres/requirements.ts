import pg from 'pg'
import { errorMessage, GleaneryError } from '../../errors.ts'
import { Client } from './client.ts'
import { postgresError } from './errors.ts'
import { listUrlsToTry } from './url.ts'

const MIN_VERSION = 14
const POOLER_PROBES = 5

interface ServerInfo {
  version: number
  encoding: string
  hasIcu: boolean
  isReadOnly: boolean
  schema: string | null
  role: string
  isInstalled: boolean
  mayCreate: boolean | null
}

const SERVER_INFO_QUERY = `select current_setting('server_version_num')::int / 10000 as version,
  current_setting('server_encoding') as encoding,
  exists (select from pg_collation where collname = 'und-x-icu') as "hasIcu",
  current_setting('transaction_read_only')::boolean as "isReadOnly",
  quote_ident(current_schema()) as schema,
  quote_ident(current_user) as role,
  to_regclass('migrations') is not null as "isInstalled",
  has_schema_privilege(current_schema(), 'create') as "mayCreate"`

function findUnmetRequirement(info: ServerInfo): string | undefined {
  if (info.version < MIN_VERSION) return `version ${MIN_VERSION} or later is needed, not ${info.version}.`
  if (info.encoding !== 'UTF8')
    return `the database's encoding is ${info.encoding}. Create it with: CREATE DATABASE ... ENCODING 'UTF8' TEMPLATE template0`
  if (!info.hasIcu) return 'the collation "und-x-icu" is missing. Use a server that was built with ICU.'
  if (info.isReadOnly) return 'the database is read-only. Connect to the primary server.'
  if (info.schema === null)
    return `the search_path names no schema that exists and that ${info.role} may use.`
  if (!info.isInstalled && !info.mayCreate)
    return `the role may not create tables. Run: GRANT CREATE ON SCHEMA ${info.schema} TO ${info.role}`
  return undefined
}

/** A pooler in transaction mode lends one's process to the other, or gives it another each time. */
async function keepsSessions(one: Client, other: Client): Promise<boolean> {
  const readPid = async (client: Client): Promise<unknown> =>
    (await client.run('select pg_backend_pid() as pid')).rows[0]?.pid
  const first = await readPid(one)
  for (let probe = 0; probe < POOLER_PROBES; probe++) {
    if ((await readPid(other)) === first || (await readPid(one)) !== first) return false
  }
  return true
}

async function connect(url: string): Promise<Client> {
  let client: Client
  try {
    client = new Client({ connectionString: url })
  } catch (error) {
    throw postgresError('setting_invalid', `GLEANERY_DATABASE_URL cannot be used: ${errorMessage(error)}`)
  }
  try {
    await client.connect()
    return client
  } catch (error) {
    await client.end()
    throw error
  }
}

/** As in libpq, a server that was not reached is not tried again in another way. */
function isUnreachable(error: unknown): boolean {
  const { syscall } = error as NodeJS.ErrnoException
  return (
    error instanceof AggregateError ||
    ['connect', 'getaddrinfo'].includes(syscall ?? '') ||
    errorMessage(error) === 'timeout expired'
  )
}

async function connectFirst(urls: string[]): Promise<{ url: string; client: Client }> {
  const errors: unknown[] = []
  for (const url of urls) {
    try {
      return { url, client: await connect(url) }
    } catch (error) {
      if (error instanceof GleaneryError) throw error
      if (isUnreachable(error)) throw postgresError('unavailable', error)
      errors.push(error)
    }
  }
  // What the server itself said tells more than a failed handshake.
  const cause = errors.find((error) => error instanceof pg.DatabaseError) ?? errors[0]
  throw postgresError('unavailable', `${errorMessage(cause)}. Check GLEANERY_DATABASE_URL.`)
}

/** Refuses a database that the store could not work on. Gives the URL to connect with, its TLS mode settled. */
export async function checkDatabase(givenUrl: string): Promise<string> {
  const { url, client } = await connectFirst(listUrlsToTry(givenUrl))
  const clients = [client]
  try {
    const unmet = findUnmetRequirement(
      (await client.run<ServerInfo>(SERVER_INFO_QUERY)).rows[0] as ServerInfo,
    )
    if (unmet) throw postgresError('setting_invalid', unmet)
    const other = (await connectFirst([url])).client
    clients.push(other)
    if (await keepsSessions(client, other)) return url
    throw postgresError(
      'setting_invalid',
      'the connection pooler does not keep sessions, which locks and LISTEN need. Set pool_mode = session, or connect directly.',
    )
  } finally {
    await Promise.all(clients.map((each) => each.end()))
  }
}
