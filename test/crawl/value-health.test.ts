import t from 'tap'
import { startApp } from '../support/app.ts'
import { range } from '../support/mutable-site.ts'
import {
  chained,
  counted,
  itemPage,
  itemPages,
  items,
  nameOf,
  openShop,
  priceOf,
  pricesOf,
  row,
  rows,
  table,
} from '../support/shop.ts'
import { onBothDatabases } from '../support/store.ts'

const hundred = range(1, 100)
const list = (ids: number[], options = (_id: number) => ({})) => ({
  '/list/1': table(ids.map((id) => row(id, options(id)))),
})
const byPosition = {
  each: 'tr.item',
  key: ['name'],
  fields: { name: 'td', price: { css: 'td:nth-child(2)', type: 'number' } },
}
const byLink = { ...rows, key: ['link'], fields: { ...rows.fields, link: { css: 'a', type: 'url' } } }

onBothDatabases(t, async (t, engine) => {
  const app = await startApp(t, { engine })
  async function crawled(t, group = rows as object, pages = list(hundred), discover: object = chained) {
    const shop = await openShop(t, app, pages, discover, group)
    t.equal((await shop.crawl()).status, 'done')
    return shop
  }
  const moreRows = range(1, 105)

  for (const [what, group, pages] of [
    ['every row reads "Loading..."', rows, list(hundred, () => ({ name: 'Loading...', price: '$0.00' }))],
    [
      'every row reads the same, under its old key',
      byLink,
      list(hundred, () => ({ name: 'Bitte warten', price: '$1' })),
    ],
    ['every price is the same', rows, list(moreRows, () => ({ price: '$149' }))],
    [
      'a column is inserted before the price',
      byPosition,
      {
        '/list/1': list(moreRows)['/list/1'].replaceAll(
          '<td class="price"',
          (cell, at) => `<td>${1 + (at % 4)}</td>${cell}`,
        ),
      },
    ],
    [
      'the same, with no key',
      { ...byPosition, key: undefined },
      {
        '/list/1': list(moreRows)['/list/1'].replaceAll(
          '<td class="price"',
          (cell, at) => `<td>${1 + (at % 4)}</td>${cell}`,
        ),
      },
    ],
    [
      'a column is inserted before the key',
      { ...rows, fields: { ...rows.fields, name: 'td' } },
      list(hundred, (id) => ({ before: `<td>Ref ${id * 7}</td>` })),
    ],
    ['the keys are written anew', rows, list(hundred, (id) => ({ name: `Model ${id}` }))],
    ['prices are in yen', rows, list(moreRows, (id) => ({ price: `¥${priceOf(id) * 150}` }))],
    ['prices are in euros', rows, list(moreRows, (id) => ({ price: `€${priceOf(id) - 9}` }))],
    ['prices are in cents', rows, list(moreRows, (id) => ({ price: `${priceOf(id) * 100}` }))],
    [
      'a tenth of the rows change their class',
      rows,
      list(hundred, (id) => (id % 10 ? {} : { rowClass: 'card' })),
    ],
    [
      'they do so, and their prices move',
      rows,
      list(hundred, (id) => (id % 10 ? {} : { rowClass: 'card', price: `$${priceOf(id) + 7}` })),
    ],
    [
      'a tenth of the prices change their class',
      rows,
      list(hundred, (id) => (id % 10 ? {} : { priceClass: 'cost' })),
    ],
  ] as const) {
    t.test(`a crawl is held, and stores nothing wrong, when ${what}`, async (t) => {
      const shop = await crawled(t, group)
      shop.change(pages)
      for (const _ of range(1, 2))
        t.match(await shop.crawl(), { status: 'held', collapses: [{ collection: shop.name }] })
      t.same(await shop.prices(), pricesOf(hundred))
      shop.change(list(hundred))
      t.match(await shop.crawl(), { status: 'done', records: { unchanged: 100 } })
    })
  }

  t.test('what was held is applied when accepted, and is normal from then on', async (t) => {
    for (const [pages, price, count] of [
      [list(hundred, (id) => ({ price: `¥${priceOf(id) * 150}` })), 15150, 100],
      [list(hundred, (id) => (id > 10 ? {} : { priceClass: 'cost' })), null, 100],
      [list(hundred, (id) => (id > 10 ? {} : { rowClass: 'card' })), undefined, 90],
    ] as const) {
      const shop = await crawled(t)
      shop.change(pages)
      t.match(await app.post(`/v1/crawls/${(await shop.crawl()).id}/accept`), { status: 'done' })
      t.equal((await shop.prices())[nameOf(1)], price)
      for (const _ of range(1, 2))
        t.match(await shop.crawl(), { status: 'done', records: { unchanged: count } })
    }
  })

  t.test('decay of one row a crawl loses nothing, and is held once it adds up', async (t) => {
    const shop = await crawled(t)
    for (const [lost, status] of [
      [1, 'partial'],
      [2, 'partial'],
      [3, 'held'],
    ] as const) {
      shop.change(
        list(hundred, (id) =>
          id <= lost ? { rowClass: 'card' } : id > 100 - lost ? { priceClass: 'cost' } : {},
        ),
      )
      t.match(await shop.crawl(), { status, stoppedBecause: /still/ })
    }
    t.same(await shop.prices(), pricesOf(hundred))
  })

  t.test('a value that pages of one record still show is not lost', async (t) => {
    const shop = await crawled(t, items, itemPages(range(1, 20)), counted(20))
    shop.change(
      Object.fromEntries(range(1, 4).map((id) => [`/item/${id}`, itemPage(id).replace('"price"', '"cost"')])),
    )
    t.match(await shop.crawl(), { status: 'held', collapses: [{ field: 'price' }] })
    t.same(await shop.prices(), pricesOf(range(1, 20)))
  })

  t.test('a field that fades from the pages is measured against its best', async (t) => {
    const shop = await crawled(t)
    for (const [filled, status] of [
      [70, 'done'],
      [45, 'held'],
    ] as const) {
      shop.change(list(hundred, (id) => (id <= filled ? {} : { price: '' })))
      t.equal((await shop.crawl()).status, status)
    }
  })

  t.test('a crawl that robots.txt blocks is no baseline', async (t) => {
    const shop = await crawled(t)
    shop.change({ '/robots.txt': 'User-agent: *\nDisallow: /' })
    t.match(await shop.crawl(), { status: 'failed', stoppedBecause: /robots/, records: { removed: 0 } })
    shop.change({ '/robots.txt': 404, ...list(hundred, () => ({ price: '' })) })
    t.match(await shop.crawl(), { status: 'held', collapses: [{ field: 'price' }] })
  })

  t.test(
    'a record whose required value cannot be read is not removed, while one that lacks it is',
    async (t) => {
      const shop = await crawled(t, {
        ...rows,
        fields: { ...rows.fields, price: { ...rows.fields.price, required: true } },
      })
      shop.change(
        list(hundred, (id) =>
          id <= 45 ? { price: `$${priceOf(id)} $${id}` } : id === 46 ? { price: '' } : {},
        ),
      )
      for (const removed of [1, 0, 0])
        t.match(await shop.crawl(), { status: 'partial', records: { removed, rejected: 46 } })
    },
  )

  const soldOut = (price: string) => list(range(1, 20), (id) => (id <= 12 ? { price } : {}))
  const mapping = (more = {}) => ({
    ...rows,
    fields: { ...rows.fields, price: { ...rows.fields.price, map: { Otsas: null }, ...more } },
  })

  t.test('what the template maps to null is an answer', async (t) => {
    const shop = await crawled(t, mapping(), list(range(1, 20)))
    shop.change(soldOut('Otsas'))
    t.match(await shop.crawl(), { status: 'done', records: { changed: 12 } })
    t.equal((await shop.prices())[nameOf(1)], null)

    const required = await crawled(t, mapping({ required: true }), list(range(1, 20)))
    required.change(soldOut('Otsas'))
    t.match(await required.crawl(), { status: 'done', records: { rejected: 12, removed: 12 } })
  })

  for (const [what, pages, count] of [
    [
      'prices move',
      list(hundred, (id) => ({ price: `$${Math.round(priceOf(id) * (0.4 + (id % 20) / 10))}` })),
      100,
    ],
    ['the currency is spelt another way', list(hundred, (id) => ({ price: `${priceOf(id)} USD` })), 100],
    [
      'most rooms say that they are sold out',
      list(hundred, (id) => (id > 30 ? { price: 'Sold out' } : {})),
      100,
    ],
    ['sold rows stay on the page, marked', list(hundred, (id) => (id > 70 ? { rowClass: 'sold' } : {})), 70],
    ['a third sells out', list(range(1, 66)), 66],
    ['the season ends', list(range(1, 20)), 20],
    ['the season begins', list(range(1, 400)), 400],
    ['all records make way for others', list(range(201, 300)), 100],
    [
      'a menu still names what is gone',
      {
        '/list/1': list(range(1, 90))['/list/1'].replace(
          '</nav>',
          `${range(91, 100)
            .map((id) => `<a>${nameOf(id)}</a>`)
            .join('')}</nav>`,
        ),
      },
      90,
    ],
  ] as const) {
    t.test(`no crawl is held when ${what}`, async (t) => {
      const shop = await crawled(t)
      shop.change(pages)
      for (const _ of range(1, 2)) t.match(await shop.crawl(), { status: 'done', stoppedBecause: null })
      t.equal(await shop.count(), count)
    })
  }

  t.test('a list that loses most of its records for one crawl keeps them', async (t) => {
    const shop = await crawled(t)
    shop.change(list(range(1, 20)))
    t.match(await shop.crawl(), { records: { removed: 0 }, kept: [{ count: 80 }] })
    shop.change(list(hundred))
    t.match(await shop.crawl(), { records: { added: 0, unchanged: 100 } })
  })

  t.test('a change of the template may change values freely', async (t) => {
    const shop = await crawled(
      t,
      rows,
      list(hundred, (id) => ({ price: `${priceOf(id) * 100}` })),
    )
    const fields = {
      ...rows.fields,
      hundred: { value: 100, type: 'integer' },
      price: { ...rows.fields.price, divideBy: 'hundred' },
    }
    await app.register({ ...shop.template, extract: [{ ...shop.template.extract[0], fields }] })
    t.match(await shop.crawl(), { status: 'done', records: { changed: 100 } })
  })
})
