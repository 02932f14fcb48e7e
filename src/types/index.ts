export { divide } from './decimal.ts'
export { type InferredType, inferType, type TypeHints } from './infer.ts'
export { ParseFailure as Unreadable } from './parse/failure.ts'
export {
  compileLocaleCheck as compileSpellingCheck,
  type LocaleCheck as SpellingCheck,
} from './parse/locale-check.ts'
export {
  compileValueParser as compileValueReader,
  type ParseOptions as ValueOptions,
  type ValueParser as ValueReader,
} from './parse/reader.ts'
