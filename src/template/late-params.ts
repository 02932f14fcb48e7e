// Parameters that get their values while a crawl runs, and not from discovery.
import type { Template } from './format/template.ts'

/** The names of the values that `fetch.before` reads. */
export function listBeforeNames({ fetch }: Pick<Template, 'fetch'>): string[] {
  return (fetch?.before ?? []).flatMap(({ fields = {} }) => Object.keys(fields))
}

/** The parameter in which `next` sends its counter or its cursor. */
export function getPagingParam({ discover: { next } }: Pick<Template, 'discover'>): string | undefined {
  if (typeof next !== 'object') return undefined
  return 'counter' in next ? next.counter : next.sendAs
}
