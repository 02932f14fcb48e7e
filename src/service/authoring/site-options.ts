// A site may need a login or a browser before it has a template.
import { errorFromIssues } from '../../errors.ts'
import { checkFetchOptions } from '../../fetch/check.ts'
import type { FetchOptions } from '../../template/format/fetch.ts'
import type { Template } from '../../template/format/template.ts'

/** As much of a template as a session needs. Credentials go only to the origins of the given pages. */
export function describeSite(pages: { url?: string }[], fetch: FetchOptions | undefined): Partial<Template> {
  if (!fetch) return {}
  const issues = checkFetchOptions({ fetch })
  if (issues.length > 0) throw errorFromIssues('bad_request', issues)
  return { fetch, discover: { type: 'links', start: pages.flatMap(({ url }) => url ?? []) } }
}

/** A proposed template has to fetch as its pages were fetched. */
export function withFetch<Proposal extends { template: Template }>(
  proposal: Proposal,
  fetch: FetchOptions | undefined,
): Proposal {
  const { template } = proposal
  return fetch ? { ...proposal, template: { ...template, fetch: { ...fetch, ...template.fetch } } } : proposal
}
