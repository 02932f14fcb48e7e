import t from 'tap'
import { openStore } from '../../src/store/store.ts'
import { startApp } from '../support/app.ts'
import { eventually } from '../support/client.ts'
import { innPage, innPages, innTemplate, mutableSite } from '../support/mutable-site.ts'

t.test('a schedule runs its template, never two runs at once', async (t) => {
  const app = await startApp(t)
  const site = await mutableSite(t, {
    '/inn/1': (_request, response) => setTimeout(() => response.end(innPage(1)), 1500),
  })
  await app.register({ ...innTemplate('inns', site.origin, 1), schedule: '* * * * * *' })
  await eventually(async () => (await app.get('/v1/crawls?status=done')).crawls.length >= 2)
  const [first, second] = (await app.get('/v1/crawls')).crawls.reverse()
  t.ok(second.createdAt >= first.endedAt)
})

t.test('a schedule is in its time zone, and runs missed while the server was down happen once', async (t) => {
  const app = await startApp(t)
  const site = await mutableSite(t, innPages(1))
  const { nextRunAt } = await app.register({
    ...innTemplate('inns', site.origin, 1),
    schedule: '0 3 2 7 *',
    timezone: 'Asia/Shanghai',
  })
  t.match(nextRunAt, /-07-01T19:00:00/)
  await app.server.close()
  const store = await openStore(app.settings)
  await store.write(({ db }) =>
    db
      .updateTable('templates')
      .set({ due_at: Date.parse('2020-07-01T19:00Z') })
      .execute(),
  )
  await store.close()

  const again = await startApp(t, { dataFolder: app.settings.dataFolder })
  await eventually(async () => (await again.get('/v1/crawls?status=done')).crawls.length > 0)
  t.equal((await again.get('/v1/templates/inns')).nextRunAt, nextRunAt)
  t.equal((await again.get('/v1/crawls')).crawls.length, 1)
})
