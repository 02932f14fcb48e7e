import { escapeUTF8 } from 'entities/escape'

/** Characters that XML 1.0 forbids even as references; one of them makes a whole file unreadable. */
const forbidden = /(?![\t\n\r\x7f-\x9f])[\p{Cc}\ufffe\uffff]/gu
const suspect = /[^ !#-%(-;=?-\ufffd]/

/** Text for HTML or XML, in an element or in an attribute. */
export function escapeMarkup(text: string): string {
  return suspect.test(text) ? escapeUTF8(text.replace(forbidden, '\ufffd')) : text
}
