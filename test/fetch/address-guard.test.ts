import t from 'tap'
import { AddressGuard, isPublicAddress } from '../../src/fetch/http/address-guard.ts'
import { fetcherFor, redirect, sessionAt, siteOf, textOf } from './support.ts'

t.test('only addresses of the public internet are public', async (t) => {
  const closed = `0.0.0.0 10.1.2.3 100.64.0.1 127.0.0.1 127.9.9.9 169.254.1.1 172.16.0.1 172.31.255.255
    192.0.0.8 192.168.1.1 198.18.0.1 224.0.0.1 240.0.0.1 255.255.255.255 :: ::1 fe80::1 fec0::1 fd00::1 ff02::1
    ::ffff:10.0.0.1 ::ffff:7f00:1 ::7f00:1 64:ff9b::a00:1 2002:7f00:1:: 2001::1 2001:db8::1`
  t.same(closed.split(/\s+/).filter(isPublicAddress), [])
  const open = ['8.8.8.8', '172.32.0.1', '100.128.0.1', '2606:4700::1', '::ffff:8.8.8.8']
  t.same(open.filter(isPublicAddress), open)
})

t.test('an allowed host matches by name, and by port where it has one', async (t) => {
  const guard = new AddressGuard([' Intranet.Example ', '10.0.0.5:8080', '::1', 'http://wiki:80/'])
  const allowed = ['https://intranet.example:8443', 'http://10.0.0.5:8080', 'http://[::1]:1', 'http://wiki']
  const others = [
    'http://a.intranet.example',
    'http://10.0.0.5',
    'https://wiki',
    'http://intranet.example@10.0.0.6',
  ]
  t.same(
    [...allowed, ...others].filter((url) => guard.allows(new URL(url))),
    allowed,
  )
})

t.test('loopback is refused under every spelling, before any connection', async (t) => {
  const site = await siteOf(t, { '/': 'private' })
  const { port } = new URL(site.origin)
  const fetcher = fetcherFor(t, { allowHosts: [] })
  const session = fetcher.openSession({})
  for (const host of ['127.0.0.1', 'localhost', '2130706433', '0x7f.1', '127.1', '[::ffff:127.0.0.1]']) {
    const result = await session.fetch({ url: `http://${host}:${port}/` })
    t.match(textOf(result), /^failed: .*loopback.*GLEANERY_ALLOW_HOSTS/, host)
  }
  await t.rejects(
    fetcher.post(site.origin, { headers: {}, body: '', timeoutMs: 1000 }),
    /GLEANERY_ALLOW_HOSTS/,
  )
  t.same(site.requests, [])
})

t.test('a redirect, even of robots.txt, cannot lead from an allowed host to a forbidden one', async (t) => {
  const inner = await siteOf(t, { '*': 'private' })
  const away = redirect(inner.origin.replace('127.0.0.1', 'localhost'))
  for (const routes of [{ '/': away }, { '/': 'page', '/robots.txt': away }]) {
    const { get } = sessionAt(t, (await siteOf(t, routes)).origin)
    t.match(textOf(await get('/')), /^failed: localhost is a private/)
  }
  t.same(inner.requests, [])
})
