// Cloudflare replaces whatever looks like an email address with a notice, which its script undoes in the browser.
import { isTag, type Text } from 'domhandler'

export const EMAIL_NOTICE = /\[email\sprotected\]/
const PROTECTED_LINK = /\/cdn-cgi\/l\/email-protection#(\w+)$/

/** The first byte is a key, with which each byte of the UTF-8 text was combined. */
function decode(hex: string | undefined): string | undefined {
  if (!hex || !/^(?:[\da-f]{2}){2,}$/i.test(hex)) return undefined
  const [key = 0, ...bytes] = Buffer.from(hex, 'hex')
  return Buffer.from(bytes.map((byte) => byte ^ key)).toString()
}

export function mayBeProtected(text: string): boolean {
  return text.length <= 60 && text.includes('[email')
}

/** The characters of a text node, or those that the notice in it stands for. */
export function decodeProtectedText({ data, parent }: Text): string {
  if (!mayBeProtected(data) || !parent || !isTag(parent)) return data
  return decode(parent.attribs['data-cfemail']) ?? data
}

export function decodeProtectedLink(href: string): string {
  const email = href.includes('/email-protection#') ? decode(PROTECTED_LINK.exec(href)?.[1]) : undefined
  return email === undefined ? href : `mailto:${email}`
}
