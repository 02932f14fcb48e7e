import { defineFieldType, type Operand } from '../descriptor.ts'
import { parseBoolean } from '../parse/boolean.ts'
import { textParser } from '../parse/parser.ts'

export const booleanOperand: Operand = {
  expected: 'true or false',
  parse(value) {
    const word = typeof value === 'object' ? '' : String(value).toLowerCase()
    if (word === 'true' || word === '1') return true
    return word === 'false' || word === '0' ? false : undefined
  },
}

export const boolean = defineFieldType({
  label: 'Yes or no',
  compileParser: () => textParser(parseBoolean),
  storage: 'boolean',
  compare: { as: { toInteger: Number, fromInteger: Boolean }, operand: booleanOperand },
  isSearched: false,
  export: { sqlType: 'BOOLEAN', sheetWidth: 14, pageWidth: 1 },
  graphqlType: 'Boolean',
})
