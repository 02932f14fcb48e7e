import { createSocket } from 'node:dgram'
import { once } from 'node:events'
import { createServer } from 'node:net'
import t from 'tap'
import { decodePage } from '../../src/document/decode.ts'
import { createFetcher } from '../../src/fetch/fetcher.ts'
import { findChromium } from '../../src/fetch/render/chromium.ts'
import { needs } from '../support/corpus.ts'
import { fetcherFor, redirect, sessionAt, setSecret, siteOf, textOf } from './support.ts'

t.setTimeout(180_000)
const needsChromium = needs(findChromium() !== undefined, 'Chromium')

const drawFrom = (address) =>
  `<body><script>fetch('${address}').then(r => r.text()).then(text => {
     document.body.innerHTML = '<p class=done>' + text + '</p>' })</script>`

t.test('without a browser, the session is refused with advice', async (t) => {
  const { PATH } = process.env
  process.env.PATH = ''
  t.teardown(() => Object.assign(process.env, { PATH }))
  t.throws(() => fetcherFor(t).openSession({ fetch: { render: true } }), /needs a browser: install Chromium/)
})

t.test('rendering', needsChromium, async (t) => {
  const fetcher = fetcherFor(t)
  // While one session is open, the others share its browser.
  fetcher.openSession({ fetch: { render: true } })
  const open = (t, site, options = {}) => sessionAt(t, site.origin, { render: '.done', ...options }, fetcher)

  await t.test('a page is read as its scripts drew it, and they are fetched once', async (t) => {
    const site = await siteOf(t, {
      '*': '<body><img src=/photo.png><iframe src=/frame></iframe><script src=/app.js></script>',
      '/app.js': (response) => response.end(drawFrom('/old').replace(/<\/?script>|^<body>/g, '')),
      '/old': redirect('/data'),
      '/data': 'Hôtel 北京',
      '/feed': (response) => response.writeHead(200, { 'content-type': 'application/json' }).end('[1]'),
    })
    const session = open(t, site)
    t.match(textOf(await session.get('/1')), '<p class="done">Hôtel 北京</p>')
    t.match(textOf(await session.get('/2')), 'Hôtel')
    t.equal(textOf(await session.get('/feed')), '[1]')
    t.same(site.pages(), ['/1', '/app.js', '/old', '/data', '/2', '/old', '/data', '/feed'])
  })

  await t.test(
    'with no selector it waits for rest, through a script that sets a cookie and moves on',
    async (t) => {
      const site = await siteOf(t, {
        '/': `<script>document.cookie = 'human=1'; location = '/gate'</script>`,
        '/gate': redirect('/list', 302, { 'set-cookie': ['seen=2', 'private=3; HttpOnly'] }),
        '/list': drawFrom(`/data?' + document.cookie + '`),
        '/data': (response, { headers, url }) => response.end(`${url} with ${headers.cookie}`),
      })
      const result = await open(t, site, { render: true }).get('/')
      t.match(textOf(result), '/data?human=1;%20seen=2 with human=1; seen=2; private=3')
      t.equal(result.url, `${site.origin}/list`)
    },
  )

  await t.test('data that is slow to come is awaited, and a long poll fails no page', async (t) => {
    let polls = 0
    const site = await siteOf(t, {
      '/slow': `<p class=done>first</p>${drawFrom('/rest')}`,
      '/rest': (response) => setTimeout(() => response.end('the rest'), 4500),
      '/live': "<p class=done>live</p><script>fetch('/poll')</script>",
      '/poll': () => polls++,
    })
    t.match(textOf(await open(t, site).get('/slow')), '>the rest<')
    const { get } = open(t, site, { timeoutMs: 10_000 })
    t.match([textOf(await get('/live')), textOf(await get('/live')), polls], ['>live<', '>live<', 2])
  })

  await t.test("a page fails when its site's API on another host does", async (t) => {
    const proxy = await siteOf(t, {
      '/': `<p class=done>No offers</p>${drawFrom('http://api.shop.test/offers')}`,
      '/offers': (response) => response.writeHead(503).end(),
    })
    const allowing = fetcherFor(t, { allowHosts: ['127.0.0.1', 'www.shop.test', 'api.shop.test'] })
    const session = sessionAt(
      t,
      'http://www.shop.test',
      { render: true, proxy: proxy.origin, retries: 0 },
      allowing,
    )
    t.match(
      textOf(await session.get('/')),
      /^failed: .*could not load http:\/\/api.shop.test\/offers: HTTP 503/,
    )
  })

  await t.test('a route in the fragment reaches the scripts', async (t) => {
    const site = await siteOf(t, {
      '/': redirect('/app'),
      '/app': '<p class=done></p><script>document.querySelector("p").append(location.hash)</script>',
    })
    const result = await open(t, site).get('/#/hotel/7')
    t.match(textOf(result), '>#/hotel/7</p>')
    t.equal(result.url, `${site.origin}/app#/hotel/7`)
  })

  await t.test('what one page stored does not show in the next, but for cookies', async (t) => {
    const site = await siteOf(t, {
      '*': `<p class=done></p><script>
        document.querySelector('p').append([localStorage.length, sessionStorage.length, document.cookie])
        localStorage.seen = sessionStorage.seen = 1; document.cookie = 'last=' + location.pathname</script>`,
    })
    const session = open(t, site)
    t.match(textOf(await session.get('/1')), '>0,0,</p>')
    t.match(textOf(await session.get('/2')), '>0,0,last=/1</p>')
    t.match(textOf(await session.get('/3')), '>0,0,last=/2</p>')
  })

  await t.test("a legacy page keeps its text under the template's charset", async (t) => {
    const site = await siteOf(t, { '/': Buffer.from('<p class=done>\xb1\xb1\xbe\xa9', 'latin1') })
    const { body, contentType, siteEncoding } = await open(t, site, { charset: 'gbk' }).get('/')
    t.match(decodePage(body, contentType, 'gbk').text, '北京')
    t.equal(siteEncoding, 'GBK')
  })

  await t.test('a page that cannot be drawn fails with the cause, and the next one works', async (t) => {
    const site = await siteOf(t, {
      '/robots.txt': 'User-agent: *\nDisallow: /api',
      '/forbidden': drawFrom('/api'),
      '/broken': drawFrom('/down'),
      '/down': (response) => response.writeHead(503).end(),
      '/spins': '<script>for (;;);</script>',
      '/fine': '<p class=done>fine',
    })
    const hasty = open(t, site, { timeoutMs: 4000 })
    const [forbidden, spins] = await Promise.all([hasty.get('/forbidden'), hasty.get('/spins')])
    t.match(textOf(forbidden), /^failed: .*"\.done" did not appear.*\/api: Disallowed by robots/)
    t.match(textOf(spins), /^failed: Timed out/)
    const session = open(t, site, { retries: 0 })
    t.match(textOf(await session.get('/broken')), /^failed: The page could not load .*\/down: HTTP 503/)
    t.match(textOf(await session.get('/fine')), 'fine')
  })

  await t.test("the template's secrets reach its own origin only", async (t) => {
    const keys: unknown[] = []
    const note = (response, { headers }) => {
      keys.push(headers['x-key'])
      response.end('ok')
    }
    const other = await siteOf(t, { '/other': note })
    const site = await siteOf(t, {
      '/': `<script src=/own></script><script src=/away></script><script src=${other.origin}/other></script><p class=done>`,
      '/own': note,
      '/away': redirect(`${other.origin}/other`),
    })
    await open(t, site, { headers: { 'x-key': setSecret(t, 'KEY', 'k-12345') } }).get('/')
    t.same(keys.sort(), ['k-12345', undefined, undefined])
  })
})

