// The stores in released/ were written by commit 9c55a99: see write-fixtures.ts. Every migration must pass this.
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { DatabaseSync } from '@photostructure/sqlite'
import pg from 'pg'
import { Webhook } from 'standardwebhooks'
import t from 'tap'
import { startApp } from '../support/app.ts'
import { eventually } from '../support/client.ts'
import { emptyLocation, onBothDatabases } from '../support/store.ts'
import { LOCAL_ORIGIN, SITE_HOST, serveTown } from './site.ts'

t.setTimeout(300_000)

async function restore(engine: string, dump: string) {
  const location = await emptyLocation(engine)
  // The message's next attempt is due, whatever this machine's clock says.
  const statements = `${dump}; update ${engine === 'postgres' ? 'public.' : ''}deliveries set due_at = 0`
  if (location.databaseUrl) {
    const client = new pg.Client(location.databaseUrl)
    await client.connect()
    await client.query(statements)
    await client.end()
  } else {
    const database = new DatabaseSync(join(location.dataFolder, 'gleanery.sqlite'))
    database.exec(statements)
    database.close()
  }
  return location
}

/**
 * Cuts an answer down to the properties that the release gave, since later versions may add others. Arrays keep
 * their length. A cursor may be spelled anew, and a URL may have lost its credentials.
 */
function comparable(value, released, name = '') {
  if (name === 'next') return value !== null
  if (name === 'url' && typeof value === 'string') return value.replace(/(;jsessionid|\?api_key)=.*/, '')
  if (Array.isArray(value)) return value.map((item, index) => comparable(item, released?.[index]))
  if (value === null || typeof value !== 'object' || !released) return value
  return Object.fromEntries(
    Object.keys(released).map((key) => [key, comparable(value[key], released[key], key)]),
  )
}

onBothDatabases(t, async (t, engine) => {
  const site = await serveTown(t, 2)
  const read = (extension: string) =>
    readFileSync(join(import.meta.dirname, 'released', `${engine}.${extension}`), 'utf8').replaceAll(
      LOCAL_ORIGIN,
      site.origin,
    )
  const { secret, ...answers } = Object.fromEntries(
    read('jsonl')
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line)),
  )
  const app = await startApp(t, {
    ...(await restore(engine, read('sql'))),
    allowHosts: ['127.0.0.1', SITE_HOST],
  })
  const crawlWith = (status: string) => answers['/v1/crawls'].crawls.find((crawl) => crawl.status === status)
  const ids = async (collection: string) => (await app.records(collection)).map(({ _id }) => _id)
  const releasedIds = (collection: string) =>
    answers[`/v1/collections/${collection}/records`].records.map(({ _id }) => _id)

  t.test('templates, records, history, cursors, crawls and webhooks read as they did', async (t) => {
    for (const [path, released] of Object.entries(answers)) {
      t.strictSame(comparable(await app.get(path), released), comparable(released, released), path)
    }
  })

  t.test('a message that was waiting is delivered, signed with the same secret', async (t) => {
    site.resume()
    const { headers, body } = await eventually(() => site.messages[0], 'the message')
    t.match(new Webhook(secret).verify(body, headers), {
      type: 'records.changed',
      data: { changes: [{ kind: 'changed', fields: { price: 99.5 }, previous: { price: 82 } }] },
    })
  })

  t.test('a crawl with staged records and unread detail pages resumes and finishes', async (t) => {
    t.match(await app.ended(crawlWith('running').id), {
      status: 'done',
      records: { added: 1, changed: 3, unchanged: 3, removed: 0 },
    })
    t.strictSame(
      (await app.records('dishes')).map(({ price, spice }) => [price, spice]),
      [11, 12, 23, 14, 15, 26, 17].map((price, index) => [price, index === 0 ? null : `Spice ${index + 1}`]),
    )
    t.strictSame((await ids('dishes')).slice(0, 6), releasedIds('dishes'))
  })

  t.test('a held crawl can be accepted', async (t) => {
    t.match(await app.post(`/v1/crawls/${crawlWith('held').id}/accept`), {
      status: 'done',
      records: { removed: 7 },
    })
    t.strictSame(
      (await app.records('fares')).map(({ _id, price }) => [_id, price]),
      [null, 2.5, 3.5].map((price, index) => [releasedIds('fares')[index], price]),
    )
  })

  t.test("the release's last cursor gives just what has happened since", async (t) => {
    const { changes } = await app.get(
      `/v1/changes?limit=1000&cursor=${answers['/v1/changes?limit=1000'].next}`,
    )
    t.strictSame(changes.map(({ kind, collection }) => `${kind} ${collection}`).sort(), [
      'added dishes',
      ...Array(2).fill('changed dishes'),
      'changed fares',
      ...Array(7).fill('removed fares'),
    ])
  })

  t.test('a recrawl keeps all ids and changes nothing, also when every page is read again', async (t) => {
    const { next } = await app.get('/v1/changes?cursor=now')
    for (const template of (await app.get('/v1/templates')).templates) {
      t.equal((await app.crawl(template.name)).status, 'done', template.name)
      await app.register({ ...template, label: 'A new version' })
      t.equal((await app.crawl(template.name)).status, 'done', `${template.name}, read again`)
    }
    t.strictSame((await app.get(`/v1/changes?cursor=${next}`)).changes, [])
    for (const collection of ['inns', 'rooms', 'reviews', 'notices', 'shops']) {
      t.strictSame(await ids(collection), releasedIds(collection), collection)
    }
  })
})
