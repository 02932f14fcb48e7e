import t from 'tap'
import { startApp } from '../support/app.ts'
import { range } from '../support/mutable-site.ts'
import {
  chain,
  chained,
  counted,
  document,
  itemPage,
  itemPages,
  items,
  nameOf,
  openShop,
  pricesOf,
  redirect,
  row,
  rows,
  table,
} from '../support/shop.ts'
import { onBothDatabases } from '../support/store.ts'

const twenty = range(1, 20)
const category = document('<h1>Shoes</h1><ul><li><span class="price">$9.99</span></li></ul>')
const notice = (heading: string, price = 9.99) =>
  document(`<h1>${heading}</h1><aside><b class="price">$${price}</b></aside>`)
const each = (ids: number[], answer) => Object.fromEntries(ids.map((id) => [`/item/${id}`, answer(id)]))
const byName = { key: ['name'], fields: { name: 'h1', price: items.fields.price } }

onBothDatabases(t, async (t, engine) => {
  const app = await startApp(t, { engine })

  for (const [what, answer] of [
    ['redirect to their category', () => redirect('/shoes')],
    ['say "Page not found"', () => notice('Page not found')],
    ['show a notice in any language', () => notice('Lehte ei leitud')],
    ['show a notice with changing offers', (id) => notice('Lehte ei leitud', id)],
  ] as const) {
    for (const [key, group] of [
      ['parameter', items],
      ['name', byName],
    ] as const) {
      t.test(`pages that now ${what} are gone by the second crawl, with the ${key} as key`, async (t) => {
        const shop = await openShop(t, app, { ...itemPages(twenty), '/shoes': category }, counted(20), group)
        await shop.crawl()
        shop.change(each(range(5, 12), answer))
        t.match(await shop.crawl(), {
          status: 'partial',
          pages: { failed: 8 },
          records: { added: 0, changed: 0, removed: 0 },
        })
        t.same(await shop.prices(), pricesOf(twenty))
        t.match(await shop.crawl(), {
          status: 'done',
          pages: { skipped: 8 },
          records: { added: 0, removed: 8 },
        })
        t.match(await shop.crawl(), { status: 'done', records: { added: 0, unchanged: 12 } })
        shop.change(itemPages(twenty))
        t.match(await shop.crawl(), { status: 'done', records: { added: 8 } })
      })

      t.test(
        `pages that ${what} give no record on a first crawl, and end a sequence, with the ${key} as key`,
        async (t) => {
          const pages = { ...each(range(1, 400), answer), ...itemPages(range(1, 12)), '/shoes': category }
          const shop = await openShop(t, app, pages, counted(), group)
          t.match(await shop.crawl(), { stoppedBecause: /stopAfterMisses|not found/, records: { added: 12 } })
          t.same(await shop.prices(), pricesOf(range(1, 12)))
          t.ok(shop.requests.length < 45, `${shop.requests.length} requests`)
        },
      )
    }

    t.test(`one page that starts to ${what} does not become its record`, async (t) => {
      const shop = await openShop(t, app, { ...itemPages(twenty), '/shoes': category }, counted(20), items)
      await shop.crawl()
      shop.change(each([7], answer))
      await shop.crawl()
      t.same(await shop.prices(), pricesOf(twenty))
      t.match(await shop.crawl(), { status: 'done', records: { removed: 1 } })
    })
  }

  t.test('links that now lead to a category page lose their records, and give none', async (t) => {
    const pages = { ...itemPages(twenty), '/': table(twenty.map((id) => row(id))), '/item/shoes': category }
    const shop = await openShop(
      t,
      app,
      pages,
      { type: 'links', start: '/', match: ['/item/'] },
      { fields: byName.fields },
    )
    await shop.crawl()
    shop.change(each(range(5, 12), () => redirect('/item/shoes')))
    await shop.crawl()
    await shop.crawl()
    t.same(await shop.prices(), pricesOf([...range(1, 4), ...range(13, 20)]))
  })

  t.test('pages that have really moved, or been renamed, are followed', async (t) => {
    const shop = await openShop(t, app, itemPages(twenty), counted(20), items)
    await shop.crawl()
    const slug = (id: number) => `/shoes/${'abcdefghijklmnopqrstu'[id]}`
    shop.change({
      ...each(twenty, (id) => redirect(slug(id), 301)),
      ...Object.fromEntries(twenty.map((id) => [slug(id), itemPage(id)])),
    })
    t.match(await shop.crawl(), { status: 'done', records: { unchanged: 20 } })
    shop.change({ [slug(3)]: itemPage(3).replace(nameOf(3), 'Winter Wellington') })
    t.match(await shop.crawl(), { status: 'done', records: { changed: 1 } })
  })

  t.test('real pages may share a name, a price, or one URL', async (t) => {
    const giftCards = each(range(1, 8), (id) => itemPage(id).replace(nameOf(id), 'Gift card'))
    const named = await openShop(t, app, { ...itemPages(twenty), ...giftCards }, counted(), items)
    t.match(await named.crawl(), { status: 'done', records: { added: 20 } })

    const onePrice = each(twenty, (id) => itemPage(id).replace(/\$\d+/, '$5'))
    const priced = await openShop(t, app, onePrice, counted(), {
      ...items,
      fields: { ...items.fields, name: undefined },
    })
    t.match(await priced.crawl(), { status: 'done', records: { added: 20 } })

    const ways = ['/item/7?from=home', '/sale/item/7', '/new/item/7', '/go/7', '/item/7/', '/p/7']
    const home = document(
      [...ways, ...range(8, 20).map((id) => `/item/${id}`)]
        .map((path) => `<a href="${path}">go</a>`)
        .join(''),
    )
    for (const answer of [itemPage(7), redirect('/item/7')]) {
      const pages = {
        ...itemPages(twenty),
        ...Object.fromEntries(ways.map((path) => [path, answer])),
        '/': home,
      }
      const aliased = await openShop(t, app, pages, { type: 'links', start: '/' }, byName)
      t.match(await aliased.crawl(), { status: 'done', records: { added: 14 } })
    }
  })

  t.test('many pages with equal values wait for an admin, whose word lasts', async (t) => {
    const sizes = each(range(1, 6), (id) => itemPage(1).replace('</main>', `Size ${id}</main>`))
    const shop = await openShop(t, app, { ...itemPages(twenty), ...sizes }, counted(20), items)
    const crawl = await shop.crawl()
    t.match(crawl, { status: 'partial', stoppedBecause: /accept the crawl/, records: { added: 14 } })
    t.match(await app.post(`/v1/crawls/${crawl.id}/accept`), { status: 'done', records: { added: 20 } })
    t.match(await shop.crawl(), { status: 'done', records: { unchanged: 20 } })
  })

  t.test(
    'detail pages that lead to the home page leave the stored values, and give none to new records',
    async (t) => {
      const home = document('<footer><p class="phone">0800 100</p></footer>')
      const group = { ...rows, detail: { link: 'a', fields: { phone: '.phone' } } }
      const shop = await openShop(
        t,
        app,
        { ...chain(twenty), ...itemPages(twenty), '/': home },
        chained,
        group,
      )
      await shop.crawl()
      const before = (await shop.records()).map(({ phone }) => phone)
      shop.change({ ...chain(range(1, 21)), ...each(range(1, 21), () => redirect('/')) })
      t.not((await shop.crawl()).status, 'done')
      t.same(
        (await shop.records()).flatMap(({ phone }) => phone ?? []),
        before,
      )

      const first = await openShop(t, app, shop.pages, chained, group)
      t.match(await first.crawl(), { status: 'partial', records: { added: 21 } })
      t.same(
        (await first.records()).flatMap(({ phone }) => phone ?? []),
        [],
      )
    },
  )
})
