import t from 'tap'
import { startApp } from '../support/app.ts'
import { innPage, innPages, innTemplate, mutableSite, range } from '../support/mutable-site.ts'

const app = await startApp(t)

/** A scheduled template whose site has renamed a class, and the held crawl that offers a repair. */
async function held(t, name: string) {
  const site = await mutableSite(t, innPages(8))
  const template = innTemplate(name, site.origin, 8)
  await app.register({ ...template, schedule: '0 3 1 1 *' })
  await app.crawl(name)
  for (const id of range(1, 8)) site.pages[`/inn/${id}`] = innPage(id).replace('"street"', '"address"')
  const crawl = await app.crawl(name)
  t.match(crawl, { status: 'held', repair: 'offered' })
  return { site, template, id: crawl.id, accept: () => app.call('POST', `/v1/crawls/${crawl.id}/repair`) }
}

t.test('a repair is refused once a later crawl has succeeded', async (t) => {
  const { site, accept } = await held(t, 'reverted')
  Object.assign(site.pages, innPages(8))
  const later = await app.crawl('reverted')
  t.match((await accept()).body, { code: 'crawl_conflict', detail: `Crawl ${later.id} has since succeeded` })
  t.equal((await app.get('/v1/templates/reverted')).version, 1)
})

t.test('a repair stands while later crawls are held too, and is applied only once', async (t) => {
  const { accept } = await held(t, 'still')
  t.equal((await app.crawl('still')).status, 'held')
  t.equal((await app.ended((await accept()).body.crawl.id)).status, 'done')
  t.equal((await accept()).status, 409)
})

t.test('a repair is accepted after the schedule was stopped, and leaves it off', async (t) => {
  const { template, accept } = await held(t, 'stopped')
  await app.register({ ...template, label: 'Paused' })
  const { body } = await accept()
  t.match(body.template, { version: 3, label: 'Paused', schedule: undefined, nextRunAt: null })
  t.equal((await app.ended(body.crawl.id)).status, 'done')
})

t.test('a held crawl is accepted after the schedule was stopped', async (t) => {
  const { template, id } = await held(t, 'paused')
  await app.register(template)
  t.equal((await app.post(`/v1/crawls/${id}/accept`)).status, 'done')
})

t.test('a repair does not overwrite an edit of the fields', async (t) => {
  const { template, accept } = await held(t, 'edited')
  template.extract[0].fields.name = 'html h1'
  await app.register(template)
  t.match((await accept()).body, { code: 'crawl_conflict', detail: /has changed/ })
})
