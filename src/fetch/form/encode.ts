import { normalizeEncoding } from '@exodus/bytes/encoding.js'
import { percentEncodeAfterEncoding } from '@exodus/bytes/whatwg.js'
import type { Scalar } from '../../template/format/common.ts'

export const FORM_TYPE = 'application/x-www-form-urlencoded'

// The URL Standard's application/x-www-form-urlencoded percent-encode set.
const ESCAPED = ' !"#$%&\'()+,/:;<=>?@[\\]^`{|}~'

function encode(value: Scalar, charset: string | undefined, spaceAsPlus: boolean): string {
  const encoding = normalizeEncoding(charset ?? '') ?? 'utf-8'
  // Browsers send UTF-8 from a page whose own encoding does not extend ASCII.
  const sent = /^(?:utf-16|replacement)/.test(encoding) ? 'utf-8' : encoding
  return percentEncodeAfterEncoding(sent, String(value), ESCAPED, spaceAsPlus)
}

/** A value for any part of a URL, in the site's encoding. */
export function encodeValue(value: Scalar, charset?: string): string {
  return encode(value, charset, false)
}

/** Fields as a browser submits them. */
export function encodeFields(fields: [string, Scalar][], charset?: string): string {
  return fields.map((field) => field.map((part) => encode(part, charset, true)).join('=')).join('&')
}

/** The bytes that an encoded text stands for, as Latin-1. */
export function percentDecode(part: string): string {
  return part
    .replaceAll('+', ' ')
    .replace(/%([\da-f]{2})/gi, (_, code: string) => String.fromCharCode(Number.parseInt(code, 16)))
}
