import type { LocaleCheck } from './parse/locale-check.ts'
import type { ParserSettings, ValueParser } from './parse/parser.ts'
import type { ScalarValue } from './value.ts'

/** Maps values to integers in the same order, and back. The search index has ranges on numbers only. */
export interface Ordinal {
  toInteger(value: ScalarValue): number
  fromInteger(integer: number): ScalarValue
}

/** How a query gives a value. It comes from JSON, or from a query string, where everything is text. */
export interface Operand {
  /** Completes the message "must be …". */
  expected: string
  /** Gives the value in the form that records hold, or undefined if it is not of this type. */
  parse(value: unknown): ScalarValue | undefined
}

/** Everything that differs from one field type to another. */
export interface FieldTypeDefinition {
  /** Its name in the console. */
  label: string

  /** Parses text from a page. Throws when `format` cannot give a value of the type. */
  compileParser(settings: ParserSettings): ValueParser
  /** For a type with spellings that only the locale decides, such as `1.085`. A template must then state its locale. */
  compileLocaleCheck?(locale: string, format?: string): LocaleCheck | undefined
  /** How HTML writes it for programs, in attributes such as `content` and `datetime`. */
  machineNotation?: RegExp

  /** What a record's JSON holds. */
  storage: 'text' | 'number' | 'boolean' | 'point'

  /**
   * How it is sorted and compared: as `text`, whose order ignores case and accents, as a `float`, or through integers.
   * A type without `compare` can only be tested with `exists`.
   */
  compare?: { as: 'text' | 'float' | Ordinal; operand: Operand }

  /** Whether `q` looks in it. */
  isSearched: boolean

  export: {
    /** PostgreSQL's name, from which SQLite derives the right affinity. */
    sqlType: string
    /** A spreadsheet's number format. */
    sheetFormat?: string
    /** The width of its spreadsheet column, in characters. */
    sheetWidth: number
    /** The width of its column in a document, relative to that of a number. */
    pageWidth: number
  }

  graphqlType: 'String' | 'Long' | 'Float' | 'Boolean' | 'GeoPoint'

  /** What its values mean, for the heuristics that judge pages and induce templates. */
  traits?: ('freeText' | 'url' | 'currency' | 'date' | 'time')[]
}

/** Code outside this folder asks these questions, and never tests a type's name. */
export interface FieldTypeDescriptor extends FieldTypeDefinition {
  /** Any text at all. */
  isFreeText: boolean
  isUrl: boolean
  /** Nearly any text parses, so a value is no evidence that the right element was read. */
  isLenient: boolean
  isCurrency: boolean
  /** Compared as text. */
  isText: boolean
  isNumeric: boolean
  isInteger: boolean
  isFloat: boolean
  isBoolean: boolean
  isGeo: boolean
  hasDate: boolean
  hasTime: boolean
  /** It has a date, a time or both, and so takes a `format`. */
  isTemporal: boolean
  /** It has both a date and a time. */
  isInstant: boolean
  needsLocale: boolean
}

export function defineFieldType(definition: FieldTypeDefinition): FieldTypeDescriptor {
  const { storage, compare, traits = [] } = definition
  const [isFreeText, isUrl] = [traits.includes('freeText'), traits.includes('url')]
  const [hasDate, hasTime] = [traits.includes('date'), traits.includes('time')]
  return {
    ...definition,
    isFreeText,
    isUrl,
    isLenient: isFreeText || isUrl,
    isCurrency: traits.includes('currency'),
    isText: compare?.as === 'text',
    isNumeric: storage === 'number',
    isInteger: storage === 'number' && compare?.as !== 'float',
    isFloat: compare?.as === 'float',
    isBoolean: storage === 'boolean',
    isGeo: storage === 'point',
    hasDate,
    hasTime,
    isTemporal: hasDate || hasTime,
    isInstant: hasDate && hasTime,
    needsLocale: definition.compileLocaleCheck !== undefined,
  }
}
