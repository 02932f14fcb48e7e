import Big from 'big.js'

const Decimal = Big()
Decimal.DP = 30

/** Divides in decimal, so that 61.2345 / 100 is 0.612345. A zero divisor gives NaN. */
export function divide(dividend: number, divisor: number): number {
  if (divisor === 1) return dividend
  return divisor === 0 ? Number.NaN : new Decimal(dividend).div(divisor).toNumber()
}
