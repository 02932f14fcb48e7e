import { gzipSync } from 'node:zlib'
import t from 'tap'
import { readSitemap } from '../../src/discover/links/sitemap-file.ts'
import { siteOf } from '../fetch/support.ts'
import { discoverWith } from './support.ts'

const urlset = (...addresses) =>
  `<urlset>${addresses.map((loc) => `<url><loc>${loc}</loc></url>`).join('')}</urlset>`
const index = (...addresses) =>
  `<sitemapindex>${addresses.map((loc) => `<sitemap><loc>${loc}</loc></sitemap>`).join('')}</sitemapindex>`
const gzipFile = (body) => (response) =>
  response.writeHead(200, { 'content-type': 'application/gzip' }).end(body)

async function discovered(t, routesAt, sitemapAt = (_origin) => true) {
  const routes = {}
  const { origin } = await siteOf(t, routes)
  Object.assign(routes, routesAt(origin))
  const { urls, failures } = await discoverWith(t, {
    type: 'links',
    start: origin,
    sitemap: sitemapAt(origin),
  })
  return [urls, failures].map((list) => list.map((text) => text.replace(origin, '')))
}

t.test(
  'an index from robots.txt leads to gzip and plain files; a missing one is a failed page',
  async (t) => {
    const found = await discovered(t, (origin) => ({
      '/robots.txt': `Sitemap: ${origin}/index.xml`,
      '/index.xml': index(
        ...['a.xml.gz', 'b.xml.gz', 'c.xml', 'index.xml'].map((name) => `${origin}/${name}`),
      ),
      '/a.xml.gz': gzipFile(gzipSync(urlset(`${origin}/1?a=1&amp;b=2`, 'http://other.example/'))),
      '/b.xml.gz': gzipFile(urlset(`\n <![CDATA[${origin}/2?a&b]]> `)),
    }))
    t.same(found, [['/', '/1?a=1&b=2', '/2?a&b'], ['/c.xml Sitemap: HTTP 404']])
  },
)

t.test('where none is announced, /sitemap.xml is tried', async (t) => {
  t.same(await discovered(t, (origin) => ({ '/sitemap.xml': urlset(`${origin}/1`) })), [['/', '/1'], []])
})

t.test('a file that is cut short or no sitemap is reported, and what it held is kept', async (t) => {
  const found = await discovered(
    t,
    (origin) => ({
      '/short': urlset(`${origin}/1`, `${origin}/234`).slice(0, -23),
      '/soft': '<html>Not found</html>',
    }),
    (origin) => [`${origin}/short`, `${origin}/soft`],
  )
  t.same(found, [
    ['/', '/1'],
    ['/short Sitemap: It ends before its closing tag', '/soft Sitemap: It is not a sitemap'],
  ])
})

t.test('prefixes, images, a byte order mark and plain text are understood', async (t) => {
  const xml = `\uFEFF\r\n<?xml version="1.0"?><s:urlset><s:url><i:image><i:loc>http://a/i.png</i:loc></i:image>
    <s:loc>http://a/1?x=1&y=2</s:loc></s:url></s:urlset>`
  t.same(readSitemap(Buffer.from(xml)).pages, ['http://a/1?x=1&y=2'])
  t.same(readSitemap(Buffer.from('\uFEFFhttp://a/1 \r\n\r\nhttp://a/2', 'utf16le')).pages, [
    'http://a/1',
    'http://a/2',
  ])
})
