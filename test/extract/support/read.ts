import { compileTemplate } from '../../../src/extract/compile.ts'

export const pageUrl = 'https://hotels.example/city/rome/list'

export function extractorOf(groups, rest = {}) {
  const extract = [groups].flat().map((group) => ({ collection: 'items', ...group }))
  return compileTemplate({ name: 'site', locale: 'en-US', discover: { type: 'links' }, extract, ...rest })
}

export function extract(groups, text, page = {}, options = {}) {
  return extractorOf(groups).read({ url: pageUrl, kind: 'html', text, ...page }, options)
}

export function recordsOf(groups, text, page = {}) {
  return extract(groups, text, page).records.map(({ values }) => values)
}

/** The value of one field on a page, and the problems that it caused. */
export function readField(field, text, page = {}) {
  const { records, problems } = extract({ fields: { field, anything: { regex: '\\w' } } }, text, page)
  return { value: records[0]?.values.field ?? null, problems }
}

export function fieldOf(field, text, page = {}) {
  return readField(field, text, page).value
}
