/** The currency of a record's amount. `sources` has, by template, an ISO code or the field that holds one. */
export function findCurrency(
  record: { _meta?: { template: string }; [field: string]: unknown },
  sources: Record<string, string> = {},
): string | undefined {
  const template = record._meta?.template ?? ''
  const source = Object.hasOwn(sources, template) ? sources[template] : undefined
  const code = source !== undefined && Object.hasOwn(record, source) ? record[source] : source
  return typeof code === 'string' && /^[A-Z]{3}$/.test(code) ? code : undefined
}
