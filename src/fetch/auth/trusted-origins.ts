import type { Template } from '../../template/format/template.ts'
import { parseHttpUrl } from '../url.ts'

const WILDCARD = 'gleanery-parameter'

/**
 * Tells the origins that a template itself names from those that pages lead to. Only the first kind is
 * given credentials.
 */
export function compileTrustedOrigins(template: Partial<Template>): (origin: string) => boolean {
  const { url, start, sitemap } = template.discover ?? { type: '' }
  const origins = [
    url,
    start,
    sitemap,
    template.fetch?.login?.url,
    template.fetch?.before?.map(({ url }) => url),
  ]
    .flat()
    .filter((href) => typeof href === 'string')
    .flatMap((href) => parseHttpUrl(href.replace(/\{[^{}]*\}/g, WILDCARD))?.origin ?? [])
  const patterns = origins.map((origin) => origin.replace(/[.[\]]/g, '\\$&').replaceAll(WILDCARD, '[\\w-]+'))
  const trusted = new RegExp(`^(?:${patterns.join('|')})$`)
  return (origin) => trusted.test(origin)
}

/** Whether a URL is on a trusted origin apart from its scheme or `www.`, as after a site's own redirect. */
export function isTrustedOriginVariant(isTrustedOrigin: (origin: string) => boolean, { host }: URL): boolean {
  const other = host.startsWith('www.') ? host.slice('www.'.length) : `www.${host}`
  return [host, other].some((name) => isTrustedOrigin(`http://${name}`) || isTrustedOrigin(`https://${name}`))
}