t.test('nothing that a page does reaches a forbidden address', needsChromium, async (t) => {
  let contacts = 0
  const tcp = createServer((socket) => {
    contacts++
    socket.destroy()
  }).listen(0, '127.0.0.1')
  const udp = createSocket('udp4', () => contacts++).bind(0, '127.0.0.1')
  await Promise.all([once(tcp, 'listening'), once(udp, 'listening')])
  const closed = `127.0.0.1:${tcp.address().port}`
  const site = await siteOf(t, {
    '/bounce': redirect(`http://${closed}/`),
    '/leaves': `<script>location = 'http://${closed}/'</script>`,
    '/worker.js': (response) =>
      response
        .writeHead(200, { 'content-type': 'text/javascript' })
        .end(`fetch('http://${closed}/'); new WebSocket('ws://${closed}/')`),
    '/': `<link rel=preconnect href=http://${closed}><link rel=prefetch href=http://${closed}/>
      <img src=http://${closed}/><iframe src=http://${closed}/></iframe><script src=/bounce></script><script>
      fetch('http://${closed}/'); fetch('/bounce'); new WebSocket('ws://${closed}/'); new Worker('/worker.js')
      navigator.sendBeacon('http://${closed}/'); new EventSource('http://${closed}/'); open('http://${closed}/')
      const peer = new RTCPeerConnection({ iceServers: [{ urls: 'stun:127.0.0.1:${udp.address().port}' },
        { urls: 'turn:${closed}?transport=tcp', username: 'a', credential: 'b' }] })
      peer.createDataChannel('a'); peer.setLocalDescription()
      setTimeout(() => document.body.className = 'done', 1500)</script>`,
  })
  const fetcher = createFetcher({ allowHosts: [new URL(site.origin).host] })
  t.teardown(() => Promise.all([fetcher.close(), tcp.close(), udp.close()]))
  const session = sessionAt(t, site.origin, { render: { waitFor: '.done' } }, fetcher)
  t.equal((await session.get('/')).outcome, 'page')
  t.match(textOf(await session.get('/leaves')), /^failed: The page went on to .*GLEANERY_ALLOW_HOSTS/)
  t.equal(contacts, 0)
})
