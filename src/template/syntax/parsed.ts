import { errorFromIssues, type GleaneryError } from '../../errors.ts'

/** What each syntax gives: the value, and for each path its offset in the text. */
export interface ParseResult {
  value: unknown
  offsets: Map<string, number>
}

export function positionAt(text: string, offset: number): { line: number; column: number } {
  const before = text.slice(0, offset)
  return { line: before.split('\n').length, column: offset - before.lastIndexOf('\n') }
}

export function syntaxErrorAt(text: string, offset: number, message: string, path = ''): GleaneryError {
  return errorFromIssues('template_invalid', [{ path, message, ...positionAt(text, offset) }])
}
