import t from 'tap'
import { parseRefresh } from '../../src/fetch/http/refresh.ts'
import { html, redirect, sessionAt, siteOf, textOf } from './support.ts'

const meta = (content) => `<meta http-equiv=refresh content="${content}">`
const article = `<p>${'A long account of the hotel. '.repeat(40)}</p>`
const echo = (response, { method, url }) => response.end(`${method} ${url}`)

t.test('a refresh is parsed as the HTML Standard says', async (t) => {
  const cases: [string, number?, string?][] = [
    ['0; url=/a', 0, '/a'],
    [' 1 ,URL = /a?b;c', 1, '/a?b;c'],
    ['2.9.1 /a', 2, '/a'],
    ['.5;url="/a"b', 0, '/a'],
    ["0;'/a", 0, '/a'],
    ['0; urlaub', 0, 'urlaub'],
    ['30', 30, ''],
    ['0;', 0, ''],
    [''],
    ['-1; url=/a'],
    ['0x; url=/a'],
    ['url=/a'],
  ]
  for (const [content, seconds, href] of cases) {
    t.same(parseRefresh(content), seconds === undefined ? undefined : { seconds, href }, content)
  }
})

t.test('a page that only sends its visitor on is followed', async (t) => {
  const bytes =
    (body, headers = {}) =>
    (response) =>
      response.writeHead(200, { ...html, ...headers }).end(body)
  const cases: [unknown, string][] = [
    [meta('0; url=/two'), '/two'],
    [`<META CONTENT='1;URL=two?a=1&amp;b=2#top' HTTP-EQUIV = "Refresh"/>`, '/two?a=1&b=2'],
    [`<base href=/deep/>${meta('0;two')}`, '/deep/two'],
    [`${meta('soon')}${meta('0;/two')}${meta('0;/three')}`, '/two'],
    [`<noscript>${meta('0;/no-js')}</noscript>${article.repeat(99)}${meta('1;/two')}`, '/two'],
    [`${meta('10;/two')}<style>${'p{}'.repeat(999)}</style>We have moved.`, '/two'],
    [bytes('Moved', { refresh: '0;url=/two' }), '/two'],
    [bytes(Buffer.from(`\uFEFF${meta('0;/two')}`, 'utf16le')), '/two'],
    [bytes(Buffer.from(`<meta charset=latin1>${meta('0;/é?é')}`, 'latin1')), '/%C3%A9?%E9'],
  ]
  const site = await siteOf(t, {
    ...Object.fromEntries(cases.map(([page], at) => [`/${at}`, page])),
    '*': echo,
  })
  const session = sessionAt(t, site.origin)
  for (const [at, [, path]] of cases.entries()) t.equal(textOf(await session.get(`/${at}`)), `GET ${path}`)
  t.equal(textOf(await session.fetch({ url: `${site.origin}/0`, method: 'POST', body: 'a=1' })), 'GET /two')
})

t.test('a refresh that a visitor would not take for a redirect leaves the page as it is', async (t) => {
  const away = meta('0;/two')
  const pages = [
    meta('0'),
    meta('0;url=?#top'),
    meta('1;url=?PHPSESSID=abc'),
    meta('900;/logout'),
    meta('10;/two') + article,
    meta('60') + away,
    meta('0;hotelapp://open'),
    `<noscript>${away}</noscript>`,
    `<template><template></template>${away}</template>`,
    `<!-- ${away} -->`,
    `<script>document.write('${away}')</script>`,
    `<textarea>${away}</textarea>`,
    `<p title='${away}'>`,
    '<p>&lt;meta http-equiv=refresh content="0;/two"&gt;',
    JSON.stringify({ html: '<meta http-equiv=refresh content=0;/two>' }),
  ]
  const site = await siteOf(t, {
    ...Object.fromEntries(pages.map((page, at) => [`/${at}`, page])),
    '/gone': (response) => response.writeHead(404, html).end(away),
  })
  const { get } = sessionAt(t, site.origin)
  for (const [at, page] of pages.entries()) t.equal(textOf(await get(`/${at}`)), page)
  t.equal(textOf(await get('/gone')), 'gone: 404')
  t.equal(site.pages().length, pages.length + 1)
})

t.test('a refresh meets the guard, robots.txt and the limit on redirects', async (t) => {
  const other = await siteOf(t, { '*': 'private' })
  const site = await siteOf(t, {
    '/robots.txt': 'User-agent: *\nDisallow: /cart',
    '/private': meta(`0;${other.origin.replace('127.0.0.1', 'localhost')}/`),
    '/offer': meta('0;/cart'),
    '/ping': meta('0;/pong'),
    '/pong': redirect('/ping'),
  })
  const { get } = sessionAt(t, site.origin)
  t.match(textOf(await get('/private')), /^failed: localhost is a private/)
  t.same(other.requests, [])
  t.match(textOf(await get('/offer')), /^skipped: Disallowed by robots.txt/)
  t.match(textOf(await get('/ping')), /^failed: Too many redirects/)
})

t.test('a page has moved for good only if every hop says so', async (t) => {
  const site = await siteOf(t, {
    '/301': redirect('/308', 301),
    '/308': redirect('/now', 308),
    '/now': meta('0;/page'),
    '/302': redirect('/301'),
    '/mixed': redirect('/soon', 301),
    '/soon': meta('3;/page'),
    '/cookie': (response, { headers }) =>
      headers.cookie ? response.end('ok') : redirect('/cookie', 302, { 'set-cookie': 'a=1' })(response),
    '/page': 'ok',
  })
  const { get } = sessionAt(t, site.origin)
  const results = await Promise.all(['/301', '/302', '/mixed', '/cookie', '/page'].map((path) => get(path)))
  t.same(
    results.map(({ redirected }) => redirected),
    ['permanent', 'temporary', 'temporary', undefined, undefined],
  )
})
