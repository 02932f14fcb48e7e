import t from 'tap'
import { BROWSER_SLOTS, MAX_SLOTS, planTimeSlices } from '../../src/crawl/policy/time-slices.ts'
import { startApp } from '../support/app.ts'
import { eventually } from '../support/client.ts'
import { innPage, innPages, innTemplate, mutableSite, range } from '../support/mutable-site.ts'
import { runSql } from '../support/postgres.ts'
import { seeded } from '../support/random.ts'
import { onBothDatabases } from '../support/store.ts'

/** A site of one page, which it holds back until `release`. */
async function stalledSite(t) {
  const held = []
  const site = await mutableSite(t, { '/inn/1': (_request, response) => held.push(response) })
  function release() {
    site.pages['/inn/1'] = innPage(1)
    for (const response of held) response.end(innPage(1))
  }
  const template = (name: string) => ({ ...innTemplate(name, site.origin, 1), fetch: { timeoutMs: 300_000 } })
  return { held, release, template }
}

onBothDatabases(t, async (t, engine) => {
  const app = await startApp(t, { engine })

  await t.test('however many slow crawls run, a new one gets its turn, and they all end', async (t) => {
    const slow = await Promise.all(range(1, MAX_SLOTS + 2).map(() => stalledSite(t)))
    const ids = []
    for (const [index, site] of slow.entries()) await app.register(site.template(`slow${index}`))
    for (const index of slow.keys()) ids.push((await app.post('/v1/crawls', { template: `slow${index}` })).id)
    await eventually(() => slow.every(({ held }) => held.length > 0))
    await app.register(innTemplate('quick', (await mutableSite(t, innPages(1))).origin, 1))
    t.match(await app.crawl('quick'), { status: 'done', records: { added: 3 } })
    t.ok(await eventually(() => slow.filter(({ held }) => !held.at(-1).destroyed).length <= MAX_SLOTS))
    if (engine === 'postgres') {
      const sessions =
        'select from pg_stat_activity where datname = current_database() and pid <> pg_backend_pid()'
      t.ok(
        (await runSql(app.settings.databaseUrl, sessions)).length <= 35,
        'the connections stay within their limit',
      )
    }
    for (const site of slow) site.release()
    for (const id of ids) t.match(await app.ended(id), { status: 'done', pages: { fetched: 1, failed: 0 } })
  })

  await t.test('equal requests share one waiting crawl', async (t) => {
    const site = await stalledSite(t)
    const template = site.template('asked')
    template.discover.url += '?floor={floor}'
    Object.assign(template.discover.params, { floor: { from: 1, to: 2 } })
    await app.register(site.template('asked'))
    const start = async (params?) => (await app.post('/v1/crawls', { template: 'asked', params })).id
    const running = await start()
    await eventually(() => site.held.length > 0)
    const waiting = new Set(await Promise.all(range(1, 30).map(() => start())))
    t.equal(waiting.size, 1)
    t.notOk(waiting.has(running), 'a crawl that has begun may have missed what the caller wants')

    await app.register(template)
    const narrowed = await start({ id: 1, floor: 1 })
    t.equal(await start({ floor: [1], id: [1] }), narrowed)
    t.not(await start({ id: 1, floor: 2 }), narrowed)
    t.equal((await app.get('/v1/crawls?template=asked')).crawls.length, 4)
    site.release()
  })
})

t.test(
  'time slices keep within the slots, and every crawl ends, though a pause loses all its work',
  async (t) => {
    const { int, pick } = seeded(1)
    for (let round = 0; round < 20; round++) {
      let crawls = range(1, int(1, 300)).map(() => ({
        slots: pick([1, 1, BROWSER_SLOTS]),
        pauses: 0,
        needsMs: int(1, 200) * 1000,
        runningMs: undefined as number | undefined,
      }))
      let mostTaken = 0
      for (let second = 0; crawls.length > 0 && second < 10_000; second++) {
        const { start, pause } = planTimeSlices(crawls)
        for (const crawl of start) crawl.runningMs = 0
        const running = crawls.filter(({ runningMs }) => runningMs !== undefined)
        mostTaken = Math.max(
          mostTaken,
          running.reduce((sum, { slots }) => sum + slots, 0),
        )
        for (const crawl of running) crawl.runningMs += 1000
        for (const crawl of pause) Object.assign(crawl, { runningMs: undefined, pauses: crawl.pauses + 1 })
        crawls = crawls.filter(({ runningMs = 0, needsMs }) => runningMs < needsMs)
      }
      t.ok(mostTaken <= MAX_SLOTS)
      t.same(crawls, [])
    }
  },
)
