/** Every code that a caller can meet. docs/errors.md explains each one. */
export const errorCatalogue = {
  bad_request: { status: 400, title: 'The request is not valid' },
  query_invalid: { status: 400, title: 'The query is not valid' },
  unauthorized: { status: 401, title: 'A valid key is needed' },
  forbidden: { status: 403, title: 'The key does not allow this' },
  not_found: { status: 404, title: 'Not found' },
  template_exists: { status: 409, title: 'A template of that name exists' },
  template_conflict: { status: 409, title: 'The template conflicts with stored data' },
  crawl_conflict: { status: 409, title: 'The state of a crawl does not allow this' },
  data_folder_in_use: { status: 409, title: 'Another process uses the data folder' },
  precondition_failed: { status: 412, title: 'Another version was saved meanwhile' },
  too_large: { status: 413, title: 'A size limit was passed' },
  unsupported_media_type: { status: 415, title: 'The content type is not supported' },
  template_invalid: { status: 422, title: 'The template is not valid' },
  crawl_refused: { status: 422, title: 'The crawl cannot start' },
  page_failed: { status: 422, title: 'A page could not be fetched or read' },
  examples_invalid: { status: 422, title: 'The examples cannot be learned from' },
  rate_limited: { status: 429, title: 'Too many requests' },
  setting_invalid: { status: 500, title: 'A setting is not valid' },
  internal: { status: 500, title: 'Unexpected error' },
  unavailable: { status: 503, title: 'A service is not available' },
  query_timeout: { status: 504, title: 'The query took too long' },
  disk_full: { status: 507, title: 'The disk is full' },
} as const

export type ErrorCode = keyof typeof errorCatalogue

/** One fault in an input, with its place. */
export interface Issue {
  /** Such as `extract[0].fields.price.css`; empty for the input as a whole. */
  path: string
  message: string
  line?: number
  column?: number
}

export class GleaneryError extends Error {
  readonly code: ErrorCode
  readonly issues: Issue[]

  constructor(code: ErrorCode, message: string, issues: Issue[] = []) {
    super(message)
    this.name = 'GleaneryError'
    this.code = code
    this.issues = issues
  }
}

function describeIssue({ path, message, line }: Issue): string {
  const place = [line === undefined ? '' : `line ${line}`, path].filter(Boolean).join(', ')
  return place ? `${place}: ${message}` : message
}

export function errorFromIssues(code: ErrorCode, issues: Issue[]): GleaneryError {
  return new GleaneryError(code, issues.map(describeIssue).join('; '), issues)
}

export function errorMessage(error: unknown): string {
  return error instanceof Error ? error.message : String(error)
}
