import t from 'tap'
import { startSampleSites } from '../../src/demo/sites/server.ts'
import { lamps, serveSite, table } from '../service/trial/support.ts'
import { barriersOn, needsChromium, saveAndCrawl, startConsole } from '../support/browser.ts'

t.test('from a URL to a collection, with no selector typed', needsChromium(), async (t) => {
  const [{ app, open }, sites] = await Promise.all([startConsole(t), startSampleSites()])
  t.teardown(sites.close)

  t.test('by a suggestion', async (t) => {
    const page = await open(t, '')
    await page.getByRole('link', { name: "Start from a page's URL" }).click()
    await page.getByLabel('URL of a page').fill(`${sites.origin}/absent`)
    await page.keyboard.press('Enter')
    t.match(await page.getByRole('alert').innerText(), '404')

    await page.getByLabel('URL of a page').fill(`${sites.origin}/hotels/`)
    await page.keyboard.press('Enter')
    await page.getByRole('cell', { name: 'Hôtel Lumière' }).first().waitFor()
    t.same(await barriersOn(page), [])
    await page.getByRole('button', { name: 'Use this' }).first().click()

    await page.getByLabel('Name of field 1', { exact: true }).first().fill('hotel name')
    await page.getByLabel('Type of rating').selectOption('Text')
    await page.getByRole('button', { name: 'Drop address' }).click()
    await page.getByLabel('Schedule', { exact: true }).selectOption('Every day at 03:00')
    await page.getByLabel('Page to preview').fill(`${sites.origin}/hotels/?page=2`)
    await page.keyboard.press('Enter')
    const preview = page.getByRole('region', { name: 'Preview' })
    await preview.getByRole('columnheader', { name: 'hotel name' }).waitFor()
    await preview.getByText('Hôtel Lumière').waitFor({ state: 'detached' })
    t.same(await barriersOn(page), [])

    await saveAndCrawl(page)
    await page.getByRole('link', { name: 'Search the records' }).click()
    await page.getByRole('status').getByText('120 records').waitFor()
    const [record] = await app.records(
      'hotels',
      `where[hotel_name][eq]=${encodeURIComponent('Hôtel Lumière')}`,
    )
    t.same([typeof record.rating, record.address], ['string', undefined])
    t.match(await app.get('/v1/templates/hotels'), { schedule: '0 3 * * *' })
  })

  t.test('by answering what a suggestion asks', async (t) => {
    const rows = lamps(6).map(({ name }, n) => ({ name, opened: `0${n + 1}/03/2027` }))
    const { origin } = await serveSite(t, ({ path }) => (path === '/openings' ? table(rows) : undefined))
    const page = await open(t, `#/new?url=${origin}/openings`)
    await page.getByLabel('Does the day or the month come first').first().selectOption('day-first')
    t.same(await barriersOn(page), [])
    await page.getByRole('button', { name: 'Use this' }).first().click()
    await saveAndCrawl(page)
    t.match(await app.records('openings', 'sort=opened'), [
      { opened: '2027-03-01' },
      { opened: '2027-03-02' },
    ])
  })

  t.test('by picking the values of a page, and counting through its like', async (t) => {
    const page = await open(t, `#/new?way=pick&url=${sites.origin}/hotels/3.html`)
    const frame = page.frameLocator('iframe')
    await frame.locator('h1').click()
    await frame.locator('dt:text("Reviews") + dd').click()
    await page.getByLabel('Value of reviews').waitFor()
    await page
      .getByLabel('URLs of similar pages')
      .fill(`${sites.origin}/hotels/1.html ${sites.origin}/hotels/2.html`)
    await page.getByLabel('Suggestions').click()
    await page.getByRole('heading', { name: "The page's details" }).waitFor()
    await page.getByLabel('Pick values myself').click()
    t.same(await barriersOn(page), [])
    await page.getByRole('button', { name: 'Learn the rules' }).click()

    await page.getByLabel('Collection').fill('picked')
    await page.getByLabel('Numbered pages').click()
    t.equal(await page.getByLabel('URL', { exact: true }).inputValue(), `${sites.origin}/hotels/{id}.html`)
    await page.getByLabel('Last id').fill('3')
    await saveAndCrawl(page)
    t.match(await app.records('picked', 'sort=-reviews'), { length: 3, 0: { name: String, reviews: Number } })
  })

  t.test('by picking two records of a list, and filling in a form', async (t) => {
    const page = await open(t, `#/new?way=pick&url=${encodeURIComponent(`${sites.origin}/hotels/?page=1`)}`)
    const links = page.frameLocator('iframe').locator('main li h3 a, main li h2 a')
    await links.first().click()
    await page.getByRole('button', { name: 'Take its link too' }).click()
    await page.getByLabel('The page lists many').click()
    await links.nth(1).click()
    await page.getByText('Click each value').waitFor()
    await page.getByRole('button', { name: 'Learn the rules' }).click()

    await page.getByLabel('Collection').fill('listed')
    await page.getByLabel('Fill in a form').click()
    await page.getByLabel('Values of page').fill('1, 2')
    await page.getByLabel('How the list goes on').selectOption('none')
    t.same(await barriersOn(page), [])
    await saveAndCrawl(page)
    const { crawls } = await app.get('/v1/crawls?limit=1')
    t.equal(crawls[0].pages.fetched, 2)
    t.match(await app.records('listed', `where[link][eq]=${sites.origin}/hotels/3.html`), [
      { name: 'The Rose Garden Hotel' },
    ])
  })

  t.test('the text view is the same template, and shows a fault at its line', async (t) => {
    const page = await open(t, '#/templates/hotels')
    await page.getByLabel('Text', { exact: true }).click()
    const editor = page.getByLabel('Template in YAML')
    const text = await editor.inputValue()
    await editor.fill(text.replace('schedule:', 'shedule:'))
    t.match(await page.getByRole('alert').innerText(), /Line \d+ .*did you mean "schedule"/s)
    t.match(await page.locator('.faulty').textContent(), /^shedule:/)
    t.same(await barriersOn(page), [])

    await editor.fill(text.replace('0 3 * * *', '0 * * * *'))
    await page.getByLabel('Form', { exact: true }).click()
    t.equal(await page.getByLabel('Schedule', { exact: true }).inputValue(), '0 * * * *')
    await page.getByRole('button', { name: 'Save', exact: true }).click()
    await page.getByText('Version 2').waitFor()

    await page.getByLabel('Versions').click()
    await page.getByRole('button', { name: 'Roll back to 1' }).click()
    await page.getByText('Version 3').waitFor()
    t.equal((await app.get('/v1/templates/hotels')).schedule, '0 3 * * *')

    await page.getByRole('button', { name: 'Delete' }).click()
    await page.getByRole('button', { name: 'Delete the template' }).click()
    await page.getByRole('link', { name: 'New template' }).waitFor()
    t.equal((await app.get('/v1/collections/hotels')).count, 120, 'its records stay')
  })
})
