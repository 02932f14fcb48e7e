import { compileValueParser, ParseFailure } from '../../src/types/index.ts'

export const problem = Symbol('problem')

/** Checks rows of `[text, expected, options?]` against the reader of a type. */
export function reads(t, defaults, rows) {
  for (const [raw, expected, options] of rows) {
    const value = compileValueParser({ ...defaults, ...options })(raw, 'https://inns.example/city/rome/list')
    const name = `${JSON.stringify(raw)} ${Object.values(options ?? {}).join(' ')}`
    t.strictSame(value instanceof ParseFailure ? problem : value, expected, name)
  }
  t.end()
}
