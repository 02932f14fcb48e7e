import { readdirSync } from 'node:fs'
import { brotliCompressSync, constants, deflateSync, gzipSync } from 'node:zlib'
import t from 'tap'
import { Spool } from '../../src/fetch/http/spool.ts'
import { feedFormats, feedRows } from '../support/feeds.ts'
import { scratchFolder } from '../support/store.ts'
import { html, sessionAt, siteOf, textOf } from './support.ts'

const feed = Buffer.from(feedFormats.csv.write(feedRows(22_000)))
const packed = gzipSync(feed, { level: 1 })
const sendAs = (coding: string, body: Buffer) => (response) =>
  response.writeHead(200, { 'content-type': 'text/csv', 'content-encoding': coding }).end(body)

const site = await siteOf(t, {
  '/plain': sendAs('identity', feed),
  '/deflate': sendAs('deflate', deflateSync(feed, { level: 1 })),
  '/br': sendAs('br', brotliCompressSync(feed, { params: { [constants.BROTLI_PARAM_QUALITY]: 0 } })),
  '/stored': sendAs('gzip', gzipSync(feed, { level: 0 })),
  '/twice': sendAs('gzip', gzipSync(packed)),
  '/cut': sendAs('gzip', packed.subarray(0, -1000)),
  '/page': (response) => response.writeHead(200, html).end(`<html>${feed}`),
})
const session = sessionAt(t, site.origin, { retries: 0 })
const spool = new Spool()
t.teardown(() => spool.close())
const get = (path: string) => session.fetch({ url: site.origin + path }, undefined, 'seed', spool)

t.test('a large feed goes to a file that has no name, in any coding', async (t) => {
  const folder = scratchFolder()
  process.env.TMPDIR = folder
  for (const path of ['/plain', '/deflate', '/br', '/stored', '/twice']) {
    const { file } = await get(path)
    t.ok(file.read(0, file.size).equals(feed), path)
  }
  t.same(readdirSync(folder), [])
})

t.test('a cut feed, a large web page, and a feed that nobody expects all fail', async (t) => {
  t.match(textOf(await get('/cut')), /^failed: .*cannot be decompressed as gzip/)
  t.match(textOf(await get('/page')), /^failed: .*over the limit of 20 MB/)
  t.match(textOf(await session.get('/plain')), /^failed: .*over the limit of 20 MB/)
})
