export { divide } from './decimal.ts'
export { type InferredType, inferType, type TypeHints } from './infer.ts'
export { compileValueReader, type ValueOptions, type ValueReader } from './reader.ts'
export { Unreadable } from './unreadable.ts'
