import dns from 'node:dns'
import { once } from 'node:events'
import { createServer as createHttpServer } from 'node:http'
import { createServer as createHttpsServer } from 'node:https'
import { syncBuiltinESMExports } from 'node:module'
import net from 'node:net'
import t from 'tap'
import { trustNewRoot } from '../support/tls.ts'
import { createOldTlsServer } from './old-tls-server.ts'
import { fetcherFor, sessionAt, siteOf, textOf } from './support.ts'

const OK = 'HTTP/1.1 200 OK\r\nConnection: close\r\nContent-Length: 2\r\n\r\nok'

const { root, certify, connectTls } = trustNewRoot(t)
const intermediate = certify('intermediate', 'root')
const trusted = certify('trusted', 'root')

async function listen(t, server: net.Server): Promise<number> {
  server.on('connection', (socket) => t.teardown(() => socket.destroy()))
  await once(server.listen(0, '127.0.0.1'), 'listening')
  t.teardown(() => server.close())
  return (server.address() as net.AddressInfo).port
}
const serveTls = (t, options) =>
  listen(
    t,
    createHttpsServer(options, (_, response) => response.end('ok')),
  )
const serveRaw = (t, response: string) =>
  listen(
    t,
    net.createServer((socket) => socket.once('data', () => socket.end(response, 'latin1'))),
  )
const get = async (t, origin: string, options = {}) =>
  textOf(await sessionAt(t, origin, { robots: false, retries: 0, ...options }).get('/'))

t.test('a server without secure renegotiation gives its page, also through a proxy', async (t) => {
  const port = await listen(t, createOldTlsServer(trusted, OK))
  await t.rejects(once(connectTls({ host: '127.0.0.1', port, ca: root.cert }), 'secureConnect'), {
    code: 'ERR_SSL_UNSAFE_LEGACY_RENEGOTIATION_DISABLED',
  })
  t.equal(await get(t, `https://127.0.0.1:${port}`), 'ok')

  const tunnel = createHttpServer().on('connect', (_, socket) => {
    socket.write('HTTP/1.1 200 OK\r\n\r\n')
    socket.pipe(net.connect(port, '127.0.0.1')).pipe(socket)
  })
  t.equal(
    await get(t, `https://127.0.0.1:${port}`, { proxy: `http://127.0.0.1:${await listen(t, tunnel)}` }),
    'ok',
  )
})

t.test('a fault of TLS is told with its cause and what to do', async (t) => {
  const leaf = certify('leaf', 'intermediate')
  const cases: [object, RegExp][] = [
    [{ ...leaf, cert: Buffer.concat([leaf.cert, intermediate.cert]) }, /^ok$/],
    [leaf, /does not send its intermediate certificate.*NODE_EXTRA_CA_CERTS/],
    [certify('own'), /self-signed.*NODE_EXTRA_CA_CERTS/],
    [certify('other', 'root', 'DNS:www.shop.example'), /for another host name.*www.shop.example/],
    [{ ...trusted, minVersion: 'TLSv1', maxVersion: 'TLSv1.1' }, /outdated encryption/],
    [{ ...trusted, requestCert: true, maxVersion: 'TLSv1.2' }, /client certificate/],
  ]
  for (const [options, cause] of cases)
    t.match(await get(t, `https://127.0.0.1:${await serveTls(t, options)}`), cause)
  const plain = await siteOf(t, { '/': 'ok' })
  t.match(await get(t, plain.origin.replace('http', 'https')), /does not speak https on this port; try http:/)
  t.match(await get(t, `http://127.0.0.1:${await serveTls(t, trusted)}`), /check the scheme and port/i)
})

t.test('a malformed response is told for what it is, wherever its Content-Length stands', async (t) => {
  const withHeader = (header: string) => OK.replace('\r\n\r\n', `\r\n${header}\r\n\r\n`)
  const cases: [string, RegExp][] = [
    [withHeader('Bad Name: 1'), /malformed header/],
    [withHeader('X: a\x01b'), /malformed header/],
    [withHeader('Content-Length: 3'), /malformed header/],
    ['HTTP/1.1 200 OK\r\nno colon\r\n\r\n', /malformed header.*Invalid header token/],
    ['SSH-2.0-OpenSSH\r\n', /is not HTTP/],
    ['HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\nzz\r\n', /body is malformed.*chunk size/],
    [withHeader(`X: ${'a'.repeat(300_000)}`), /headers are over the limit/],
  ]
  for (const [response, cause] of cases)
    t.match(await get(t, `http://127.0.0.1:${await serveRaw(t, response)}`), cause)
})

t.test('a host is reached at whichever of its addresses answers, however slowly', async (t) => {
  const { origin } = await siteOf(t, { '/': 'ok' })
  let delays: Record<string, number> = {}
  // Loopback has no latency, so each address gets that of its handshake here.
  t.capture(net, 'connect', (options) => {
    const socket = new net.Socket(options)
    const timer = setTimeout(() => socket.connect(options), delays[options.host])
    return socket.on('close', () => clearTimeout(timer))
  })
  t.capture(dns, 'lookup', (_host, _options, callback) =>
    callback(
      null,
      Object.keys(delays).map((address) => ({ address, family: net.isIP(address) })),
    ),
  )
  syncBuiltinESMExports()
  t.after(() => setImmediate(syncBuiltinESMExports))

  const outcomeWith = async (addresses, timeoutMs = 20_000) => {
    delays = addresses
    const fetcher = fetcherFor(t, { allowHosts: ['localhost'] })
    const options = { robots: false, retries: 0, timeoutMs }
    return textOf(await sessionAt(t, origin.replace('127.0.0.1', 'localhost'), options, fetcher).get('/'))
  }
  const never = 600_000
  t.equal(await outcomeWith({ '127.0.0.1': 600, '::1': 0 }), 'ok')
  t.equal(await outcomeWith({ '127.0.0.1': 600, '::1': never }), 'ok')
  t.equal(await outcomeWith({ '::1': never, '127.0.0.1': 0 }), 'ok')
  t.match(await outcomeWith({ '::1': 0, '127.0.0.2': 0 }), /^failed: The connection was refused/)
  t.match(await outcomeWith({ '::1': never, '127.0.0.1': never }, 400), /^failed: Timed out.* 400 ms/)
})
