// As plain text, `12<br>500` is "12 500". A number that is taken from another field's text must not trust that.
import { describeField, listRules } from '../../template/fields.ts'
import type { Template } from '../../template/format/template.ts'
import { listGroups } from '../../template/groups.ts'
import { fieldTypes } from '../../types/index.ts'
import type { OpenPage } from '../open-page.ts'
import type { FieldShape } from './source.ts'

const NUMERALS = /\d{1,3}(?: \d{3})+(?!\d)|\d{2,}/g
const TWO_DIGITS = /\d ?\d/

/** Numerals that exist only because markup between their digits was dropped. Computed on demand, as that is rare. */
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

/** Whether some number is taken from the text of other fields. */
export function derivesNumbers(template: Template): boolean {
  const fields = listGroups(template).flatMap((group) =>
    Object.entries({ ...group.fields, ...group.detail?.fields }),
  )
  return fields.some(
    ([name, field]) =>
      fieldTypes[describeField(name, field).type].isNumeric &&
      listRules(field).some(({ from, join }) => (from ?? join) !== undefined),
  )
}

/** Reads some markup as a number or as plain text. It remembers the latter if a number may be taken from it. */
export function readMarkup<Text extends string | undefined>(
  open: OpenPage,
  { type, mayFeedNumber }: Pick<FieldShape, 'type' | 'mayFeedNumber'>,
  read: (numeric: boolean) => Text,
): Text {
  const numeric = fieldTypes[type].isNumeric
  const text = read(numeric)
  if (mayFeedNumber && !numeric && text && TWO_DIGITS.test(text))
    getMergedNumerals(open).unchecked.push([text, () => read(true)])
  return text
}

export function hasMergedNumeral(text: string, open: OpenPage): boolean {
  return getMergedNumerals(open).occurIn(text)
}
