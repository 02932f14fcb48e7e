import type { Template } from '../../template/format/template.ts'
import { parseAddress } from '../address.ts'

const VARYING = 'gleanery-parameter'

/**
 * Tells the origins that a template itself names from those that pages lead to. Only the first kind is
 * given credentials.
 */
export function homeOf(template: Partial<Template>): (origin: string) => boolean {
  const { url, start, sitemap } = template.discover ?? { type: '' }
  const origins = [url, start, sitemap, template.fetch?.login?.url]
    .flat()
    .filter((address) => typeof address === 'string')
    .flatMap((address) => parseAddress(address.replace(/\{[^{}]*\}/g, VARYING))?.origin ?? [])
  const patterns = origins.map((origin) => origin.replace(/[.[\]]/g, '\\$&').replaceAll(VARYING, '[\\w-]+'))
  const home = new RegExp(`^(?:${patterns.join('|')})$`)
  return (origin) => home.test(origin)
}

/** Whether an origin is a home, or one with another scheme or with or without `www.`, as sites redirect to. */
export function isNearHome(isHome: (origin: string) => boolean, { host }: URL): boolean {
  const other = host.startsWith('www.') ? host.slice('www.'.length) : `www.${host}`
  return [host, other].some((name) => isHome(`http://${name}`) || isHome(`https://${name}`))
}
