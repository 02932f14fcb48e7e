import { Readable } from 'node:stream'
import t from 'tap'
import { Conversion, withConversion } from '../../src/query/money.ts'
import { parseSelection } from '../../src/query/selection.ts'
import { loadExchangeRates } from '../../src/store/query/rates.ts'
import { ensureIndexFor } from '../../src/store/query/sort-indexes.ts'
import { seeded } from '../support/random.ts'
import { collectionOf, idsOf } from '../support/records.ts'
import { onEveryEngine } from './engines.ts'

const rates = {
  ...collectionOf('rates', { day: 'date', code: 'currency', rate: 'number' }),
  exchangeRates: { base: 'EUR', quote: 'code', rate: 'rate', date: 'day' },
}
const hotels = collectionOf('hotels', { name: 'string' })
const offers = collectionOf(
  'offers',
  { type: 'string', day: 'date', price: 'number', cur: 'currency' },
  'hotels',
)
Object.assign(offers.fields[2], { currencies: { site: 'cur', yuan: 'CNY' } })
const collections = [rates, hotels, offers]
const currency = 'EUR'

onEveryEngine(t, collections, async (t, { store, queries, put, caughtUp }) => {
  await put('rates', [
    { _id: 'usd1', day: '2027-03-01', code: 'USD', rate: 2 },
    { _id: 'usd2', day: '2027-03-03', code: 'USD', rate: 1.1 },
    { _id: 'cny', day: '2027-03-01', code: 'CNY', rate: 7.34565 },
  ])
  await put(
    'hotels',
    ['a', 'b', 'c', 'd'].map((_id) => ({ _id, name: 'Garden' })),
  )
  await put('offers', [
    { _id: 'euro', _parent: 'a', type: 'double', day: '2027-03-02', price: 140, cur: 'EUR' },
    { _id: 'dollar', _parent: 'b', type: 'double', day: '2027-03-02', price: 165, cur: 'USD' },
    {
      _id: 'yuan',
      _parent: 'c',
      type: 'double',
      day: '2027-02-02',
      price: 734.565,
      _meta: { template: 'yuan' },
    },
    { _id: 'yen', _parent: 'd', type: 'double', day: '2027-03-02', price: 5, cur: 'JPY' },
    { _id: 'unknown', _parent: 'a', type: 'single', price: 5, _meta: { template: 'other' } },
    { _id: 'free', _parent: 'b', type: 'double', cur: 'JPY' },
  ])
  await caughtUp()

  t.test('filters and sorts use converted amounts, and count those with no rate', async (t) => {
    const cases = [
      [{ type: 'double', price: { lt: 150 } }, ['yuan', 'euro'], 1],
      [{ price: { lte: 150 } }, ['yuan', 'euro', 'dollar'], 2],
      [{ price: 150 }, ['dollar'], 2],
      [{ price: { exists: false } }, ['free'], 0],
      [{ type: 'double' }, ['yuan', 'euro', 'dollar', 'yen', 'free'], 1],
    ]
    for (const [where, ids, unconverted] of cases) {
      for (const read of [queries.search, queries.records]) {
        const answer = await read('offers', { where, sort: 'price', currency })
        t.strictSame([idsOf(answer), answer.unconverted, answer.ratesDate], [ids, unconverted, '2027-03-03'])
      }
      const exported = await Readable.from(
        queries.recordPages('offers', { where, sort: 'price', currency }),
      ).toArray()
      t.strictSame(idsOf({ records: exported.flat() }), ids)
    }
  })

  t.test("parents go by their children's converted amounts, also through an index", async (t) => {
    const where = { offers: { some: { type: 'double', price: { lt: 150 } } } }
    const request = { where, sort: 'offers.price', include: 'offers', currency }
    const conversion = new Conversion(currency, await loadExchangeRates(store, [rates]))
    const seen = collections.map((collection) => withConversion(collection, conversion))
    await ensureIndexFor(store, parseSelection(request, seen[1], seen), 1)
    for (const q of [undefined, 'garden']) {
      t.match(await queries.search('hotels', { ...request, q }), {
        total: 2,
        unconverted: 1,
        records: [{ offers: [{ price: 734.565, _converted: { price: 100 } }] }, { _id: 'a' }],
      })
    }
  })

  t.test('a range is of one currency', async (t) => {
    const rangesOf = async (request) =>
      (await queries.search('offers', { facets: 'price', ...request })).ranges
    t.strictSame(await rangesOf({ currency }), { price: { min: 100, max: 150 } })
    t.strictSame(await rangesOf({}), {})
    t.strictSame(await rangesOf({ where: { _parent: 'b' } }), { price: { min: 165, max: 165 } })
  })

  t.test("a series takes each day's rate, and never mixes currencies", async (t) => {
    const request = { field: 'price', dateField: 'day' }
    t.match(await queries.series('offers', { ...request, currency }), {
      unconverted: 2,
      series: [{ points: { length: 1, 0: { date: '2027-03-02', min: 82.5, max: 140, count: 2 } } }],
    })
    await t.rejects(queries.series('offers', request), { message: /both EUR and USD/ })
    await t.rejects(queries.series('offers', { field: 'price' }), { message: /both EUR and USD/ })
    t.equal((await queries.series('offers', { ...request, groupBy: 'cur' })).series.length, 4)
    t.match(await queries.series('offers', { field: 'price', record: 'euro', currency }), {
      series: [{ points: [{ last: 140 }] }],
    })
  })

  t.test("a series can be grouped by a parent's field", async (t) => {
    t.match(
      await queries.series('offers', { field: 'price', dateField: 'day', currency, groupBy: 'parent.name' }),
      {
        series: { length: 1, 0: { group: 'Garden', points: [{ min: 82.5, max: 140 }] } },
      },
    )
  })

  t.test("a related record's field in the wrong form is refused with the right one", async (t) => {
    await t.rejects(queries.search('offers', { where: { 'parent.name': 'Garden' } }), {
      message: /where\[parent]\[name]/,
    })
    await t.rejects(queries.search('hotels', { where: { 'offers.price': 1 } }), {
      message: /where\[offers]\[some]\[price]/,
    })
    await t.rejects(queries.series('offers', { field: 'parent.name' }), { message: /not a parent's/ })
  })

  t.test('a new rate counts at once', async (t) => {
    await put('rates', [{ _id: 'jpy', day: '2027-03-04', code: 'JPY', rate: 100 }])
    t.match(await queries.search('offers', { sort: 'price', currency }), {
      unconverted: 1,
      ratesDate: '2027-03-04',
      records: [{ _id: 'yen', _converted: { price: 0.05 } }],
    })
  })

  t.test('the database rounds an amount as the record shows it', async (t) => {
    const random = seeded(1)
    const amounts = Array.from({ length: 300 }, (_, n) => ({
      _id: `n${n}`,
      type: 'many',
      price: random.int(1, 10 ** random.int(2, 8)) / 100,
      cur: 'EUR',
    }))
    await put('offers', amounts)
    for (const target of ['CNY', 'USD']) {
      const { records } = await queries.records('offers', {
        where: { type: 'many' },
        limit: 1000,
        currency: target,
      })
      const where = { type: 'many', price: records.map(({ _converted }) => _converted.price) }
      t.equal((await queries.records('offers', { where, currency: target })).total, 300)
    }
  })
})
