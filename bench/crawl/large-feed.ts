// A feed of millions of rows, about 150 bytes each: stored, crawled again, and cut off.
import { createReadStream, createWriteStream, rmSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { pipeline } from 'node:stream/promises'
import { createGzip } from 'node:zlib'
import { chunk, range } from 'es-toolkit'
import { spawnServer } from '../../test/support/command.ts'
import { feedFormats, feedTemplate } from '../../test/support/feeds.ts'
import { seeded } from '../../test/support/random.ts'
import { serve } from '../../test/support/site.ts'
import { scratchFolder } from '../../test/support/store.ts'
import { usageOf } from '../support/processes.ts'
import { printTable, withScope } from '../support/report.ts'
import { WORDS } from './hotel-pages.ts'

const ROWS = Number(process.env.FEED_ROWS ?? 2_000_000)
const FORMATS = (process.env.FEED_FORMATS ?? Object.keys(feedFormats).join()).split(',')
const ROW_BYTES = 150
/** Of the other fields. */
const VALUE_BYTES = 27

function* writeFeed(format: string) {
  const { write } = feedFormats[format]
  const { pick, int } = seeded(1)
  const blank = { sku: '', name: '', price: '', text: '' }
  const markup = write([blank, blank]).length - write([blank]).length
  const texts = range(1000).map(() =>
    range(30)
      .map(() => pick(WORDS))
      .join(' ')
      .slice(0, ROW_BYTES - markup - VALUE_BYTES),
  )
  const toRow = (number: number) => ({
    sku: `P${String(number).padStart(7, '0')}`,
    name: `${pick(WORDS)} ${pick(WORDS)}`,
    price: int(100, 99_999) / 100,
    text: pick(texts),
  })
  // Each batch is written as a feed of its own, and the frames between them are cut away.
  const [head, separator, tail] = {
    csv: ['sku,name,price,text\n', '', ''],
    jsonl: ['', '', ''],
    json: ['{"items":[', ',', ']}'],
    xml: ['<?xml version="1.0"?><shop>', '\n', '</shop>'],
  }[format]
  for (const [index, numbers] of chunk(range(ROWS), 10_000).entries()) {
    const text = write(numbers.map(toRow))
    yield (index === 0 ? head : separator) + text.slice(head.length, text.length - tail.length)
  }
  yield tail
}

async function measureFormat(scope, format: string) {
  const folder = scratchFolder()
  scope.teardown(() => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }))
  const file = join(folder, 'feed.gz')
  const gzip = createGzip({ level: 1 })
  await pipeline(writeFeed(format), gzip, createWriteStream(file))
  const { size } = statSync(file)
  let sent = size
  const site = await serve(scope, (request, response) => {
    if (request.url !== '/1') return response.writeHead(404).end()
    response.writeHead(200, { 'content-type': feedFormats[format].type, 'content-encoding': 'gzip' })
    createReadStream(file, { end: sent - 1 }).pipe(response)
  })
  const server = await spawnServer(scope, { DATA: join(folder, 'data'), MEILI_URL: 'off' })
  const fields = { text: { [feedFormats[format].source]: 'text' } }
  await server.register(feedTemplate('feed', site.origin, format, { fields }))

  async function crawl(step: string, status: string, counts: Record<string, number>) {
    const [began, before] = [performance.now(), usageOf(server.child.pid)]
    const { id } = await server.post('/v1/crawls', { template: 'feed' })
    await server.call('GET', `/v1/crawls/${id}/events`)
    const seconds = (performance.now() - began) / 1000
    const { cpuSeconds, peakMb } = usageOf(server.child.pid)
    const ended = await server.get(`/v1/crawls/${id}`)
    const { count } = await server.get('/v1/collections/feed')
    if (
      ended.status !== status ||
      count !== ROWS ||
      Object.entries(counts).some(([name, n]) => ended.records[name] !== n)
    )
      throw new Error(`${count} records are stored after ${JSON.stringify(ended)}`)
    const feed = `${format}, ${ROWS} rows, ${Math.round(gzip.bytesWritten / 1e6)} MB`
    return {
      Feed: feed,
      Step: step,
      Seconds: seconds,
      'CPU s': cpuSeconds - before.cpuSeconds,
      'Peak MB so far': peakMb,
    }
  }
  const rows = [
    await crawl('stored', 'done', { added: ROWS }),
    await crawl('unchanged', 'done', { unchanged: ROWS }),
  ]
  sent = size >> 1
  printTable([...rows, await crawl('cut off', 'failed', { removed: 0 })])
}

export async function largeFeed() {
  for (const format of FORMATS) await withScope((scope) => measureFormat(scope, format))
}
