import { brotliCompressSync, deflateRawSync, deflateSync, gzipSync } from 'node:zlib'
import t from 'tap'
import { fetcherFor, html, redirect, sessionAt, siteOf, textOf, times, watchedRoute } from './support.ts'

const page = '<h1>Hotel</h1>'.repeat(50)
const encoded = (coding, body) => (response) =>
  response.writeHead(200, { ...html, 'content-encoding': coding }).end(body)

t.test('a redirect to the same address that sets a cookie gives the page', async (t) => {
  const site = await siteOf(t, {
    '/rates': (response, { headers }) =>
      headers.cookie === 'ok=1'
        ? response.end('rates')
        : redirect('/rates', 302, { 'set-cookie': 'ok=1' })(response),
  })
  t.equal(textOf(await sessionAt(t, site.origin).get('/rates')), 'rates')
  t.same(site.pages(), ['/rates', '/rates'])
})

t.test('a POST stays one only through 307 and 308', async (t) => {
  const site = await siteOf(t, {
    '/from': (response, { query }) => redirect('to#top', Number(query.get('status')))(response),
    '/to': (response, { method, body, headers }) =>
      response.end(`${method} ${body} ${headers['content-type']}`),
  })
  const session = sessionAt(t, site.origin)
  const post = { method: 'POST', body: 'a=1', contentType: 'text/plain' }
  for (const status of [301, 302, 303, 307, 308]) {
    const result = await session.fetch({ url: `${site.origin}/from?status=${status}`, ...post })
    t.equal(textOf(result), status < 307 ? 'GET  undefined' : 'POST a=1 text/plain')
    t.equal(result.url, `${site.origin}/to`)
  }
})

t.test('odd redirects: raw bytes go back as they came; loops and other schemes fail', async (t) => {
  const site = await siteOf(t, {
    '/raw': redirect('/caf\xc3\xa9 \xb1?q=\xb1'),
    '/loop': redirect('/loop'),
    '/file': redirect('ftp://127.0.0.1/x'),
    '/nowhere': (response) => response.writeHead(302).end(),
    '*': (response, { url }) => response.end(url),
  })
  const { get } = sessionAt(t, site.origin)
  t.equal(textOf(await get('/raw')), '/caf%C3%A9%20%B1?q=%B1')
  t.match(textOf(await get('/loop')), /^failed: Too many redirects/)
  t.match(textOf(await get('/file')), /^failed: Only http and https/)
  t.equal(textOf(await get('/nowhere')), 'failed: HTTP 302 Found')
})

t.test('compression is undone as servers really send it', async (t) => {
  const routes = {
    '/gzip': encoded('gzip', gzipSync(page)),
    '/old-name': encoded('X-GZIP', gzipSync(page)),
    '/no-trailer': encoded('gzip', gzipSync(page).subarray(0, -8)),
    '/trailing-junk': encoded('gzip', Buffer.concat([gzipSync(page), Buffer.from('\n<!-- 3 ms -->')])),
    '/not-compressed': encoded('gzip', page),
    '/brotli': encoded('br', brotliCompressSync(page)),
    '/deflate': encoded('deflate', deflateSync(page)),
    '/raw-deflate': encoded('deflate', deflateRawSync(page)),
    '/twice': encoded('gzip, br', brotliCompressSync(gzipSync(page))),
    '/charset': encoded('UTF-8', page),
  }
  const { get } = sessionAt(t, (await siteOf(t, routes)).origin)
  for (const path of Object.keys(routes)) {
    const result = await get(path)
    t.equal(textOf(result), page, path)
    t.equal(result.body.buffer.byteLength, page.length, 'the body owns its buffer')
  }
})

