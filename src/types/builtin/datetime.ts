import { defineFieldType } from '../descriptor.ts'
import { compileDateCheck } from '../parse/locale-check.ts'
import { textParser } from '../parse/parser.ts'
import { compileTemporalParser } from '../parse/temporal.ts'
import { isIsoDate } from './date.ts'

/** A query string turns the `+` of an offset into a space. */
const OPERAND = /^(.{10})(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?)(Z|[+ -]\d\d:\d\d)?)?$/

/** A date alone is its midnight, and no offset is UTC. */
function parseOperand(value: unknown): string | undefined {
  const [, day = '', time = '00:00', offset = 'Z'] =
    OPERAND.exec(typeof value === 'string' ? value : '') ?? []
  const instant = new Date(`${day}T${time}${offset.replace(' ', '+')}`)
  return isIsoDate(day) && !Number.isNaN(instant.getTime()) ? instant.toISOString() : undefined
}

export const datetime = defineFieldType({
  label: 'Date and time',
  compileParser: (settings) => textParser(compileTemporalParser('datetime', settings)),
  compileLocaleCheck: compileDateCheck,
  machineNotation: /^(?:\d{4}-\d\d-\d\d|\d\d:\d\d)/,
  storage: 'text',
  compare: {
    as: {
      // The store's own timestamps, such as `_meta.firstSeen`, are milliseconds already.
      toInteger: (value) => (typeof value === 'number' ? value : Date.parse(String(value))),
      fromInteger: (ms) => new Date(ms).toISOString(),
    },
    operand: { expected: 'a date and time such as 2027-03-04T14:05:00Z', parse: parseOperand },
  },
  isSearched: false,
  export: {
    sqlType: 'TIMESTAMPTZ',
    sheetFormat: String.raw`yyyy\-mm\-dd\ hh:mm:ss`,
    sheetWidth: 20,
    pageWidth: 2,
  },
  graphqlType: 'String',
  traits: ['date', 'time'],
})
