import { errorFromIssues, errorMessage, GleaneryError } from '../errors.ts'
import { limits } from './limits.ts'

function findUnsafeValue(value: unknown, depth: number): string | undefined {
  if (typeof value !== 'object' || value === null) return undefined
  if (depth > limits.jsonNesting) return `is nested deeper than the limit of ${limits.jsonNesting} levels`
  if (Object.hasOwn(value, '__proto__')) return 'may not hold a property named "__proto__"'
  for (const child of Object.values(value)) {
    const fault = findUnsafeValue(child, depth + 1)
    if (fault) return fault
  }
  return undefined
}

/** Reads a caller's JSON, and refuses what would trip up code that walks or copies it. */
export function readJson(text: string, path: string): unknown {
  try {
    const value: unknown = JSON.parse(text)
    const fault = findUnsafeValue(value, 1)
    if (fault) throw errorFromIssues('bad_request', [{ path, message: fault }])
    return value
  } catch (error) {
    if (error instanceof GleaneryError) throw error
    throw errorFromIssues('bad_request', [{ path, message: `is not valid JSON: ${errorMessage(error)}` }])
  }
}
