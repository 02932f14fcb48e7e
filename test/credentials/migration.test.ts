import { sql } from 'kysely'
import t from 'tap'
import { redactCredentials } from '../../src/store/migrations/redact-credentials.ts'
import { openStore } from '../../src/store/store.ts'
import { startApp } from '../support/app.ts'
import { keys } from '../support/client.ts'
import { onBothDatabases } from '../support/store.ts'
import { API_KEY, clubTemplate, PASSWORD, readEverything, serveClub } from './club.ts'

t.setTimeout(300_000)
const COLUMNS = ['records.url', 'records.fields', 'changes.fields', 'pages.reading', 'deliveries.body']

onBothDatabases(t, async (t, engine) => {
  const app = await startApp(t, { engine })
  const { origin, state, secrets, session, token } = await serveClub(t)
  await app.register(clubTemplate(origin))
  await app.post('/v1/webhooks', { url: `${origin}/refuses`, events: ['records.changed', 'crawl.ended'] })
  await app.crawl('club')
  state.price++
  await app.crawl('club')
  const served = await readEverything(app, keys.read)

  const store = await openStore(app.settings)
  t.teardown(() => store.close())
  // What the release stored in place of each.
  const originals = [
    [`"${origin}/wine`, `"${origin.replace('//', `//anna:${PASSWORD}@`)}/wine`],
    ['?key=blue"', `;jsessionid=${session()}?key=blue&api_key=${API_KEY}&s=${session()}"`],
    ['?sid=12', `?sid=12&s=${session()}`],
    ['Session REDACTED', `Session ${session()}`],
    ['"REDACTED"', `"${API_KEY}"`],
    [`${origin}/list?page=2`, `${origin}/list?page=2&api_key=${API_KEY}&token=${token()}`],
  ]
  const dump = async (db, place: string) => {
    const [table, column] = place.split('.')
    const { rows } = await sql.raw(`select ${column} as text from ${table}`).execute(db)
    // The crawl needs the credentials in its links.
    return rows.map(({ text }) => text.replace(/"(?:detailUrl|next)":"[^"]*"|"linkNotes":.*?]}/g, '')).join()
  }
  await store.write(async ({ db, reserve }) => {
    for (const place of COLUMNS) {
      const [table, column] = place.split('.')
      const type = engine === 'postgres' && column === 'fields' ? 'jsonb' : 'text'
      for (const [redacted, original] of originals) {
        const replaced = sql`replace(cast(${sql.raw(column)} as text), ${redacted}, ${original})`
        await sql`update ${sql.raw(`${table} set ${column}`)} = cast(${replaced} as ${sql.raw(type)})`.execute(
          db,
        )
      }
      t.match(await dump(db, place), secrets(), `${place} held credentials`)
    }
    await db.insertInto('notes').values({ key: 'search', value: '{"format":2,"indexes":[]}' }).execute()
    await redactCredentials(db, store.engine)
    for (const place of COLUMNS) t.notMatch(await dump(db, place), secrets(), `${place} holds none`)
    await reserve('records')
  })

  t.equal(await readEverything(app, keys.read), served, 'readers get what a crawl stores today')
  const note = await store.db
    .selectFrom('notes')
    .select('value')
    .where('key', '=', 'search')
    .executeTakeFirst()
  t.equal(JSON.parse(note.value).format, 0, 'the search index is built anew')
  t.match(await app.crawl('club'), { status: 'done', records: { added: 0, changed: 0, removed: 0 } })
})
