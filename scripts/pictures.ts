// Renews the manual's pictures from the demo: node --import ./scripts/typescript.js scripts/pictures.ts
import { chromium } from 'playwright-core'
import { findChromium } from '../src/fetch/render/chromium.ts'
import { keys } from '../test/support/client.ts'
import { spawnServer } from '../test/support/command.ts'
import { scratchFolder } from '../test/support/store.ts'

const teardowns: (() => unknown)[] = []
const demo = await spawnServer(
  { teardown: (end) => teardowns.push(end) },
  { DATA: scratchFolder(), MEILI_URL: '' },
  ['demo'],
)
const browser = await chromium.launch({ executablePath: findChromium() })
try {
  const [, sites] = await demo.printed(/sample sites are on (\S+)/)
  const page = await browser.newPage({ locale: 'en-US', viewport: { width: 1360, height: 820 } })
  await page.addInitScript(`if (window === top) sessionStorage.setItem('gleanery-key', '${keys.admin}')`)
  async function take(name: string, address: string, prepare: () => Promise<unknown>): Promise<void> {
    await page.goto(`${demo.origin}/#/${address}`)
    await page.reload()
    await prepare()
    await page.waitForLoadState('networkidle')
    await page.screenshot({ path: `docs/images/${name}.png` })
  }

  await take('search', 'search/hotels?q=garden', () => page.locator('mark').first().waitFor())
  await take('compare', 'search/hotels?view=compare&currency=EUR', () =>
    page.getByText('EUR').nth(5).waitFor(),
  )
  await take('picker', `new?way=pick&url=${sites}/hotels/3.html`, async () => {
    for (const selector of ['h1', '.address', 'dd'])
      await page.frameLocator('iframe').locator(selector).first().click()
    await page.getByLabel('Name of field 3').waitFor()
  })
  await take('editor', `new?url=${sites}/hotels/`, async () => {
    await page.getByRole('button', { name: 'Use this' }).first().click()
    await page.getByRole('region', { name: 'Preview' }).getByRole('cell').first().waitFor()
  })
} finally {
  await browser.close()
  await demo.stop('SIGTERM')
  for (const end of teardowns) await end()
}
