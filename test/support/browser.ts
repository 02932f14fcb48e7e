import { execFileSync } from 'node:child_process'
import { existsSync } from 'node:fs'
import axe from 'axe-core'
import { chromium } from 'playwright-core'
import { findChromium } from '../../src/fetch/render/chromium.ts'
import { startApp } from './app.ts'
import { keys } from './client.ts'
import { needs } from './corpus.ts'

const root = new URL('../../', import.meta.url)

export function needsChromium() {
  return needs(findChromium() !== undefined, 'Chromium')
}

/** A browser that can reach nothing but loopback. */
export async function launchChromium(t) {
  const browser = await chromium.launch({
    executablePath: findChromium(),
    args: ['--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'],
  })
  t.teardown(() => browser.close())
  return browser
}

/** The real server with the built console, and a browser. */
export async function startConsole(t, settings = {}) {
  if (!existsSync(new URL('dist/console/index.html', root)))
    execFileSync('npx', ['vite', 'build', '-c', 'vite.console.ts'], { cwd: root })
  const [app, browser] = await Promise.all([startApp(t, settings), launchChromium(t)])

  /** A fresh tab, signed in with `key`. An uncaught error or a breach of the console's policy fails the test. */
  async function open(t, address: string, { key = keys.admin as string | null, ...options } = {}) {
    const page = await browser.newPage({
      locale: 'en-US',
      permissions: ['clipboard-read', 'clipboard-write'],
      ...options,
    })
    t.teardown(() => page.close())
    page.setDefaultTimeout(90_000)
    page.on('pageerror', (error) => t.fail(String(error)))
    await page.addInitScript(
      "if (window === top) addEventListener('securitypolicyviolation', (event) => reportError(event.violatedDirective))",
    )
    // A real page names style sheets on other hosts, which the server is not to be asked for.
    await page.route('**/v1/fetch', (route) =>
      /^(https?:\/\/127\.0\.0\.1:|$)/.test(route.request().postDataJSON().url ?? '')
        ? route.continue()
        : route.abort(),
    )
    if (key) await page.addInitScript(`if (window === top) sessionStorage.setItem('gleanery-key', '${key}')`)
    await page.goto(`${app.origin}/${address}`)
    return page
  }
  return { app, open }
}

export const press = (page, name: string) => page.getByRole('button', { name, exact: true }).click()

export async function saveAndCrawl(page) {
  await press(page, 'Save and crawl')
  await page.getByRole('heading', { name: 'Crawl of' }).waitFor()
  await page.getByRole('status').getByText('done').waitFor()
}

/** What axe finds wrong with the page, in the light theme and in the dark. */
export async function barriersOn(page) {
  await page.evaluate(axe.source)
  const barriers = []
  for (const colorScheme of ['dark', 'light']) {
    await page.emulateMedia({ colorScheme })
    const { violations } = await page.evaluate('axe.run({ iframes: false, resultTypes: ["violations"] })')
    barriers.push(...violations.map(({ id, nodes }) => `${colorScheme}: ${id} at ${nodes[0].html}`))
  }
  return barriers
}
