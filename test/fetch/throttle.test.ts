import t from 'tap'
import { fetcherFor, sessionAt, siteOf, textOf, times, watchedRoute } from './support.ts'

t.test('all sessions share the limit of a host', async (t) => {
  const { seen, route } = watchedRoute(() => 60)
  const site = await siteOf(t, { '*': route })
  const fetcher = fetcherFor(t)
  const sessions = [3, 3, 2].map((concurrency) => sessionAt(t, site.origin, { concurrency }, fetcher))
  await times(24, (index) => sessions[index % 3].get('/'))
  t.equal(seen.most, 3)
})

t.test('the delay holds between the requests of all sessions', async (t) => {
  const { seen, route } = watchedRoute(() => 0)
  const site = await siteOf(t, { '*': route })
  const fetcher = fetcherFor(t)
  const sessions = [1, 2].map(() => sessionAt(t, site.origin, { delayMs: 80, robots: false }, fetcher))
  const start = performance.now()
  await times(6, (index) => sessions[index % 2].get('/'))
  t.ok(seen.starts.every((at, index) => at - start >= 79 * index))
})

for (const [form, headers] of [
  ['seconds', { 'retry-after': '1' }],
  [
    "a date by the server's clock",
    { date: 'Mon, 01 Jan 2001 00:00:00 GMT', 'retry-after': 'Mon, 01 Jan 2001 00:00:01 GMT' },
  ],
]) {
  t.test(`Retry-After in ${form} makes the whole host wait, and the page arrives`, async (t) => {
    const starts: number[] = []
    const site = await siteOf(t, {
      '*': (response) =>
        response.writeHead(starts.push(performance.now()) === 1 ? 429 : 200, headers).end('ok'),
    })
    const fetcher = fetcherFor(t)
    const sessions = [1, 2].map(() => sessionAt(t, site.origin, { concurrency: 1 }, fetcher))
    t.same((await times(4, (index) => sessions[index % 2].get('/'))).map(textOf), Array(4).fill('ok'))
    t.ok(starts[1] - starts[0] >= 995)
  })
}

t.test('a pause of a day fails the pages at once, and the host is left alone', async (t) => {
  const site = await siteOf(t, { '*': (response) => response.writeHead(503, { 'retry-after': 86400 }).end() })
  const { get } = sessionAt(t, site.origin, { concurrency: 1 })
  for (const result of await times(3, () => get('/'))) t.match(textOf(result), /^failed: .*asks for a pause/)
  t.equal(site.pages().length, 1)
})

t.test('errors lower the limit, and it recovers', async (t) => {
  const { seen, route } = watchedRoute(() => 15)
  const site = await siteOf(t, { '/bad': (response) => response.writeHead(503).end(), '*': route })
  const { get } = sessionAt(t, site.origin, { concurrency: 6, retries: 0 })
  await times(20, () => get('/bad'))
  await times(60, () => get('/'))
  t.ok(Math.max(...seen.overlaps.slice(0, 4)) <= 3)
  t.equal(seen.most, 6)
})

t.test('a site that slows down gets fewer requests at once', async (t) => {
  const { seen, route } = watchedRoute((count) => (count > 40 && count <= 48 ? 1500 : 10))
  const { get } = sessionAt(t, (await siteOf(t, { '*': route })).origin, { concurrency: 8 })
  await times(40, () => get('/'))
  await times(8, () => get('/'))
  await times(8, () => get('/'))
  t.ok(Math.max(...seen.overlaps.slice(48)) <= 6)
})

t.test('a busy thread of our own does not count against the site', async (t) => {
  const { seen, route } = watchedRoute(() => 60)
  const { get } = sessionAt(t, (await siteOf(t, { '*': route })).origin, { concurrency: 8 })
  await times(16, () => get('/'))
  const stalled = times(8, () => get('/'))
  await new Promise(setImmediate)
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1200)
  await stalled
  await times(8, () => get('/'))
  t.equal(Math.max(...seen.overlaps.slice(24)), 8)
})

for (const [name, delayMs] of [
  ['no delay', 0],
  ['a shorter delay', 20],
] as const) {
  t.test(`a crawl with a long delay does not hold up one with ${name}`, async (t) => {
    const site = await siteOf(t, { '*': 'ok' })
    const fetcher = fetcherFor(t)
    const slow = sessionAt(t, site.origin, { delayMs: 60_000, robots: false }, fetcher)
    await Promise.race(Array.from({ length: 16 }, () => slow.get('/slow')))
    const fast = sessionAt(t, site.origin, { delayMs }, fetcher)
    await times(3, () => fast.get('/fast'))
    t.same(site.pages(), ['/slow', '/fast', '/fast', '/fast'])
  })
}

t.test('sessions take turns at a host, however many requests each has queued', async (t) => {
  for (const terms of [{ delayMs: 0 }, { delayMs: 30 }]) {
    const site = await siteOf(t, { '*': 'ok' })
    const fetcher = fetcherFor(t)
    const open = () => sessionAt(t, site.origin, { ...terms, concurrency: 1, robots: false }, fetcher)
    const [first, second] = [open(), open()]
    await Promise.all([times(5, () => first.get('/a')), times(2, () => second.get('/b'))])
    t.equal(site.pages().join(''), '/a/b/a/b/a/a/a')
  }
})

t.test('a busy crawl with a short delay does not starve one with a longer delay', async (t) => {
  const site = await siteOf(t, { '*': 'ok' })
  const fetcher = fetcherFor(t)
  const [fast, slow] = [10, 50].map((delayMs) =>
    sessionAt(t, site.origin, { delayMs, robots: false }, fetcher),
  )
  await Promise.all([times(40, () => fast.get('/fast')), times(3, () => slow.get('/slow'))])
  t.equal(site.pages().at(-1), '/fast')
})
