import t from 'tap'
import { ExchangeRates } from '../../src/query/exchange-rates.ts'

const rates = new ExchangeRates(
  [
    '2027-03-01 EUR USD 1.1',
    '2027-03-03 USD EUR 0.8',
    '2027-03-03 EUR USD 2',
    '2027-03-03 USD CNY 7',
    '2027-03-03 CNY MNT 500',
    '2020-01-01 EUR KZT 400',
    '2027-03-03 USD KZT 500',
    '2027-03-01 EUR GBP 0.5',
    '2027-03-03 USD GBP 0.1',
  ].map((line) => {
    const [day, base, quote, rate] = line.split(' ')
    return { day, base, quote, rate: Number(rate) }
  }),
)

t.test(
  "an amount takes the latest rate or a day's, in either direction and in decimal arithmetic",
  async (t) => {
    t.equal(rates.convert(3, 'USD', 'EUR'), 2.4)
    t.equal(rates.convert(3, 'EUR', 'USD', '2027-03-02'), 3.3)
    t.equal(rates.convert(1, 'USD', 'EUR', '2027-03-01'), 0.909091)
    t.equal(rates.convert(1, 'USD', 'EUR', '2027-02-28'), null)
    t.equal(rates.convert(1, 'JPY', 'EUR'), null)
    t.equal(rates.convert(1, 'JPY', 'JPY'), 1)
  },
)

t.test('a cross rate is used where the direct one is missing or out of date', async (t) => {
  t.equal(rates.convert(700, 'CNY', 'EUR'), 80)
  t.equal(rates.convert(3500, 'MNT', 'EUR'), 0.8)
  t.equal(rates.convert(500, 'KZT', 'EUR'), 0.8)
  t.equal(rates.convert(1, 'GBP', 'EUR'), 2)
})
