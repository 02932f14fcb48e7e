// A crawl's causes name statuses and template properties. These say what they mean, and which button helps.
import { explainText } from '../lib/explain.ts'

const PHRASES: [pattern: RegExp, phrase: string][] = [
  [/HTTP (404|410): a gap/g, 'The site has no such page ($1)'],
  [/HTTP (404|410)(?: Not Found| Gone)?/g, 'The site has no such page ($1)'],
  [/HTTP (401|403)(?: Unauthorized| Forbidden)?/g, 'The site refused to give the page ($1)'],
  [/HTTP 429(?: Too Many Requests)?/g, 'The site asked for fewer requests (429)'],
  [/HTTP (5\d\d)(?: [A-Z][a-z]+)*/g, 'The site had an error of its own ($1)'],
  [/Disallowed by robots\.txt/g, "The site's robots.txt asks crawlers not to read it"],
  [/If it is a real "no results" page, set `empty`/g, 'If they have gone, press “The data is really gone”'],
  [/or accept the crawl/g, 'or press “The data is really gone”'],
]

export function explainCause(cause: string): string {
  return PHRASES.reduce((text, [pattern, phrase]) => text.replace(pattern, phrase), explainText(cause))
}
