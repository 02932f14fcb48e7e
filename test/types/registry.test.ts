import t from 'tap'
import { compileValueParser, type FieldType, fieldTypes, scale } from '../../src/types/index.ts'
import { seeded } from '../support/random.ts'

const random = seeded(1)
const instant = () => new Date(random.int(-2e12, 4e12)).toISOString()
/** Values as records hold them, for each type that is compared through integers. */
const samples = {
  integer: () => random.int(-1e12, 1e12),
  boolean: () => random.chance(0.5),
  date: () => instant().slice(0, 10),
  time: () => instant().slice(11, 19),
  datetime: instant,
}

for (const [type, { compare }] of Object.entries(fieldTypes)) {
  const ordinal = compare?.as
  if (!compare || typeof ordinal !== 'object') continue
  t.test(`the parser, queries and the search index agree on a ${type}`, async (t) => {
    const parse = compileValueParser({ type: type as FieldType, locale: 'en-US' })
    const values = Array.from({ length: 200 }, samples[type]).sort((a, b) => Number(a > b) - Number(a < b))
    const integers = values.map(ordinal.toInteger)
    t.strictSame(
      values.map((value) => parse(String(value), '')),
      values,
    )
    t.strictSame(
      values.map((value) => compare.operand.parse(String(value))),
      values,
    )
    t.strictSame(integers.map(ordinal.fromInteger), values)
    t.strictSame(
      integers,
      integers.toSorted((a, b) => a - b),
    )
  })
}

t.test('scaling by a power of ten only moves the decimal point', async (t) => {
  const cases = Array.from({ length: 500 }, () => [random.int(1, 1e9), random.int(-6, 6)])
  t.strictSame(
    cases.map(([cents, power]) => scale(Number(`${cents}e-2`), Number(`1e${power}`))),
    cases.map(([cents, power]) => Number(`${cents}e${power - 2}`)),
  )
})
