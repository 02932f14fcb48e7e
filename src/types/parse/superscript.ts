// What raised digits after a number mean, whether markup raises them or they are Unicode's own.

export type SuperscriptMeaning = 'footnote' | 'decimal' | 'unclear'

/** For digits that are not a price's cents. `numeral` is the number before them. */
export function interpretSuperscript(numeral: string, raised: string): SuperscriptMeaning {
  // Fuel is priced in tenths of a cent, and the tenth is a nine.
  if (raised === '9' && /^\d[.,]\d\d$/.test(numeral)) return 'decimal'
  if (/^\d(?:(?:\s*,\s*\d)+\)?|\))$/.test(raised)) return 'footnote'
  const hasDecimals = /[.,](?:\d\d?|\d{4,})$|^\d[.,]\d{3}$/.test(numeral)
  const mayBePower = numeral === '10' || (numeral.length === 1 && raised !== '1')
  // Prices end in 5 and 9, as in 179⁹, and few pages have so many notes.
  const isMark = /^[1-46-8]$/.test(raised) && !mayBePower
  return isMark && (!hasDecimals || /^\d,\d00$/.test(numeral)) ? 'footnote' : 'unclear'
}

/** The closing zero keeps a locale from taking the three decimals for thousands. */
export function appendDecimal(numeral: string, digit: string): string {
  return `${numeral}${digit}0`
}
