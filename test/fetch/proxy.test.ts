import { once } from 'node:events'
import { createServer } from 'node:http'
import t from 'tap'
import { fetcherFor, sessionAt, setSecret, textOf } from './support.ts'

/** A proxy that answers by itself, and so never connects anywhere. */
async function proxyOf(t) {
  const asked: string[] = []
  const authorizations: string[] = []
  const server = createServer(({ url, headers }, response) => {
    asked.push(url ?? '')
    authorizations.push(headers['proxy-authorization'] ?? '')
    const isKnown = headers['proxy-authorization'] === `Basic ${btoa('me:p@ss/w0rd')}`
    response.writeHead(isKnown ? (url?.endsWith('robots.txt') ? 404 : 200) : 407).end(`via proxy: ${url}`)
  })
  server.on('connect', ({ url, headers }, socket) => {
    authorizations.push(headers['proxy-authorization'] ?? '')
    asked.push(`CONNECT ${url}`)
    socket.end('HTTP/1.1 403 Forbidden\r\n\r\n')
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  t.teardown(() => server.close().closeAllConnections())
  const host = `127.0.0.1:${server.address().port}`
  return { asked, authorizations, host, address: `http://me:${setSecret(t, 'PROXY', 'p@ss/w0rd')}@${host}` }
}

t.test('requests go through the proxy with its password, and https is tunnelled', async (t) => {
  const proxy = await proxyOf(t)
  const fetcher = fetcherFor(t, { allowHosts: [proxy.host, 'localhost'] })
  const session = sessionAt(t, 'http://localhost:1', { proxy: proxy.address, retries: 0 }, fetcher)
  t.equal(textOf(await session.get('/a?b')), 'via proxy: http://localhost:1/a?b')
  t.match(textOf(await session.fetch({ url: 'https://localhost:1/' })), /^failed: Proxy response \(403\)/)
  t.same(proxy.asked, ['http://localhost:1/robots.txt', 'http://localhost:1/a?b', 'CONNECT localhost:1'])
})

t.test('a wrong password is a clear failure', async (t) => {
  const proxy = await proxyOf(t)
  const session = sessionAt(t, 'http://127.0.0.1:1', { proxy: `http://me:wrong@${proxy.host}` })
  t.match(textOf(await session.get('/')), /^failed: Proxy Authentication Required/)
})

t.test('the guard holds for the target and for the proxy itself', async (t) => {
  const proxy = await proxyOf(t)
  const template = { fetch: { proxy: proxy.address } }
  const session = fetcherFor(t, { allowHosts: [proxy.host] }).openSession(template)
  for (const url of ['http://localhost:1/', 'http://127.0.0.1:1/', 'https://[::1]:1/']) {
    t.match(textOf(await session.fetch({ url })), /^failed: .*loopback/)
  }
  const strict = fetcherFor(t, { allowHosts: ['127.0.0.1:1'] })
  t.throws(() => strict.openSession(template), /fetch.proxy cannot be used: .*loopback/)
  const byName = strict.openSession({ fetch: { proxy: proxy.address.replace('127.0.0.1', 'localhost') } })
  t.match(textOf(await byName.fetch({ url: 'http://127.0.0.1:1/' })), /^failed: localhost is a private/)
  t.same(proxy.asked, [])
})

t.test('a user with no password, or a password with no user, is sent too', async (t) => {
  const { host, authorizations } = await proxyOf(t)
  for (const user of ['key', 'key:', ':100%', 'm%40e:p']) {
    const session = sessionAt(t, 'http://127.0.0.1:1', {
      proxy: `http://${user}@${host}`,
      robots: false,
      retries: 0,
    })
    await session.get('/')
    await session.fetch({ url: 'https://127.0.0.1:1/' })
  }
  t.same(
    authorizations.map((header) => atob(header.replace('Basic ', ''))),
    ['key:', 'key:', ':100%', 'm@e:p'].flatMap((sent) => [sent, sent]),
  )
})
