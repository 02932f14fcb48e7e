import { GleaneryError } from '../errors.ts'

/** Browsers stop nesting at 512. Old pages that never close a tag go further. */
export const MAX_DEPTH = 2000

/** One for each three characters, the shortest tag, and some to spare for those that the parser adds. */
export function getMaxElements(source: string | Uint8Array): number {
  return source.length / 3 + 10_000
}

export function pageError(cause: string): GleaneryError {
  return new GleaneryError('page_failed', cause)
}

export function checkDepth(depth: number): void {
  if (depth > MAX_DEPTH) throw pageError(`The page is nested more than ${MAX_DEPTH} levels deep`)
}

/** Of all the files in a ZIP or a workbook together. */
export const MAX_UNPACKED_BYTES = 200 * 2 ** 20
