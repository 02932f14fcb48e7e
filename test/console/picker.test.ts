import t from 'tap'
import { needsChromium, startConsole } from '../support/browser.ts'
import { eventually } from '../support/client.ts'
import { bytesOf, needsCorpus, truthOf } from '../support/corpus.ts'
import { serve } from '../support/site.ts'

const HOSTILE_PAGE = `<!doctype html>
<meta http-equiv="refresh" content="0; url=/leak/refresh">
<link rel="stylesheet" href="/site.css"><link rel="prefetch" href="/leak/prefetch">
<style>@import "/leak/import"; p { background: url(/leak/background) }</style>
<body onload="fetch('/leak/load')">
<script>fetch('/leak/script'); document.title = 'ran'</script><script src="/leak/source"></script>
<h1 onclick="fetch('/leak/click')">Garden Inn</h1>
<p><a href="javascript:fetch('/leak/link')">Book now</a> <a href="/leak/navigation">More</a></p>
<img src="/leak/image" onerror="fetch('/leak/error')"><iframe src="/leak/frame"></iframe>
<svg onload="fetch('/leak/svg')"></svg><form action="/leak/form"><button>Send</button></form>`

/** A browser that runs no scripts moves this image into the body. */
const salePage = (price: string) => `<!doctype html><head><noscript><img src="/pixel"></noscript></head>
<h1>Kettle</h1><div><p>List price <b>$20</b></p><p>Our price <b>$${price}</b></p></div>`

/** Else the picker would ask the real sites for their style sheets. */
function withLocalSheets(page: Buffer) {
  const local = page.toString('latin1').replace(/(<(?:link|base)\b[^>]*href=["']?)(?:https?:)?\/\//gi, '$1/')
  return Buffer.from(local, 'latin1')
}

t.test('the picker', needsChromium(), async (t) => {
  const { open } = await startConsole(t)
  const site = await serve(t, ({ url = '' }, response) => {
    const [, set, ...file] = url.split('/')
    if (set === 'sale') return response.setHeader('content-type', 'text/html').end(salePage(file[0]))
    if (url === '/site.css')
      return response.setHeader('content-type', 'text/css').end('h1 { color: rgb(1, 2, 3) }')
    if (url !== '/hostile' && !url.endsWith('.html.gz')) return response.writeHead(404).end()
    response.setHeader('content-type', 'text/html; charset=utf-8')
    // The header outranks the page's own refresh, which is thus not followed and reaches the picker's frame.
    response.setHeader('refresh', '900')
    response.end(url === '/hostile' ? HOSTILE_PAGE : withLocalSheets(bytesOf(set, file.join('/'))))
  })
  const pickerOn = (t, path) => open(t, `#/new?way=pick&url=${site.origin}/${path}`)

  t.test('shows a hostile page in its own styles, but it runs and loads nothing', async (t) => {
    const page = await pickerOn(t, 'hostile')
    const heading = page.frameLocator('iframe').locator('h1')
    await heading.waitFor()
    const [, frame] = page.frames()
    await eventually(
      () => heading.evaluate((h1) => getComputedStyle(h1).color === 'rgb(1, 2, 3)'),
      'the style sheet',
    )
    for (const text of ['Garden Inn', 'Book now', 'More', 'Send']) await frame.getByText(text).click()
    await page.getByLabel('Name of field 4').waitFor()
    t.same(
      site.requests.filter((path) => path.startsWith('/leak')),
      [],
    )
    t.equal(await frame.locator('body').locator('script, iframe, form, [href], [src], [onclick]').count(), 0)

    const attempts = [
      'parent.document.title',
      'sessionStorage.length',
      'localStorage.length',
      "fetch('/v1/me', { mode: 'no-cors' })",
    ]
    for (const attempt of attempts)
      await t.rejects(frame.evaluate(attempt), `even its own script cannot use ${attempt}`)
    await frame.evaluate(
      "document.body.insertAdjacentHTML('beforeend', `<b id=b onclick=\"this.id='ran'\">b</b>`); b.click()",
    )
    t.equal(await frame.locator('#ran').count(), 0, 'nor would a handler that got through run')
  })

  t.test('works by keyboard', async (t) => {
    const page = await pickerOn(t, 'hostile')
    await page.frameLocator('iframe').locator('h1').waitFor()
    await page.getByLabel('Pick values myself').focus()
    await page.keyboard.press('Tab')
    await page.keyboard.press('Tab')
    await page.frameLocator('iframe').locator('body:focus').waitFor()
    for (const key of ['ArrowDown', 'ArrowDown', 'ArrowUp', 'Enter']) await page.keyboard.press(key)
    t.equal(await page.getByLabel('Value of name').inputValue(), 'Garden Inn')
  })

  t.test('takes the selected part of a text', async (t) => {
    const page = await pickerOn(t, 'hostile')
    await page
      .frameLocator('iframe')
      .locator('h1')
      .evaluate((h1) => {
        getSelection().setBaseAndExtent(h1.firstChild, 0, h1.firstChild, 'Garden'.length)
        h1.click()
      })
    t.equal(await page.getByLabel('Value of name').inputValue(), 'Garden')
  })

  /** Learns from what was picked, and gives the text of the template's preview of a page. */
  async function previewOf(page, path, awaited) {
    await page.getByRole('button', { name: 'Learn the rules' }).click()
    await page.getByLabel('Page to preview').fill(`${site.origin}/${path}`)
    await page.keyboard.press('Enter')
    const preview = page.getByRole('region', { name: 'Preview' })
    await preview.locator('[aria-busy=false]').getByText(awaited).first().waitFor()
    return preview.innerText()
  }

  t.test('learns the value that was clicked, where another is equal to it', async (t) => {
    const page = await pickerOn(t, 'sale/20')
    await page.frameLocator('iframe').getByText('$20').last().click()
    await page.getByLabel('Value of price').waitFor()
    t.notMatch(await previewOf(page, 'sale/13.75', '13.75'), /\b20\b/)
  })

  t.test("learns from a real flat's page what its neighbour says", needsCorpus(), async (t) => {
    const [first, second] = truthOf('lodging').pages.filter(({ site }) => site === 'lodgis')
    const page = await pickerOn(t, `lodging/${first.file}`)
    await page.getByRole('checkbox', { name: "Leave out the site's styles", checked: true }).waitFor()
    const streetOf = ({ fields }) => fields.address[0].split(',')[0]
    for (const text of [first.fields.price[0], streetOf(first)])
      await page.frameLocator('iframe').getByText(text, { exact: true }).first().click()
    await page.getByLabel('Name of field 2').waitFor()
    t.match(await previewOf(page, `lodging/${second.file}`, streetOf(second)), /234,?700/)
  })

  t.test("learns a real bank's table from two of its rows", needsCorpus(), async (t) => {
    const { file, rows } = truthOf('rate-pages').pages.find(({ site }) => site === 'bi')
    const page = await pickerOn(t, `rate-pages/${file}`)
    const table = page.frameLocator('iframe').getByRole('table').filter({ hasText: rows[1][2] })
    const click = (text) => table.getByRole('cell', { name: text, exact: true }).first().click()
    for (const column of [0, 2]) await click(rows[1][column])
    await page.getByLabel('Value of sell').waitFor()
    await page.getByLabel('The page lists many').click()
    for (const column of [0, 2]) await click(rows[2][column])
    await page.getByText('Click each value').waitFor()
    t.match(await previewOf(page, `rate-pages/${file}`, rows[5][0]), ` of ${rows.length - 1} records`)
  })
})
