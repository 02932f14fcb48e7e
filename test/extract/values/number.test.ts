import t from 'tap'
import { compileValueReader, divide, Unreadable } from '../../../src/extract/values/index.ts'
import { needsCorpus, truthOf } from '../../support/corpus.ts'
import { seeded } from '../../support/random.ts'
import { problem, reads } from '../../support/values.ts'

const number = { type: 'number', locale: 'en' }

t.test('the locale decides a spelling with two readings', (t) =>
  reads(t, number, [
    ['1.085', 1.085],
    ['1.085', 1085, { locale: 'de' }],
    ['1,085', 1.085, { locale: 'de' }],
    ['1.085', problem, { locale: undefined }],
    [1.085, 1.085, { locale: 'de' }],
  ]),
)

t.test('a spelling with one reading is the same in every locale', (t) =>
  reads(t, number, [
    ['2\u00a0450,00', 2450, { locale: 'fr' }],
    ['25.340,00', 25340, { locale: 'vi' }],
    ['１，２８０', 1280, { locale: 'zh' }],
    ['12,50', 12.5],
    ['1.5', 1.5, { locale: 'de' }],
    ['0,085', 0.085],
    ['1234,567', 1234.567],
    ['1.234,5', 1234.5],
    ['12,34,567.5', 1234567.5],
    ['CHF 1’049.95', 1049.95],
    ['١٢٣٫٥', 123.5],
    ['1.5e3', 1500],
    ['$.99', 0.99],
    ['Rs.99', 99],
  ]),
)

t.test('separators that fit no convention are a problem', (t) =>
  reads(t, number, [
    ['1.234,5,6', problem],
    ['1,23,4', problem],
    ['1.2.3', problem],
    ['2027-03-04', problem],
    ['12:30', problem],
    ['1/2', problem],
    ['4½', problem],
  ]),
)

t.test('a dash or n/a is absent, while other words are a problem', (t) =>
  reads(t, number, [
    ['-', null],
    ['—', null],
    ['', null],
    ['N/A', null],
    ['Sold out', problem],
    [true, problem],
  ]),
)

t.test('a minus counts where it cannot be a hyphen', (t) =>
  reads(t, number, [
    ['−5', -5],
    ['-$5.50', -5.5],
    ['$-5', -5],
    ['Change: -0,25 %', -0.25],
    ['-0', 0],
    ['Price - 20', 20],
    ['Gate B-12', 12],
    ['12,- €', 12],
    ['(1,234.50)', problem],
    ['123.45-', problem],
    ['▼ 0.5', problem],
  ]),
)

t.test('the number is found among words', (t) =>
  reads(t, number, [
    ['Rooms: 212', 212],
    ['(212 reviews)', 212],
    ['2 nights for $300', 300],
    ['4.5 out of 5', 4.5],
    ['8,7/10', 8.7],
    ['45 m²', 45],
    ['45 m2', 45],
    ['AED 8000 (USD 2179)', 8000],
    ['-20% $80', 80],
    ['2 nights for 1 300 €', 1300],
  ]),
)

t.test('two prices or a range are a problem', (t) =>
  reads(t, number, [
    ['$281.40 $265.70', problem],
    ['£6.95 - £9.95', problem],
    ['10-20 €', problem],
    ['$10 to 20', problem],
    ['3 beds, 2 baths', problem],
    ['2 beds 1200 ft', problem],
  ]),
)

t.test('digits set apart are cents, and are never glued on', (t) =>
  reads(t, number, [
    ['$12⁹⁹', 12.99],
    ['$12\n99', 12.99],
    ['1.299\n99 €', 1299.99],
    ['$119. 95', 119.95],
    ['35€ 99', 35.99],
    ['12\n.99', 12.99],
    ['1,200¹', 1200],
    ['$3\n499', problem],
    ['12 99', problem],
    ['$12.50 10', problem],
  ]),
)

t.test('a dash in place of zero, or a stray mark, never changes the size of a price', (t) =>
  reads(t, number, [
    ['-,99 €', 0.99],
    ['€ -,50', 0.5],
    ['Fr. -.50', 0.5],
    ['-.50', -0.5],
    ['1.299,-', 1299],
    ['$1, 299', problem],
    ['12:50 kr', problem],
  ]),
)

