import { defineFieldType, type Operand } from '../descriptor.ts'
import { compileDateCheck } from '../parse/locale-check.ts'
import { textParser } from '../parse/parser.ts'
import { compileTemporalParser } from '../parse/temporal.ts'

export function isIsoDate(text: string): boolean {
  // Date reads the 30th of February as a day in March, so the result is compared with the text.
  return /^\d{4}-\d\d-\d\d$/.test(text) && new Date(text).toJSON()?.startsWith(text)
}

export const dateOperand: Operand = {
  expected: 'a date such as 2027-03-04',
  parse: (value) => (typeof value === 'string' && isIsoDate(value) ? value : undefined),
}

export const date = defineFieldType({
  label: 'Date',
  compileParser: (settings) => textParser(compileTemporalParser('date', settings)),
  compileLocaleCheck: compileDateCheck,
  machineNotation: /^\d{4}-\d\d-\d\d/,
  storage: 'text',
  compare: {
    as: {
      toInteger: (value) => Date.parse(String(value)),
      fromInteger: (ms) => new Date(ms).toISOString().slice(0, 10),
    },
    operand: dateOperand,
  },
  isSearched: false,
  export: { sqlType: 'DATE', sheetFormat: String.raw`yyyy\-mm\-dd`, sheetWidth: 14, pageWidth: 1.3 },
  graphqlType: 'String',
  traits: ['date'],
})
