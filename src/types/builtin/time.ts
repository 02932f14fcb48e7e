import { defineFieldType } from '../descriptor.ts'
import { textParser } from '../parse/parser.ts'
import { compileTemporalParser } from '../parse/temporal.ts'
import { toIsoTime } from '../parse/time.ts'

function parseOperand(value: unknown): string | undefined {
  const match = /^([01]?\d|2[0-3])(:[0-5]\d)(:[0-5]\d)?$/.exec(typeof value === 'string' ? value : '')
  return match ? `${match[1]?.padStart(2, '0')}${match[2]}${match[3] ?? ':00'}` : undefined
}

export const time = defineFieldType({
  label: 'Time',
  compileParser: (settings) => textParser(compileTemporalParser('time', settings)),
  machineNotation: /^(?:\d{4}-\d\d-\d\d[T ])?\d\d:\d\d/,
  storage: 'text',
  compare: {
    as: { toInteger: (value) => Date.parse(`1970-01-01T${value}Z`), fromInteger: toIsoTime },
    operand: { expected: 'a time such as 14:05 or 14:05:00', parse: parseOperand },
  },
  isSearched: false,
  export: { sqlType: 'TIME', sheetFormat: 'h:mm:ss', sheetWidth: 14, pageWidth: 1 },
  graphqlType: 'String',
  traits: ['time'],
})
