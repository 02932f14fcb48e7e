import t from 'tap'
import { startApp } from '../support/app.ts'
import { eventually, keys } from '../support/client.ts'
import { clubTemplate, readEverything, serveClub } from './club.ts'

t.setTimeout(300_000)

t.test('a crawl uses its credentials, and no reader or webhook sees one', async (t) => {
  const app = await startApp(t)
  const { origin, state, secrets } = await serveClub(t)
  await app.register(clubTemplate(origin))
  await app.post('/v1/webhooks', { url: `${origin}/hook`, events: ['records.changed', 'crawl.ended'] })
  t.match(await app.crawl('club'), { status: 'done', problems: [{ field: 'year' }] })
  state.price++
  t.match(await app.crawl('club'), { status: 'done', records: { added: 0, changed: 3 } })

  t.match((await app.records('wines', 'sort=name'))[2], {
    link: new RegExp(`^${origin}/wine/3\\?key=blue$`),
    via: 'REDACTED',
    note: /^Session REDACTED, share \/w\?sid=12$/,
    _meta: { url: new RegExp(`^${origin}/list\\?page=2$`) },
  })
  t.notMatch(await readEverything(app, keys.read), secrets())
  const count = (word: string) => state.messages.filter((body) => body.includes(word)).length
  await eventually(() => count('crawl.ended') === 2 && count('"kind":"changed"') > 0, 'the messages')
  t.notMatch(state.messages.join(), secrets())
})

t.test('kept pages hold no credentials, and give the same records again', async (t) => {
  const app = await startApp(t)
  const { origin, secrets } = await serveClub(t)
  const template = clubTemplate(origin)
  await app.register({ ...template, fetch: { ...template.fetch, keepPages: true } })
  const { id, records } = await app.crawl('club')
  const { pages } = await app.get(`/v1/crawls/${id}/pages`)
  t.ok(pages.length > 1)
  for (const { keptPage } of pages) t.notMatch(await app.get(`/v1/kept-pages/${keptPage}`), secrets())
  const offline = await app.ended((await app.post('/v1/crawls', { template: 'club', offline: true })).id)
  t.match(offline, { status: 'done', records: { added: 0, changed: 0, unchanged: records.added } })
})
