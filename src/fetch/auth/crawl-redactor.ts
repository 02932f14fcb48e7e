import { isCredential } from '../../credentials/recognize.ts'
import { REDACTED, Redactor } from '../../credentials/redactor.ts'
import { findInParams } from './template-credentials.ts'

/** A crawl's report for a webhook. Its problems and causes name URLs as they were asked for. */
export function redactCrawl<Crawl extends { params: Record<string, unknown[]> | null }>(crawl: Crawl): Crawl {
  const redactor = new Redactor({ isStrict: true, credentials: findInParams(crawl.params ?? {}) })
  const params = Object.entries(crawl.params ?? {}).map(([name, values]) => [
    name,
    isCredential(name, '') ? [REDACTED] : values,
  ])
  return redactor.redactAll({ ...crawl, params: crawl.params && Object.fromEntries(params) })
}