t.test('a sign that is written as a word or a mark is never dropped', (t) =>
  reads(t, number, [
    ['minus 5', -5],
    ['负5', -5],
    ['12.50 CR', problem],
    ['12.50 DR', problem],
    ['▲1,200', problem, { locale: 'ja' }],
    ['▲1,200', 1200],
  ]),
)

t.test('local multipliers are applied or refused, never passed over', (t) =>
  reads(t, number, [
    ['1億2,000万円', 120_000_000],
    ['1만 2천원', 12_000],
    ['1万5', problem],
    ['3억 5,000', problem],
    ['2 ล้านบาท', 2_000_000],
    ['2.5 מיליון', 2_500_000, { locale: 'he' }],
    ['25 de mii', 25_000, { locale: 'ro' }],
    ['2,5 mkr', 2_500_000],
    ['500 TEUR', 500_000],
    ['$3MM', 3_000_000],
    ['Rp 2 M', problem, { locale: 'id' }],
    ['₹45 L', problem, { locale: 'en-IN' }],
    ['$12 T-shirt', 12],
  ]),
)

t.test('multipliers are applied', (t) =>
  reads(t, number, [
    ['1.2万', 12000],
    ['3千万', 3e7],
    ['1.1k', 1100],
    ['$2.3m', 2.3e6],
    ['2.3 million', 2.3e6],
    ['1,5 Mio. €', 1.5e6, { locale: 'de' }],
    ['2 triệu', 2e6, { locale: 'vi' }],
    ['300 m', 300],
    ['5 km', 5],
    ['12B', problem],
    ['$120 B&B', 120],
    ['1,5 M€', 1.5e6],
    ['3 mil millones', 3e9, { locale: 'es' }],
    ['99¢', problem],
    ['3万5000円', 35000],
  ]),
)

t.test('an integer is whole and exact', (t) =>
  reads(t, { ...number, type: 'integer' }, [
    ['4.0', 4],
    ['5,000,000,000', 5e9],
    ['4.5', problem],
    [4.5, problem],
    ['9007199254740993', problem],
  ]),
)

t.test('division is decimal', async (t) => {
  t.equal(divide(61.2345, 100), 0.612345)
  t.equal(divide(0.3, 0.1), 3)
  t.ok(Number.isNaN(divide(1, 0)))
})

t.test('whatever Intl writes reads back', async (t) => {
  const random = seeded(1)
  const wrong = []
  for (const locale of 'en de fr vi ru pt-BR de-CH en-IN ar-EG fa bn sv ja es nl'.split(' ')) {
    const read = compileValueReader({ type: 'number', locale })
    const formats = [{}, { style: 'currency', currency: 'EUR' }].map(
      (style) => new Intl.NumberFormat(locale, { ...style, maximumFractionDigits: 3 }),
    )
    for (let round = 0; round < 200; round++) {
      const value =
        random.int(-(10 ** random.int(1, 9)), 10 ** random.int(1, 9)) / random.pick([1, 100, 1000])
      const text = random.pick(formats).format(value)
      if (read(text, '') !== value) wrong.push([locale, text, read(text, '')])
    }
  }
  t.same(wrong.slice(0, 8), [])
})

t.test('at least 95% of real prices are read right, and at most 0.5% wrong', needsCorpus(), async (t) => {
  const cases = truthOf('prices').cases.filter(({ hard }) => !hard)
  const readings = cases.map(({ text, amount }) => {
    // No locale is labelled: a point that the label takes for thousands, or a comma for decimals, means German.
    const [, whole, mark, rest] = /(\d+)([.,])(\d{3})(?!\d)/.exec(text ?? '') ?? []
    const isDecimal = amount === Number(`${whole}.${rest}`)
    const locale = mark && isDecimal === (mark === ',') ? 'de' : 'en'
    const value = compileValueReader({ type: 'number', locale })(text ?? '', '')
    return { text, amount, value: value instanceof Unreadable ? null : value }
  })
  const right = readings.filter(({ value, amount }) => value === amount)
  const wrong = readings.filter(({ value, amount }) => value !== null && value !== amount)
  t.comment(`${right.length} right and ${wrong.length} wrong of ${cases.length}`)
  t.ok(right.length >= cases.length * 0.95)
  t.ok(wrong.length <= cases.length * 0.005, 'few are wrong', { wrong })
})
