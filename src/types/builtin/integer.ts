import { defineFieldType } from '../descriptor.ts'
import { ParseFailure } from '../parse/failure.ts'
import { compileNumberCheck } from '../parse/locale-check.ts'
import { number, numberOperand } from './number.ts'

export const integer = defineFieldType({
  label: 'Whole number',
  compileParser(settings) {
    const parse = number.compileParser(settings)
    return (raw, pageUrl) => {
      const value = parse(raw, pageUrl)
      if (typeof value !== 'number' || Number.isSafeInteger(value)) return value
      return new ParseFailure(
        Number.isInteger(value) ? 'is too large to keep exactly; use `string`' : 'is not a whole number',
      )
    }
  },
  compileLocaleCheck: compileNumberCheck,
  machineNotation: number.machineNotation,
  storage: 'number',
  compare: { as: { toInteger: Number, fromInteger: Number }, operand: numberOperand },
  isSearched: true,
  export: { sqlType: 'BIGINT', sheetFormat: '0', sheetWidth: 14, pageWidth: 1 },
  graphqlType: 'Long',
})
