import { defineFieldType } from '../descriptor.ts'
import { compileCurrencyParser } from '../parse/currency.ts'
import { textParser } from '../parse/parser.ts'
import { compareAsText } from './string.ts'

/** Where a setting takes a field or a currency, three capitals are a currency. */
export function isCurrencyCode(text: string | null): boolean {
  return /^[A-Z]{3}$/.test(text ?? '')
}

export const currency = defineFieldType({
  label: 'Currency',
  compileParser: ({ locale }) => textParser(compileCurrencyParser(locale)),
  machineNotation: /^[A-Z]{3}$/,
  storage: 'text',
  compare: compareAsText,
  isSearched: true,
  export: { sqlType: 'TEXT', sheetWidth: 14, pageWidth: 1 },
  graphqlType: 'String',
  traits: ['currency'],
})
