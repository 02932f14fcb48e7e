import t from 'tap'
import { cards, lamps, nameOf, serveSite } from '../service/trial/support.ts'
import { barriersOn, needsChromium, press, startConsole } from '../support/browser.ts'
import { serveInns } from '../support/inns.ts'

t.test('the console loses no work, and says what to do', needsChromium(), async (t) => {
  const [{ app, open }, site] = await Promise.all([startConsole(t), serveInns(t)])
  await app.register(site.template())
  await app.crawl('inns')
  const getTemplate = () => app.get('/v1/templates/inns')

  t.test("a template's edits outlast a crawl and a reload, and are never saved over another's", async (t) => {
    const page = await open(t, '#/templates/inns', { timezoneId: 'Asia/Tokyo' })
    const name = page.getByLabel('Name of field 4', { exact: true })
    await name.fill('Licence (no.)')
    await page.getByLabel('Schedule', { exact: true }).focus()
    await page.getByLabel('Schedule', { exact: true }).selectOption('Every day at 03:00')
    await page.getByText("The schedule's times are in Asia/Tokyo").waitFor()
    await press(page, 'Crawl now')
    await page.getByRole('heading', { name: 'Crawl of inns' }).waitFor()
    await page.getByRole('status').getByText('done').waitFor()
    await app.register({ ...site.template(), label: 'Saved elsewhere' })
    await page.getByRole('link', { name: 'Template', exact: true }).click()
    await page.reload()
    t.equal(await name.inputValue(), 'Licence_no')

    await press(page, 'Save')
    await page.getByText('has been saved elsewhere').waitFor()
    t.equal((await getTemplate()).label, 'Saved elsewhere')
    t.same(await barriersOn(page), [])
    await press(page, 'Save over the other version')
    await press(page, 'Save and change them')
    await page.getByText('Version 3').waitFor()
    t.match(await getTemplate(), {
      timezone: 'Asia/Tokyo',
      extract: [{ fields: { Licence_no: { label: 'Licence (no.)' } } }],
    })
  })

  t.test('an empty schedule is refused, and edits can be discarded', async (t) => {
    const page = await open(t, '#/templates/inns')
    await page.getByLabel('Schedule', { exact: true }).selectOption('Other…')
    await page.getByLabel('Cron expression').fill('')
    await press(page, 'Save')
    await page.locator('.action-bar').getByRole('alert').getByText('schedule').waitFor()
    await press(page, 'Discard edits')
    await press(page, 'Discard')
    await page.getByText("The schedule's times").waitFor()
    t.match(await getTemplate(), { version: 3, schedule: '0 3 * * *' })
  })

  t.test('a new template outlasts a mistyped URL, which may lack its scheme', async (t) => {
    const page = await open(t, '#/new')
    async function enter(path: string) {
      await page.getByLabel('URL of a page').fill(new URL(site.origin).host + path)
      await page.keyboard.press('Enter')
    }
    await enter('/inn/3')
    await page.getByRole('button', { name: 'Use this' }).first().click()
    await page.getByLabel('Template name').fill('inns')
    await enter('/in/3')
    await page.getByText('The site has no page at that URL').waitFor()
    await enter('/inn/3')
    await press(page, 'Go on editing')
    t.equal(await page.getByLabel('Template name').inputValue(), 'inns')
    await press(page, 'Save')
    await page.getByText('A template already has that name').waitFor()
  })

  t.test('picked values outlast a reload, and a list that was not ticked is pointed out', async (t) => {
    const { origin } = await serveSite(t, () => cards(lamps(4)))
    const page = await open(t, `#/new?way=pick&url=${origin}/`)
    for (const name of ['name', 'price']) {
      await page.frameLocator('iframe').locator(`.${name}`).first().click()
      await page.getByLabel(`Value of ${name}`).waitFor()
    }
    await page.reload()
    await page.getByText('The page has more records like this one').waitFor()
    t.equal(await page.getByLabel('Value of name').inputValue(), nameOf(0))
  })

  t.test('a login page, and a key that repeats, say what to tick', async (t) => {
    const { origin } = await serveSite(t, ({ path }) =>
      path === '/login'
        ? '<form><input name="user"><input type="password" name="word"></form>'
        : cards(lamps(3).map((lamp) => ({ ...lamp, price: 5 }))),
    )
    const login = await open(t, `#/new?url=${origin}/login`)
    await login.getByText('The site asks for a password').waitFor()

    const extract = [{ collection: 'lamps', each: '.item', fields: { name: '.name', price: '.price' } }]
    await app.register({ name: 'lamps', discover: { type: 'links', start: [origin], maxDepth: 0 }, extract })
    await app.crawl('lamps')
    const page = await open(t, '#/templates/lamps')
    await page.getByLabel('price is part of the key').check()
    await press(page, 'Save')
    t.match(await page.getByRole('alert').innerText(), /^The key does not tell all stored records apart/)
  })

  t.test('a sign-out in another tab, or a key that is refused, asks for a key', async (t) => {
    const page = await open(t, '#/crawls')
    const signIn = page.getByRole('heading', { name: 'Sign in' })
    const [other] = await Promise.all([page.waitForEvent('popup'), page.evaluate('void open(location.href)')])
    await press(other, 'Sign out')
    await signIn.waitFor()
    t.equal(await page.evaluate('sessionStorage.getItem("gleanery-key")'), null)

    await page.reload()
    await page.getByRole('table', { name: 'Crawls' }).waitFor()
    await page.evaluate('sessionStorage.setItem("gleanery-key", "a-former-key")')
    await signIn.waitFor()
  })
})
