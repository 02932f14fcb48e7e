export { divide } from './decimal.ts'
export { type InferredType, inferType, type TypeHints } from './infer.ts'
export { ParseFailure } from './parse/failure.ts'
export {
  compileLocaleCheck,
  type LocaleCheck,
} from './parse/locale-check.ts'
export {
  compileValueParser,
  type ParseOptions,
  type ValueParser,
} from './parse/reader.ts'
