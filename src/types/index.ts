export { average, scale } from './decimal.ts'
export { type InferredType, inferType, type TypeHints } from './infer.ts'
export { ParseFailure } from './parse/failure.ts'
export type { LocaleCheck } from './parse/locale-check.ts'
export type { ValueParser } from './parse/parser.ts'
export {
  compileLocaleCheck,
  compileValueParser,
  DEFAULT_TYPE,
  type FieldType,
  fieldTypes,
  type ParseOptions,
} from './registry.ts'
