import { readFileSync } from 'node:fs'
import t from 'tap'
import { parse } from 'yaml'
import { startSampleSites } from '../../src/demo/sites/server.ts'
import { findChromium } from '../../src/fetch/render/chromium.ts'
import { startApp } from '../support/app.ts'
import { needs } from '../support/corpus.ts'

t.test('the shop is read to its last product', needs(findChromium() !== undefined, 'Chromium'), async (t) => {
  const [app, sites] = await Promise.all([startApp(t), startSampleSites()])
  t.teardown(sites.close)
  const text = readFileSync(new URL('../../templates/shop.yaml', import.meta.url), 'utf8')
  await app.register(parse(text.replace('http://127.0.0.1:4001', sites.origin)))

  t.match(await app.crawl('shop'), { status: 'done', records: { added: 60 }, problemCount: 0 })
  t.match(await app.crawl('shop'), { status: 'done', records: { unchanged: 60, removed: 0 } })
  const preview = await app.post('/v1/preview', { template: 'shop', url: `${sites.origin}/shop/` })
  t.equal(preview.records.products.length, 60)
})
