import t from 'tap'
import { buildWorkbook } from '../document/files/support.ts'
import { cards, lamps, nameOf, pagesOf, select, serveSite, table } from '../service/trial/support.ts'
import { barriersOn, needsChromium, press, saveAndCrawl, startConsole } from '../support/browser.ts'

const fields = { name: '.name', price: { css: '.price', type: 'number' } }

t.test('a whole template, with no text view', needsChromium(), async (t) => {
  const { app, open } = await startConsole(t)
  /** Opens a saved template that reads only the first page of a list. */
  async function edit(t, name: string, url: string, discover = { type: 'links', start: [url], maxDepth: 0 }) {
    const extract = [{ collection: name, each: '.item', key: ['name'], fields }]
    await app.register({ name, locale: 'en-US', discover, extract })
    if (url) await app.crawl(name)
    return open(t, `#/templates/${name}`)
  }
  const inFrame = (page, selector: string) =>
    page.getByRole('dialog').frameLocator('iframe').locator(selector)
  const count = async (name: string) => (await app.get(`/v1/collections/${name}`)).count

  t.test('a pager is picked, though it is only an icon, and tried before saving', async (t) => {
    const { origin } = await serveSite(t, ({ params }) => {
      const at = Number(params.get('p') ?? 0)
      const link = (to, label) =>
        pagesOf[to] ? `<a class="btn" href="/?p=${to}" aria-label="${label}"><svg></svg></a>` : ''
      return `${cards(pagesOf[at])}<div>${link(at - 1, 'Back')}${link(at + 1, 'Onward')}</div>`
    })
    const page = await edit(t, 'paged', `${origin}/`)
    await page.getByLabel('How the list goes on').selectOption('link')
    await inFrame(page, 'a.btn').waitFor()
    t.same(await barriersOn(page), [])
    await inFrame(page, 'a.btn').click()
    await page.getByRole('button', { name: 'Pick another' }).waitFor()
    await press(page, 'Try on several pages')
    await page.getByText('57 records of paged on 5 pages').waitFor()
    t.same([await barriersOn(page), await count('paged')], [[], 12])
    await page.keyboard.press('Escape')
    await saveAndCrawl(page)
    t.equal(await count('paged'), 57)
  })

  t.test('a picked icon with no label is not taken for the link back on later pages', async (t) => {
    const pagers = {
      drawn: (link) =>
        link(-1, '<svg><path d="M9 2L4 8"/></svg>') + link(1, '<svg><path d="M4 2L9 8"/></svg>'),
      blank: (link) => link(-1, '') + link(1, ''),
      amid: (link) =>
        link(-1, '<i class="i left"></i>') + link(1, '<i class="i right"></i>') + link(9, 'End'),
    }
    const { origin } = await serveSite(t, ({ path, params }) => {
      const at = Math.min(Number(params.get('p') ?? 0), 4)
      const link = (by, icon) =>
        at + by < 0 || (by > 0 && at === 4) ? '' : `<a href="${path}?p=${at + by}">${icon}</a>`
      const pager = pagers[path.slice(1)]
      return pager && `${cards(pagesOf[at])}<div class="pg">${pager(link)}</div>`
    })
    for (const name of Object.keys(pagers)) {
      const page = await edit(t, name, `${origin}/${name}`)
      await page.getByLabel('How the list goes on').selectOption('link')
      await inFrame(page, '.pg a').first().click()
      await page.getByRole('button', { name: 'Pick another' }).waitFor()
      await saveAndCrawl(page)
      t.equal(await count(name), 57, name)
    }
  })

  t.test('a value of JSON or XML is picked by itself', async (t) => {
    const rows = lamps(4).map((lamp, n) => ({ ...lamp, wood: `Wood ${n}` }))
    const xml = rows.map(({ name, wood }) => `<lamp><name>${name}</name><wood>${wood}</wood></lamp>`)
    const { origin } = await serveSite(t, ({ path, response }) => {
      if (path !== '/xml') return { lamps: rows }
      response
        .setHeader('content-type', 'text/xml')
        .end(`<?xml version="1.0"?><lamps>${xml.join('')}</lamps>`)
    })
    const groups = {
      json: { json: '$.lamps[*]', fields: { name: { json: 'name' } } },
      xml: { each: 'lamp', fields: { name: 'name' } },
    }
    for (const [name, group] of Object.entries(groups)) {
      const discover = { type: 'links', start: [`${origin}/${name}`], maxDepth: 0 }
      await app.register({ name, discover, extract: [{ collection: `${name}_lamps`, ...group }] })
      const page = await open(t, `#/templates/${name}`)
      await press(page, 'Add a field')
      await inFrame(page, 'dd:text-is("Wood 1")').click()
      await page.getByLabel('Value of wood').waitFor()
      await press(page, 'Learn the rules')
      await page.getByRole('region', { name: 'Preview' }).getByText('Wood 3').waitFor()
      t.pass(name)
    }
  })

  t.test('a button that loads more is pressed in a browser', async (t) => {
    const script = `<script>const more = ${JSON.stringify(pagesOf.slice(1, 3).map(cards))}
      const button = Object.assign(document.createElement('button'), { textContent: 'Show 12 more' })
      button.onclick = () => { button.insertAdjacentHTML('beforebegin', more.shift()); if (!more.length) button.remove() }
      document.querySelector('main').append(button)</script>`
    const { origin } = await serveSite(t, () => cards(pagesOf[0]) + script)
    const page = await edit(t, 'growing', `${origin}/`)
    await page.getByLabel('How the list goes on').selectOption('click')
    await inFrame(page, 'button').click()
    await page.getByRole('button', { name: 'Pick another' }).waitFor()
    await saveAndCrawl(page)
    t.equal(await count('growing'), 36)
  })

  t.test("fields are added by picking, from the list and from each record's page", async (t) => {
    const item = ({ name, price }, n) =>
      `<li class="item"><a class="name" href="/lamp/${n}">${name}</a> <span class="price">$${price}</span> <b class="wood">${n % 2 ? 'Oak' : 'Ash'}</b></li>`
    const { origin } = await serveSite(t, ({ path }) => {
      if (path === '/robots.txt') return undefined
      const n = Number(path.split('/')[2])
      if (path === '/') return `<ul>${lamps(5).map(item).join('')}</ul>`
      const sizes = ['Small', 'Large'].map((Size, at) => ({
        Size,
        Stock: 10 * at + n + 1,
        Shelf: `S${at}${n}`,
      }))
      return `<h1>${nameOf(n)}</h1><dl><dt>Watts</dt><dd>${20 + n}</dd></dl>${table(sizes)}`
    })
    const page = await edit(t, 'picked', `${origin}/`)
    const preview = page.getByRole('region', { name: 'Preview' })
    async function learn(column: string) {
      await press(page, 'Learn the rules')
      await preview.getByRole('columnheader', { name: column }).waitFor()
    }
    await press(page, 'Add a field')
    await inFrame(page, '.wood').nth(1).click()
    await page.getByLabel('Value of wood').waitFor()
    await learn('wood')

    await press(page, "Add from each record's own page")
    await inFrame(page, 'a.name').first().click()
    await inFrame(page, 'dd').click()
    await page.getByLabel('Value of watts').waitFor()
    await learn('watts')

    await press(page, "Add from each record's own page")
    await inFrame(page, 'td').first().click()
    await page.getByLabel('Value of size').waitFor()
    await page.getByLabel('The page lists many').check()
    await inFrame(page, 'td').nth(3).click()
    await page.getByText('Click each value').waitFor()
    await learn('size')
    await page.getByRole('button', { name: 'Drop picked_rows' }).waitFor()
    await page.getByRole('button', { name: 'Add a field' }).last().click()
    await inFrame(page, 'td').nth(2).click()
    await page.getByLabel('Value of shelf').waitFor()
    await learn('shelf')
    t.same(await barriersOn(page), [])
    await saveAndCrawl(page)
    t.match(await app.records('picked_rows', 'sort=-shelf'), [{ size: 'Large', shelf: 'S14' }])
    t.match(await app.records('picked', 'sort=-price'), [
      { wood: 'Ash', watts: 24 },
      { wood: 'Oak', watts: 23 },
    ])
    t.equal(await count('picked_rows'), 10)
  })

  t.test('renaming, retyping and dropping show their effect first', async (t) => {
    const { origin } = await serveSite(t, () => cards(lamps(4)))
    const page = await edit(t, 'edited', `${origin}/`)
    await page.getByLabel('Name of field 1', { exact: true }).fill('title')
    await page.getByLabel('Type of price').focus()
    await page.getByLabel('Type of price').selectOption('integer')
    await press(page, 'Save')
    const dialog = page.getByRole('dialog')
    t.match(
      await dialog.innerText(),
      /cannot be read as that in 4 records, such as 1\d.5.*name becomes title in 4 records/s,
    )
    t.same(await barriersOn(page), [])
    await press(page, 'Keep editing')
    t.match(await app.records('edited'), [{ name: String, price: 10.5 }])

    await page.getByLabel('Type of price').selectOption('string')
    await press(page, 'Save')
    await press(page, 'Save and change them')
    await page.getByText('Version 3').waitFor()
    t.strictSame((await app.records('edited')).map(({ title, price }) => [title, price])[0], [
      nameOf(0),
      '10.5',
    ])

    await press(page, 'Drop price')
    await press(page, 'Save')
    t.match(await dialog.innerText(), '4 records of edited will lose price')
    await press(page, 'Keep editing')
    await press(page, 'Delete')
    await press(page, 'Delete the template')
    await page.getByRole('link', { name: 'New template' }).waitFor()
    await page.goto(`${app.origin}/#/settings/edited`)
    await press(page, 'Delete the collection')
    t.match(await dialog.innerText(), 'erases 4 records of edited')
    await press(page, 'Erase the records')
    await page.getByRole('button', { name: 'New key' }).waitFor()
    t.equal((await app.call('GET', '/v1/collections/edited')).status, 404)
  })

  t.test("a form's parameters become fields, and join the key", async (t) => {
    const { origin } = await serveSite(t, ({ params }) =>
      cards(lamps(2).map((lamp) => ({ ...lamp, price: params.get('shop')?.length ?? 0 }))),
    )
    const page = await edit(t, 'searched', '', {
      type: 'form',
      url: `${origin}/`,
      params: { shop: ['Oslo'] },
    })
    await page.getByLabel('Values of shop').fill('Oslo, Paris')
    await page.getByLabel('Keep shop as a field').check()
    await press(page, 'Add a parameter')
    await page.getByLabel('parameter takes').selectOption('dates')
    await page.getByLabel('Days', { exact: true }).fill('2')
    await page.getByLabel('Keep parameter as a field').check()
    await page.getByLabel('Parameter', { exact: true }).nth(1).fill('day')
    await page.getByLabel('Days', { exact: true }).focus()
    await saveAndCrawl(page)
    const records = await app.records('searched', 'sort=-price')
    t.match(records, { length: 8, 0: { shop: 'Paris', price: 5, parameter: /^\d{4}-/ } })
  })

  t.test('a question takes values that are typed', async (t) => {
    const form = `<form action="/find"><input name="q" placeholder="Oslo">${select('sort', ['name'])}<button>Search</button></form>`
    const towns = { Oslo: lamps(5), Riga: lamps(4, 20), Rome: lamps(3, 40) }
    const { origin } = await serveSite(
      t,
      ({ params }) => form + (params.has('q') ? cards(towns[params.get('q')] ?? []) : ''),
    )
    const page = await open(t, `#/new?url=${encodeURIComponent(`${origin}/find?q=Oslo`)}`)
    await page
      .getByLabel(/should be typed/)
      .first()
      .selectOption('I will type it')
    await page.getByLabel('Values of q').fill('Riga, Rome')
    await page
      .getByText(/Tested on \d+ page/)
      .first()
      .click()
    await page.getByRole('button', { name: 'Use this' }).first().click()
    await page.getByLabel('Collection').fill('typed')
    await saveAndCrawl(page)
    t.equal(await count('typed'), 7)
  })

  t.test('a file is a source like any other', async (t) => {
    const rows = [
      ['Code', 'Rate'],
      ['USD', 1.08],
      ['GBP', 0.85],
      ['JPY', 162.5],
    ]
    const files = {
      '/rates.csv': rows.map((row) => `${row.join(';')}\n`).join(''),
      '/rates.xlsx': await buildWorkbook({ Rates: rows }),
    }
    const { origin } = await serveSite(t, ({ path, response }) => files[path] && response.end(files[path]))
    for (const path of Object.keys(files)) {
      const name = path.slice(1).replace('.', '_')
      const page = await open(t, `#/new?url=${origin}${path}`)
      await page.getByRole('button', { name: 'Use this' }).first().click()
      await page.getByLabel('Collection').fill(name)
      await page.getByRole('region', { name: 'Preview' }).getByText('JPY').waitFor()
      await saveAndCrawl(page)
      t.match(await app.records(name, 'sort=rate'), { length: 3, 0: { code: 'GBP', rate: 0.85 } })
    }
  })
})
