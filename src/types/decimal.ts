import Big from 'big.js'

const Decimal = Big()
Decimal.DP = 30

/** Multiplies and divides in decimal, so that 1.1 × 100 is 110 and 61.2345 / 100 is 0.612345. The divisor is not zero. */
export function scale(value: number, factor: number, divisor = 1): number {
  if (factor === 1 && divisor === 1) return value
  const product = new Decimal(value).times(factor)
  return (divisor === 1 ? product : product.div(divisor)).toNumber()
}

/** The mean of two numbers, in decimal. */
export function average(a: number, b: number): number {
  return new Decimal(a).plus(b).div(2).toNumber()
}
