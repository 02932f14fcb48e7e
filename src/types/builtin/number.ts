import { defineFieldType, type Operand } from '../descriptor.ts'
import { ParseFailure } from '../parse/failure.ts'
import { unwrappingObjects } from '../parse/json-object.ts'
import { compileNumberCheck } from '../parse/locale-check.ts'
import { parseNumber } from '../parse/number.ts'
import { type ParserSettings, textParser, type ValueParser } from '../parse/parser.ts'

/** Means the same in every locale, which `1.085` does not. */
const PLAIN_NUMBER = /^-?\d{1,15}(?:\.(?:\d\d?|\d{4,}))?$/
const DECIMAL = /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i

function compileParser({ locale }: ParserSettings): ValueParser {
  const parse = textParser((text) => parseNumber(text, locale))
  return unwrappingObjects((raw, pageUrl) => {
    const value =
      typeof raw === 'number' || PLAIN_NUMBER.test(raw as string) ? Number(raw) : parse(raw, pageUrl)
    if (typeof value !== 'number') return value
    // Adding zero turns -0 into 0.
    return Number.isFinite(value) ? value + 0 : new ParseFailure('is too large')
  })
}

export const numberOperand: Operand = {
  expected: 'a number such as 1234.5',
  parse(value) {
    const parsed = typeof value === 'string' && DECIMAL.test(value.trim()) ? Number(value) : value
    return typeof parsed === 'number' && Number.isFinite(parsed) ? parsed : undefined
  },
}

export const number = defineFieldType({
  label: 'Number',
  compileParser,
  compileLocaleCheck: compileNumberCheck,
  machineNotation: /^-?\d*\.?\d+(?:e[-+]?\d+)?$/i,
  storage: 'number',
  compare: { as: 'float', operand: numberOperand },
  isSearched: false,
  export: { sqlType: 'DOUBLE PRECISION', sheetWidth: 14, pageWidth: 1 },
  graphqlType: 'Float',
})
