import { escapeUTF8 } from 'entities'
import { parseMediaType } from '../document/media-type.ts'
import type { Scalar } from '../template/format/common.ts'
import { encodeValue, FORM_TYPE, percentDecode } from './form/encode.ts'

export const JSON_TYPE = 'application/json'

/** Writes a value that goes at the offset `at` of a body. */
export type EscapeValue = (value: Scalar, at: number) => string

/** For a template that gives a body and no type. */
export function inferContentType(body: string): string {
  if (/^\s*</.test(body)) return 'text/xml; charset=utf-8'
  return /^\s*(?:\[|\{\s*["}])/.test(body) ? JSON_TYPE : FORM_TYPE
}

export function isFormType(contentType = FORM_TYPE): boolean {
  return contentType.toLowerCase().startsWith(FORM_TYPE)
}

export function isJsonType(contentType = ''): boolean {
  return /json/i.test(contentType)
}

function escapeInJson(value: Scalar, precedingText: string): string {
  const isInString = precedingText.replace(/\\.|[^"]/gs, '').length % 2 === 1
  return isInString ? JSON.stringify(String(value)).slice(1, -1) : JSON.stringify(value)
}

function escapeInXml(value: Scalar, precedingText: string): string {
  const isInCdata = precedingText.lastIndexOf('<![CDATA[') > precedingText.lastIndexOf(']]>')
  return isInCdata ? String(value).replaceAll(']]>', ']]]]><![CDATA[>') : escapeUTF8(String(value))
}

/** Keeps a value from changing the structure of the body that it is put into. */
export function createBodyEscaper(body: string, contentType?: string, charset?: string): EscapeValue {
  if (isFormType(contentType)) return (value) => encodeValue(value, charset)
  if (isJsonType(contentType)) return (value, at) => escapeInJson(value, body.slice(0, at))
  if (/xml|html/i.test(contentType ?? '')) return (value, at) => escapeInXml(value, body.slice(0, at))
  return String
}

/** The body in the charset that its type declares. Text is sent as UTF-8. */
export function encodeBody(body: string, contentType: string | undefined): string | Buffer {
  const { charset } = parseMediaType(contentType)
  return charset ? Buffer.from(percentDecode(encodeValue(body, charset)), 'latin1') : body
}
