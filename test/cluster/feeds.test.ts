import t from 'tap'
import { eventually } from '../support/client.ts'
import { spawnCommand, spawnServer } from '../support/command.ts'
import { feedFormats, feedRows, feedTemplate, sendFeed } from '../support/feeds.ts'
import { counts, mutableSite } from '../support/mutable-site.ts'
import { needsPostgres, startPostgres } from '../support/postgres.ts'
import { scratchFolder } from '../support/store.ts'

t.test('when the worker that reads a feed dies, another goes on with it', needsPostgres(), async (t) => {
  const DATABASE_URL = await (await startPostgres()).createDatabase()
  const settings = { DATABASE_URL, MEILI_URL: 'off', DATA: scratchFolder() }
  function startWorker() {
    const worker = spawnCommand(['worker'], settings)
    t.teardown(() => worker.stop('SIGKILL'))
    return worker
  }
  const site = await mutableSite(t, { '/1': sendFeed('jsonl', feedFormats.jsonl.write(feedRows(8000))) })
  const api = await spawnServer(t, settings, ['serve', '--no-worker'])
  const first = startWorker()
  await api.register(feedTemplate('feed', site.origin, 'jsonl'))
  const { id } = await api.post('/v1/crawls', { template: 'feed' })
  await eventually(async () => (await api.get(`/v1/crawls/${id}`)).records.added > 0)
  await first.stop('SIGKILL')
  startWorker()
  t.match(await api.ended(id), { status: 'done', duplicates: 0, records: counts({ added: 8000 }) })
  t.match(await api.crawl('feed'), { status: 'done', records: counts({ unchanged: 8000 }) })
})
