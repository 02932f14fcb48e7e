import { execFileSync } from 'node:child_process'
import { cpSync } from 'node:fs'
import { join } from 'node:path'
import { startApp } from './app.ts'
import { emptyLocation, scratchFolder } from './store.ts'

const withoutNulls = (values: object) =>
  Object.fromEntries(Object.entries(values).filter(([, value]) => value !== null))

/** A copy of some records, kept as the manual says: by the change feed alone. */
export class Mirror {
  readonly scope: { collection?: string; template?: string; where?: object }
  readonly #records = new Map<string, object>()
  #cursor = ''

  constructor(scope: Mirror['scope']) {
    this.scope = scope
  }

  apply(changes) {
    for (const { kind, collection, _id, _parent, fields } of changes) {
      if (kind === 'removed') this.#records.delete(`${collection} ${_id}`)
      else this.#records.set(`${collection} ${_id}`, withoutNulls({ _parent, ...fields }))
    }
  }

  /** Whether there is more to read; undefined if the scope is refused. */
  async readPage(client, limit = 100): Promise<boolean | undefined> {
    const { where, ...names } = this.scope
    const query = new URLSearchParams({ ...names, ...(where && { where: JSON.stringify(where) }) })
    const { status, body } = await client.call(
      'GET',
      `/v1/changes?${query}&limit=${limit}&cursor=${this.#cursor}`,
    )
    if (status === 200) {
      this.apply(body.changes)
      this.#cursor = body.next
      return body.more
    }
    if (status === 404 || body.detail.startsWith('where')) return undefined
    if (!body.detail.includes('after a restore')) throw new Error(body.detail)
    this.#records.clear()
    this.#cursor = ''
    return true
  }

  /** Reads to the end of the feed. False if the scope is refused. */
  async follow(client, limit = 100): Promise<boolean> {
    for (;;) {
      const more = await this.readPage(client, limit)
      if (!more) return more === false
    }
  }

  records() {
    return Object.fromEntries(this.#records)
  }

  /** The same, asked of the store. */
  async stored(client) {
    const { collection, template, where = {} } = this.scope
    const filter = JSON.stringify({ ...where, ...(template && { _meta: { template } }) })
    const entries = []
    for (const { name } of (await client.get('/v1/collections')).collections) {
      if (name !== (collection ?? name)) continue
      for (const { _id, _meta, ...values } of await client.records(
        name,
        `where=${encodeURIComponent(filter)}`,
      ))
        entries.push([`${name} ${_id}`, withoutNulls(values)])
    }
    return Object.fromEntries(entries)
  }
}

/** A server whose store is backed up and restored without its knowledge: by copying files, or by pg_dump. */
export async function restorableApp(t, engine: string) {
  let location = await emptyLocation(engine)
  const app = {
    client: await startApp(t, location),
    async backUp() {
      const folder = scratchFolder()
      if (location.databaseUrl)
        execFileSync('pg_dump', ['-Fc', '-f', join(folder, 'dump'), location.databaseUrl])
      else {
        await app.client.server.close()
        cpSync(location.dataFolder, folder, { recursive: true })
        app.client = await startApp(t, location)
      }
      return folder
    },
    async restore(folder: string) {
      await app.client.server.close()
      location = await emptyLocation(engine)
      if (location.databaseUrl) execFileSync('pg_restore', ['-d', location.databaseUrl, join(folder, 'dump')])
      else cpSync(folder, location.dataFolder, { recursive: true })
      app.client = await startApp(t, location)
    },
  }
  return app
}
