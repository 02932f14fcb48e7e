import t from 'tap'
import { matchesAlert } from '../../src/crawl/webhooks/alerts.ts'
import { ExchangeRates } from '../../src/query/exchange-rates.ts'

const rooms = { fields: [{ name: 'price', type: 'number', currencies: { inns: 'cur' } }] }
const rates = new ExchangeRates([{ day: '2027-03-04', base: 'EUR', quote: 'JPY', rate: 160 }])

t.test('a move of money is judged in one currency', async (t) => {
  const fell = { percent: { lte: -10 } }
  const fellByFive = { amount: { lte: -5 } }
  for (const [move, currency, before, after, expected] of [
    [fell, undefined, [0.3, 'EUR'], [0.27, 'EUR'], true],
    [fell, undefined, [100, 'EUR'], [90.01, 'EUR'], false],
    [fell, undefined, [0, 'EUR'], [-1, 'EUR'], false],
    [fell, undefined, [100, 'EUR'], [null, null], false],
    [fell, 'EUR', [100, 'CHF'], [80, 'CHF'], true],
    [fell, undefined, [16_000, 'JPY'], [100, 'EUR'], false],
    [fell, undefined, [100, 'EUR'], [12_000, 'JPY'], true],
    [fell, undefined, [100, 'CHF'], [10, 'EUR'], false],
    [fellByFive, undefined, [16_000, 'JPY'], [15_900, 'JPY'], true],
    [fellByFive, 'EUR', [16_000, 'JPY'], [15_900, 'JPY'], false],
    [fellByFive, 'EUR', [16_000, 'JPY'], [15_200, 'JPY'], true],
    [fellByFive, 'EUR', [100, 'CHF'], [10, 'CHF'], false],
    [{}, undefined, [100, 'EUR'], [101, 'EUR'], true],
    [{}, undefined, [100, 'EUR'], [100, 'EUR'], false],
  ]) {
    const [previous, fields] = [before, after].map(([price, cur]) => ({ price, cur }))
    const change = { kind: 'changed', template: 'inns', fields, previous }
    t.equal(
      matchesAlert({ change: { price: move }, currency }, rooms, rates, change),
      expected,
      `${before} to ${after}`,
    )
  }
})
