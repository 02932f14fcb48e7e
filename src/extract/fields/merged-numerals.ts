// As plain text, `12<br>500` is "12 500". A number that is taken from another field's text must not trust that.
import type { OpenPage } from '../open-page.ts'

const NUMERALS = /\d{1,3}(?: \d{3})+(?!\d)|\d{2,}/g
const TWO_DIGITS = /\d ?\d/

/** The numerals in a page's texts that only the loss of markup has made. They are worked out on demand. */
class MergedNumerals {
  readonly unchecked: [plain: string, readAsNumber: () => string | undefined][] = []
  readonly #found = new Set<string>()

  occurIn(text: string): boolean {
    for (const [plain, readAsNumber] of this.unchecked.splice(0)) {
      const real = new Set(readAsNumber()?.match(NUMERALS))
      for (const numeral of plain.match(NUMERALS) ?? []) if (!real.has(numeral)) this.#found.add(numeral)
    }
    return text.match(NUMERALS)?.some((numeral) => this.#found.has(numeral)) ?? false
  }
}

function getMergedNumerals(open: OpenPage): MergedNumerals {
  return open.memo(MergedNumerals, () => new MergedNumerals())
}

/** Reads some markup as a number or as plain text, and remembers the latter. */
export function readMarkup<Text extends string | undefined>(
  open: OpenPage,
  numeric: boolean,
  read: (numeric: boolean) => Text,
): Text {
  const text = read(numeric)
  if (!numeric && text && TWO_DIGITS.test(text))
    getMergedNumerals(open).unchecked.push([text, () => read(true)])
  return text
}

export function hasMergedNumeral(text: string, open: OpenPage): boolean {
  return getMergedNumerals(open).occurIn(text)
}