t.test('a body that is cut short is fetched again, and then fails', async (t) => {
  const raw =
    (head, body: string | Buffer, end = 'end') =>
    ({ socket }) =>
      socket.write(Buffer.concat([Buffer.from(`HTTP/1.1 ${head}\r\n\r\n`), Buffer.from(body)]), () =>
        setTimeout(() => socket[end](), 20),
      )
  const closing = '200 OK\r\nConnection: close'
  const zipped = gzipSync(page)
  const routes = {
    '/length': raw('200 OK\r\nContent-Length: 999', '<p>'),
    '/length-closing': raw(`${closing}\r\nContent-Length: 999`, '<p>'),
    '/length-reset': raw(`${closing}\r\nContent-Length: 999`, '<p>', 'resetAndDestroy'),
    '/chunks': raw('200 OK\r\nTransfer-Encoding: chunked', '3\r\n<p>\r\n'),
    '/chunks-closing': raw(`${closing}\r\nTransfer-Encoding: chunked`, '3\r\n<p>\r\n'),
    '/mid-chunk': raw(`${closing}\r\nTransfer-Encoding: chunked`, '9\r\n<p>', 'resetAndDestroy'),
    '/range': raw('206 Partial\r\nConnection: close\r\nContent-Range: bytes 0-2/999', '<p>'),
    '/gzip': encoded('gzip', zipped.subarray(0, -14)),
    '/gzip-byte': encoded('gzip', zipped.subarray(0, 1)),
    '/gzip-nothing': raw(`${closing}\r\nContent-Encoding: gzip`, ''),
    '/gzip-second-member': encoded('gzip', Buffer.concat([zipped, zipped.subarray(0, -14)])),
    '/deflate': encoded('deflate', deflateSync(page).subarray(0, -8)),
    '/brotli': encoded('br', brotliCompressSync(page).subarray(0, -3)),
  }
  const site = await siteOf(t, routes)
  const { get } = sessionAt(t, site.origin, { retries: 1, concurrency: 16 })
  const check = async (path) => {
    t.match(textOf(await get(path)), /^failed: .*(closed before|reset|decompressed|only a part)/, path)
    t.equal(site.pages().filter((asked) => asked === path).length, 2)
  }
  await Promise.all(Object.keys(routes).map(check))
})

t.test('the size cap holds for declared, endless and decompressed bodies, with no retry', async (t) => {
  const megabyte = Buffer.alloc(2 ** 20, 'a')
  const site = await siteOf(t, {
    '/declared': (response) => response.writeHead(200, { 'content-length': 2 ** 31 }).write('a'),
    '/endless': (response) => response.on('drain', () => response.write(megabyte)).write(megabyte),
    '/bomb': encoded('gzip', Buffer.concat(Array(500).fill(gzipSync(megabyte)))),
  })
  const { get } = sessionAt(t, site.origin)
  const paths = ['/declared', '/endless', '/bomb']
  for (const path of paths) t.match(textOf(await get(path)), /^failed: .*too large.* 20 MB/)
  t.same(site.pages(), paths)
})

t.test('the time-out catches silence and a body that drips', async (t) => {
  const site = await siteOf(t, {
    '/silent': () => {},
    '/drips': (response) => {
      const timer = setInterval(() => response.write('.'), 20)
      response.on('close', () => clearInterval(timer))
    },
  })
  const { get } = sessionAt(t, site.origin, { timeoutMs: 300, robots: false })
  for (const result of await Promise.all([get('/silent'), get('/drips')])) {
    t.match(textOf(result), /^failed: Timed out.* 300 ms/)
  }
  t.equal(site.requests.length, 4, 'each is tried twice')
})

t.test('network errors and 5xx are retried; other statuses are final', async (t) => {
  const faults = [(response) => response.destroy(), (response) => response.writeHead(502).end()]
  const site = await siteOf(t, {
    '/flaky': (response) => (faults.shift() ?? (() => response.end('at last')))(response),
    '*': (response, { url }) => response.writeHead(Number(url.slice(1))).end(),
  })
  const { get } = sessionAt(t, site.origin, { retries: 2 })
  const results = await Promise.all(['/flaky', '/500', '/403', '/404', '/410'].map((path) => get(path)))
  t.same(results.map(textOf), [
    'at last',
    'failed: HTTP 500 Internal Server Error',
    'failed: HTTP 403 Forbidden',
    'gone: 404',
    'gone: 410',
  ])
  t.same(site.pages().sort(), ['/403', '/404', '/410', '/500', '/500', '/500', '/flaky', '/flaky', '/flaky'])
})

