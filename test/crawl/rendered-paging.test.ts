import t from 'tap'
import { findChromium } from '../../src/fetch/render/chromium.ts'
import { startApp } from '../support/app.ts'
import { needs } from '../support/corpus.ts'
import { sessionSite, storedIds } from '../support/paged-sites.ts'

t.setTimeout(300_000)

t.test(
  'postbacks are followed on rendered pages too',
  needs(findChromium() !== undefined, 'Chromium'),
  async (t) => {
    const [app, site] = await Promise.all([startApp(t), sessionSite(t, { osl: 7, ams: 4 }, 'postback')])
    await app.register({ ...site.template('rendered'), fetch: { render: 'li', timeoutMs: 120_000 } })
    t.match(await app.crawl('rendered'), { status: 'done' })
    t.same(await storedIds(app, 'rendered'), site.all())
  },
)
