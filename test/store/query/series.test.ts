import t from 'tap'
import { collectionOf, stockedStore } from '../../support/records.ts'
import { onBothDatabases } from '../../support/store.ts'

const rates = collectionOf('rates', { code: 'string', day: 'date', at: 'datetime', sell: 'number' })
const rooms = collectionOf('rooms', { price: 'number', views: 'integer!' })
const march = (day, hour = 12) => Date.UTC(2027, 2, day, hour)
const brief = ({ series }) =>
  series.flatMap(({ points }) => points.map(({ date, first, last }) => `${date} ${first} ${last}`))

onBothDatabases(t, async (t, engine) => {
  const { queries, put, remove, touch, crawl } = await stockedStore(t, engine, rates, rooms)

  t.test('over a date field', async (t) => {
    const rows = [
      ['USD', '03-31', 4],
      ['USD', '03-01', 2],
      ['USD', '03-07', 9],
      ['USD', '04-01', 5],
      ['USD', '03-08', null],
      ['EUR', '03-02', 0.1],
      [null, '03-02', 7],
    ]
    await put(
      'rates',
      rows.map(([code, day, sell]) => ({
        _id: code + day,
        code,
        sell,
        day: `2027-${day}`,
        at: `2027-${day}T20:00:00.000Z`,
      })),
    )
    const usd = { field: 'sell', dateField: 'day', where: { code: 'USD' } }

    t.same(
      await queries.series('rates', { ...usd, interval: 'month', from: '2027-03-01', to: '2027-03-31' }),
      {
        field: 'sell',
        interval: 'month',
        series: [
          {
            group: null,
            points: [{ date: '2027-03-01', first: 2, last: 4, min: 2, max: 9, mean: 5, count: 3 }],
          },
        ],
      },
    )
    t.same(
      brief(await queries.series('rates', { ...usd, interval: 'week' })),
      ['2027-03-01 2 9', '2027-03-29 4 5'],
      'weeks start on Monday',
    )
    t.same(
      brief(
        await queries.series('rates', {
          ...usd,
          dateField: 'at',
          interval: 'month',
          timezone: 'Asia/Shanghai',
        }),
      ),
      ['2027-03-01 2 9', '2027-04-01 4 5'],
      'days start in the time zone',
    )
    const { series } = await queries.series('rates', { field: 'sell', dateField: 'day', groupBy: 'code' })
    t.same(
      series.map(({ group, points }) => [group, points.length]),
      [
        ['EUR', 1],
        ['USD', 4],
        [null, 1],
      ],
    )
  })

  t.test('over history, a day crawled with no change carries the last value', async (t) => {
    const during = async (id, day, hour = 12, status = 'done') => {
      await crawl(id, status, march(day, hour))
      return { crawl: id, at: march(day, hour) + 1000 }
    }
    await put(
      'rooms',
      [
        { _id: 'a', price: 100 },
        { _id: 'unseen', price: 7 },
      ],
      await during(1, 1),
    )
    await touch(['a'], await during(2, 2))
    await during(3, 3, 12, 'failed')
    await touch(['a'], await during(4, 5, 8))
    await put('rooms', [{ _id: 'a', price: 90 }], await during(5, 5))
    await put('rooms', [{ _id: 'a', price: 80 }], await during(6, 6))
    await remove(['a'], await during(7, 7))
    await during(8, 8)
    await put('rooms', [{ _id: 'a', price: 70 }], await during(9, 9))

    t.same(brief(await queries.series('rooms', { field: 'price', record: 'a' })), [
      '2027-03-01 100 100',
      '2027-03-02 100 100',
      '2027-03-05 100 90',
      '2027-03-06 80 80',
      '2027-03-09 70 70',
    ])
    t.same(
      brief(await queries.series('rooms', { field: 'price', from: '2027-03-02', to: '2027-03-04' })),
      ['2027-03-02 100 100'],
      'but not for a record that was not seen',
    )
  })

  t.test('a series that makes no sense is refused', async (t) => {
    for (const [request, message] of [
      [{ field: 'views' }, /not tracked/],
      [{ field: '_id' }, /integer or number/],
      [{ field: 'price', dateField: 'price' }, /date or datetime/],
      [{ field: 'price', interval: 'year' }, /day, week or month/],
      [{ field: 'price', from: '2027-02-30' }, /^from/],
      [{ field: 'price', from: '2027-02-02', to: '2027-02-01' }, /before/],
      [{ field: 'price', timezone: 'Mars' }, /^timezone/],
      [{ field: 'price', record: 'none' }, /no record/],
    ])
      await t.rejects(queries.series('rooms', request), { message })
  })
})