t.test('what is not a page is skipped, unread where its type says so', async (t) => {
  const typed = (type, body) => (response) => response.writeHead(200, { 'content-type': type }).end(body)
  const site = await siteOf(t, {
    '/never-ends.pdf': (response) =>
      response.writeHead(200, { 'content-type': 'application/pdf' }).write('%PDF'),
    '/logo': typed('image/svg+xml', '<svg/>'),
    '/blob': (response) => response.writeHead(200, { 'content-length': 2 ** 31 }).write('PK\0\0'),
    '/rates': typed('application/octet-stream', 'EUR;1.08'),
  })
  const { get } = sessionAt(t, site.origin)
  t.equal(textOf(await get('/never-ends.pdf')), 'skipped: Not a page: application/pdf')
  t.equal(textOf(await get('/logo')), 'skipped: Not a page: image/svg+xml')
  t.equal(textOf(await get('/blob')), 'skipped: Not a page: binary data')
  t.equal(textOf(await get('/rates')), 'EUR;1.08')
})

t.test('validators give "unchanged", but never for another address', async (t) => {
  const site = await siteOf(t, {
    '/page': (response, { headers }) =>
      response.writeHead(headers['if-none-match'] ? 304 : 200, { etag: '"1"' }).end(),
    '/moved': redirect('/page'),
  })
  const { get } = sessionAt(t, site.origin)
  const { etag } = await get('/page')
  t.same(await get('/page', { etag }), { outcome: 'unchanged' })
  t.has(await get('/moved', { etag }), { outcome: 'page', etag: undefined })
})

t.test('early hints and large headers do not spoil a page', async (t) => {
  const site = await siteOf(t, {
    '/': (response) => {
      response.writeEarlyHints({ link: '</a.css>; rel=preload; as=style' })
      response.writeHead(200, { 'content-security-policy': 'a'.repeat(50_000) }).end('ok')
    },
  })
  t.equal(textOf(await sessionAt(t, site.origin).get('/')), 'ok')
})

t.test('closing a session ends what waits and what is under way, and no other session', async (t) => {
  let arrived
  const underWay = new Promise((resolve) => {
    arrived = resolve
  })
  const site = await siteOf(t, { '/hangs': () => arrived(), '/': 'fine' })
  const fetcher = fetcherFor(t)
  const [closing, staying] = [1, 2].map(() => sessionAt(t, site.origin, { concurrency: 1 }, fetcher))
  const hanging = times(3, () => closing.get('/hangs'))
  await underWay
  const other = staying.get('/')
  await closing.close()
  t.same((await hanging).map(textOf), Array(3).fill('failed: The crawl was stopped'))
  t.equal(textOf(await other), 'fine')
})

t.test('a webhook is posted once, and its redirect is not followed', async (t) => {
  const site = await siteOf(t, {
    '/hook': (response, { body, headers }) =>
      response.writeHead(body === headers['x-body'] ? 202 : 400).end('ok'),
    '/moved': redirect('/hook', 307),
  })
  const { post } = fetcherFor(t)
  const options = { headers: { 'x-body': '{}' }, body: '{}', timeoutMs: 5000 }
  t.same(await post(`${site.origin}/hook`, options), { status: 202 })
  t.same(await post(`${site.origin}/moved`, options), { status: 307 })
  t.same(site.requests, ['/hook', '/moved'])
})

t.test('a site that sets a new cookie on every page does not make requests grow for ever', async (t) => {
  const site = await siteOf(t, {
    '*': (response, { url, headers }) =>
      response.writeHead(200, { 'set-cookie': `c${url.slice(1)}=1` }).end(headers.cookie),
  })
  const { get } = sessionAt(t, site.origin)
  await times(100, (index) => get(`/${index}`))
  await times(200, (index) => get(`/1${index}`))
  await get('/new')
  const sent = textOf(await get('/')).split('; ')
  t.ok(sent.length < 160 && sent.includes('cnew=1'))
})

t.test('searches that a site keeps in the session do not swap answers; others run at once', async (t) => {
  let search = ''
  const { seen, route } = watchedRoute(() => 60)
  const site = await siteOf(t, {
    '/search': (response, { body }) => {
      search = body
      redirect('/results')(response)
    },
    '/results': (response) => response.end(search),
    '/api': route,
  })
  const postAll = (path) => {
    const session = sessionAt(t, site.origin)
    return times(8, (index) => session.fetch({ url: site.origin + path, method: 'POST', body: `${index}` }))
  }
  t.equal((await postAll('/search')).map(textOf).join(''), '01234567')
  await postAll('/api')
  t.equal(seen.most, 4)
})
