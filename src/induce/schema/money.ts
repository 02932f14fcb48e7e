import { uniq } from 'es-toolkit'
import { listRules } from '../../template/fields.ts'
import type { Field, Fields } from '../../template/format/field.ts'
import { compileValueParser, fieldTypes, type ParseOptions } from '../../types/index.ts'
import { writeField } from './field.ts'
import type { FieldSample } from './typing.ts'

/**
 * Gives each price its `currency`: a code if all its texts show the same one, and else a field that reads the
 * currency from the same text. `entries`, `samples` and `types` describe the same fields, in one order.
 */
export function addCurrencies(
  entries: [name: string, field: Field][],
  samples: FieldSample[],
  types: ParseOptions[],
  locale: string,
): Fields {
  const parse = compileValueParser({ type: 'currency', locale })
  const fields = new Map(entries)
  for (const [at, [name, field]] of entries.entries()) {
    const { rules, texts } = samples[at] as FieldSample
    if (!fieldTypes[(types[at] as ParseOptions).type].isFloat || rules[0]?.list) continue
    const codes = uniq(texts.filter((text) => /\d/.test(text)).map((text) => parse(text, '')))
    if (codes.length === 0 || codes.some((code) => typeof code !== 'string')) continue
    let currency = codes[0] as string
    if (codes.length > 1 || fields.has(currency)) {
      currency = fields.has('currency') ? `${name}Currency` : 'currency'
      if (fields.has(currency)) continue
      fields.set(currency, writeField(rules, { type: 'currency' }))
    }
    fields.set(name, writeField(listRules(field), {}, { currency }))
  }
  return Object.fromEntries(fields)
}
