// The request that a preview sends, and the one that a crawl would send after it.
import { omit } from 'es-toolkit'
import { findNextRequest } from '../../discover/next-request.ts'
import { openDiscovery } from '../../discover/open.ts'
import { UrlTemplate } from '../../discover/placeholders.ts'
import type { DiscoveryModel, SeedContext } from '../../discover/types.ts'
import { GleaneryError } from '../../errors.ts'
import type { Extraction } from '../../extract/types.ts'
import type { PageRequest, Session } from '../../fetch/types.ts'
import type { Params } from '../../template/format/common.ts'
import type { Template } from '../../template/format/template.ts'
import { getPagingParam } from '../../template/late-params.ts'
import type { Preview } from '../shapes.ts'

/** Whether a URL is only where the template posts its searches, so that a GET would show none of their records. */
export function isPostTarget({ discover }: Template, url: string): boolean {
  return url === discover.url && Boolean(discover.json || discover.body || discover.method === 'POST')
}

/** The first requests of a crawl that is narrowed to these parameters: at least one, and at most `count`. */
export async function listSeeds(
  model: DiscoveryModel,
  template: Template,
  session: Session,
  { params = {}, count = 1 }: { params?: Params | undefined; count?: number },
): Promise<[PageRequest, ...PageRequest[]]> {
  const refuse = (message: string): never => {
    throw new GleaneryError('bad_request', message)
  }
  const context: SeedContext = {
    template,
    session,
    createdAt: Date.now(),
    narrowed: Object.fromEntries(Object.entries(params).map(([name, value]) => [name, [value]])),
    notes: {},
    valuesOf: async (collection) =>
      refuse(`Give \`params\` a value for what a crawl takes from ${collection}`),
    harvestOf: async (requests) => requests.map(() => 'nothing'),
    reportFailure: async (url, cause) => refuse(`${url}: ${cause}`),
    reportStop: () => {},
  }
  const seeds: PageRequest[] = []
  for await (const batch of openDiscovery(model, template).seeds(context))
    if (seeds.push(...batch.slice(0, count - seeds.length)) === count) break
  const [first, ...others] = seeds
  return first ? [first, ...others] : refuse('`discover` gives no request; give a `url`')
}

/** A URL that was given by hand, with what a crawl would know about its counter or its cursor. */
export function toPagedRequest(template: Template, url: string, params: Params): PageRequest {
  const name = getPagingParam(template)
  const written = [template.discover.url ?? template.discover.start].flat()[0]
  if (name === undefined || typeof written !== 'string' || !written.includes(`{${name}}`)) return { url }
  const pattern = { url: new UrlTemplate(written).fill(omit(params, [name]), template.fetch?.charset) }
  return { url, pattern, counter: Number(params[name]) || undefined }
}

export function describeNextRequest(
  template: Template,
  request: PageRequest,
  extraction: Extraction,
): Pick<Preview, 'next' | 'nextBody'> {
  const leadsOn = extraction.records.length > 0 || (extraction.next ?? extraction.cursor) !== undefined
  const next = leadsOn ? findNextRequest(template, request, extraction, false)?.live : undefined
  return { next: next?.url ?? extraction.submitsTo ?? null, ...(next?.body && { nextBody: next.body }) }
}
