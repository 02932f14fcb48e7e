import t from 'tap'
import { startApp } from '../support/app.ts'
import { eventually, keys } from '../support/client.ts'
import { serve } from '../support/site.ts'

const app = await startApp(t)
let gate = {}
const site = await serve(t, async (request, response) => {
  if (request.url === '/page') await gate.promise
  response.setHeader('content-type', 'text/html').end('<h1>Title</h1>')
})
await app.register({
  name: 'slow',
  discover: { type: 'links', start: [`${site.origin}/page`] },
  extract: [{ collection: 'slow', fields: { title: 'h1' } }],
})

/** Starts a crawl that waits at its one page, and reads its first event. */
async function watchHeldUp() {
  gate = {}
  gate.promise = new Promise((resolve) => Object.assign(gate, { resolve }))
  const { id } = await app.post('/v1/crawls', { template: 'slow' })
  const response = await fetch(`${app.origin}/v1/crawls/${id}/events`, {
    headers: { authorization: `Bearer ${keys.admin}` },
  })
  const chunks = response.body.pipeThrough(new TextDecoderStream()).values()
  let text = (await chunks.next()).value
  const statuses = async () => {
    for await (const chunk of chunks) text += chunk
    return [...text.matchAll(/^data: (.*)\n\n/gm)].map(([, json]) => JSON.parse(json).status)
  }
  return { id, response, statuses }
}

t.test('events follow a crawl to its end', async (t) => {
  const { id, response, statuses } = await watchHeldUp()
  t.equal(response.headers.get('content-type'), 'text/event-stream')
  gate.resolve()
  t.match((await statuses()).join(' '), /^((queued|running) )+done$/)
  t.match(
    await app.get(`/v1/crawls/${id}/events`),
    /^data: [^\n]*"status":"done"[^\n]*\n\n$/,
    'an ended crawl is one event',
  )
})

t.test('an unknown crawl is a problem, and not a stream', async (t) => {
  t.equal((await app.call('GET', '/v1/crawls/absent/events')).body.code, 'not_found')
})

t.test('at shutdown a stream ends, and an answer under way is finished', async (t) => {
  const { statuses } = await watchHeldUp()
  const asked = () => site.requests.filter((path) => path === '/page').length
  await eventually(() => asked() === 2, "the crawl's request")
  const fetching = app.post('/v1/fetch', { url: `${site.origin}/page` })
  await eventually(() => asked() === 3, 'the fetch')

  const closing = app.server.api.close()
  t.match((await statuses()).at(-1), /queued|running/)
  gate.resolve()
  t.equal((await fetching).text, '<h1>Title</h1>')
  await closing
})
