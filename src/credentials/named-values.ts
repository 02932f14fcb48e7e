// A page also carries tokens that no request has used yet: in hidden inputs, in meta tags and in scripts.
import { isCredential, isLikelyToken, looksRandom } from './recognize.ts'
import { REDACTED } from './redactor.ts'

const TAG = /<(?:input|meta)\s[^<>]*>/gi
const NAME = /\s(?:name|id)\s*=\s*["']?([^\s"'>]+)/i
const VALUE = /(\s(?:value|content)\s*=\s*)(?:"([^"]*)"|'([^']*)'|([^\s>]+))/i
/** In JSON, in a script or as an attribute, and with its quotes escaped too. */
const PROPERTY =
  /((?:token|secret|key|passw(?:or)?d|pwd|jwt|authorization|csrf|auth|sess(?:ion)?(?:[_-]?id)?)(?:\\?["']|&quot;)?\s{0,9}[:=]\s{0,9}(?:\\?["']|&quot;))((?:Bearer )?[^\s"'\\&<]+)/gi
const NAME_START = /[\w-]*$/
const MAX_NAME_LENGTH = 40

function isSecret(name: string, value: string): boolean {
  if (/passw(?:or)?d$|^pwd$/i.test(name)) return /[^\p{L}\s]/u.test(value) && value.length >= 6
  const token = value.replace(/^Bearer /, '')
  const isNamed = isCredential(name, token) || /(?:verification|form)_?(?:token|key)$|[cx]srf/i.test(name)
  return (isNamed && looksRandom(token, 12)) || isLikelyToken(name, token)
}

/** Replaces the values that are named like credentials, except those that `isContent` claims. */
export function redactNamedValues(text: string, isContent: (value: string) => boolean): string {
  const hides = (name: string, value: string): boolean => isSecret(name, value) && !isContent(value)
  return text
    .replace(TAG, (tag) =>
      tag.replace(VALUE, (whole, start: string, double?: string, single?: string, bare?: string) =>
        hides(NAME.exec(tag)?.[1] ?? '', double ?? single ?? bare ?? '') ? `${start}"${REDACTED}"` : whole,
      ),
    )
    .replace(PROPERTY, (whole, start: string, value: string, at: number, all: string) => {
      const before = NAME_START.exec(all.slice(Math.max(0, at - MAX_NAME_LENGTH), at))?.[0]
      const name = `${before}${/^[\w-]+/.exec(start)?.[0]}`.replace(/^data-/, '')
      return hides(name, value) ? start + REDACTED : whole
    })
}
