import { sql } from 'kysely'
import t from 'tap'
import { compileTemplate } from '../../src/extract/compile.ts'
import { redactCredentials } from '../../src/store/migrations/redact-credentials.ts'
import { openStore } from '../../src/store/store.ts'
import { startApp } from '../support/app.ts'
import { serve } from '../support/site.ts'
import { onBothDatabases } from '../support/store.ts'

t.setTimeout(300_000)
const COLLECTIONS = ['wines', 'sizes', 'rows', 'linked']
const link = { css: 'a', attr: 'href', type: 'url' }

async function startShop(t, engine) {
  const state = { login: 0, price: '10' }
  const list = () =>
    [1, 2, 3]
      .map(
        (n) =>
          `<li><a href="/wine;jsessionid=5E55A1B2C3D4E5F6A7B8C9D${state.login}?n=${n}">Wine ${n}</a><i>${n === 1 ? state.price : 20}</i><s>Magnum</s></li>`,
      )
      .join('')
  const { origin } = await serve(t, (request, response) => {
    response.setHeader('content-type', 'text/html')
    response.end(request.url.startsWith('/list') ? list() : `<p>Note ${request.url.at(-1)}</p>`)
  })
  const price = { css: 'i', type: 'number', required: true }
  const template = {
    name: 'shop',
    locale: 'en-US',
    repair: 'off',
    discover: { type: 'form', url: `${origin}/list`, params: { shelf: 'a' } },
    extract: [
      { collection: 'wines', each: 'li', key: ['link'], fields: { link, name: 'a', price } },
      { collection: 'sizes', parent: 'wines', each: 's', key: ['size'], fields: { size: ':scope' } },
      { collection: 'rows', each: 'li', fields: { link } },
      {
        collection: 'linked',
        each: 'li',
        fields: { size: 's' },
        detail: { link: 'a', fields: { note: 'p' } },
      },
    ],
  }
  const app = await startApp(t, { engine })
  await app.register(template)
  await app.crawl('shop')
  const listIds = async () =>
    (await Promise.all(COLLECTIONS.map((name) => app.records(name))))
      .flat()
      .map(({ _id, _parent }) => `${_id} ${_parent}`)
      .sort()
  return { app, state, template, list, origin, listIds }
}

const UNCHANGED = { status: 'done', records: { added: 0, changed: 0, removed: 0 } }

t.test('records outlive the session ids in their links', async (t) => {
  const { app, state, listIds } = await startShop(t, 'sqlite')
  const ids = await listIds()
  t.equal(ids.length, 12)
  state.login++
  t.match(await app.crawl('shop'), UNCHANGED)
  t.same(await listIds(), ids)

  state.login++
  state.price = '1x2y'
  await app.crawl('shop')
  t.equal((await app.records('wines')).length, 3, 'an unreadable row is known for the record that it was')
})

onBothDatabases(t, async (t, engine) => {
  const { app, state, template, list, origin, listIds } = await startShop(t, engine)
  const store = await openStore(app.settings)
  t.teardown(() => store.close())
  // Extraction alone gives the ids and the values that the release stored.
  const raw = compileTemplate(template).read({
    url: `${origin}/list?shelf=a`,
    params: { shelf: 'a' },
    kind: 'html',
    text: list(),
  }).records
  await store.write(async ({ db, reserve }) => {
    const page = await db
      .selectFrom('pages')
      .selectAll()
      .where('key', '=', `${origin}/list?shelf=a`)
      .executeTakeFirst()
    const reading = JSON.parse(page.reading)
    for (const [index, { id, parentId = null }] of raw.entries())
      await sql`update records set id = ${id}, parent_id = ${parentId} where id = ${reading.records[index].id}`.execute(
        db,
      )
    const former = JSON.stringify({ ...reading, records: raw })
    await db.updateTable('pages').set({ reading: former }).where('key', '=', page.key).execute()
    await redactCredentials(db, store.engine)
    await reserve('records')
  })
  const ids = raw.map(({ id, parentId = null }) => `${id} ${parentId}`).sort()
  for (const login of [0, 1, 2]) {
    state.login = login
    t.match(await app.crawl('shop'), UNCHANGED)
    t.same(await listIds(), ids, 'records keep the ids that were computed with a credential')
  }
})
