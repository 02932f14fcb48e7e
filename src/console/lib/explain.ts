// The API's messages tell a program what to send. These tell a person what to do on the screen.
import { hasCode } from './api.ts'

const ADVICE: [code: string, pattern: RegExp, advice: string][] = [
  [
    'page_failed',
    /HTTP (?:404|410)\b/,
    'The site has no page at that URL (404). Open it in a new tab, and copy the URL from there.',
  ],
  [
    'page_failed',
    /HTTP 40[13]\b/,
    'The site refused to give that page. It may need a login, or may not allow crawlers.',
  ],
  ['template_exists', /./, 'A template already has that name. Choose another under “Template name”.'],
  ['precondition_failed', /./, 'This template has been saved elsewhere since you began to edit it.'],
]

export function explain(error: Error): string {
  return (
    ADVICE.find(([code, pattern]) => hasCode(error, code) && pattern.test(error.message))?.[2] ??
    error.message
  )
}
