import { defineFieldType } from '../descriptor.ts'
import { ParseFailure } from '../parse/failure.ts'
import { unwrappingObjects } from '../parse/json-object.ts'
import { isAbsent, type ValueParser } from '../parse/parser.ts'
import { compareAsText } from './string.ts'

const parseUrl: ValueParser = (raw, pageUrl) => {
  const text = String(raw).trim()
  if (text === '#' || (isAbsent(text) && !text.startsWith('.'))) return null
  if (/^[^/.?=]* [^/.?=]*$/.test(text)) return new ParseFailure('is words, not a URL')
  if (/^www\.[\w-]+\.\w/i.test(text))
    return new ParseFailure("lacks a scheme; read it as a string, and add one with `join: 'https://{field}'`")
  const parsed = URL.parse(text, pageUrl) ?? URL.parse(text)
  return parsed?.protocol === 'https:' || parsed?.protocol === 'http:'
    ? parsed.href
    : new ParseFailure('is not an http or https URL')
}

export const url = defineFieldType({
  label: 'Link',
  compileParser: () => unwrappingObjects(parseUrl, ['contentUrl', 'url', 'href', 'src', '@id']),
  storage: 'text',
  compare: compareAsText,
  isSearched: false,
  export: { sqlType: 'TEXT', sheetWidth: 28, pageWidth: 2 },
  graphqlType: 'String',
  traits: ['url'],
})
