import { followsLinkHeader } from '../../discover/next-request.ts'
import type { OpenOptions, PageContent, RawResponse } from '../../document/formats/format.ts'
import { isPageOrFile, parseMediaType } from '../../document/media-type.ts'
import { errorFromIssues, GleaneryError } from '../../errors.ts'
import type { Page } from '../../extract/types.ts'
import { describeFailure } from '../../fetch/errors.ts'
import { requestKey } from '../../fetch/request-key.ts'
import type { FetchedPage, PageOrigin, PageRequest, Session } from '../../fetch/types.ts'
import { parseHttpUrl } from '../../fetch/url.ts'
import type { Params } from '../../template/format/common.ts'
import type { PageInput, PageSource } from '../shapes.ts'

/** Links on a page that was given without a URL resolve against this, which is no real site. */
const PLACEHOLDER_URL = 'https://site.example/'

export interface LoadOptions extends Partial<OpenOptions> {
  charset?: string
  params?: Params
  via?: PageOrigin
  /** What to send, where that is more than a GET of the URL. */
  request?: PageRequest
}

export type OpenResponse = (response: RawResponse, options: OpenOptions) => Promise<PageContent>

/** The page that a request gives or names. `path` is its place in the request. */
export async function loadPage(
  session: () => Session,
  open: OpenResponse,
  input: PageInput,
  path: string,
  { charset, params, request, via = 'seed', tables = 'auto' }: LoadOptions,
): Promise<Page & Pick<FetchedPage, 'nextLink'>> {
  const refuse = (message: string): GleaneryError => errorFromIssues('bad_request', [{ path, message }])
  const { html, text, base64 } = input
  const given = [html, text, base64].filter((content) => content !== undefined)
  if (given.length > 1) throw refuse('give only one of `html`, `text` and `base64`')
  if (given.length === 0 && input.url === undefined) throw refuse('give `url`, `html`, `text` or `base64`')
  if (base64 !== undefined && /[^\w+/=\s-]/.test(base64)) throw refuse('`base64` is not valid Base64')
  const url = parseHttpUrl(input.url ?? PLACEHOLDER_URL)?.href
  if (!url) throw refuse('`url` must be an http or https URL')
  const identity = { url, requestKey: requestKey(request ?? { url }) }

  if (text !== undefined) {
    const page = await open({ body: Buffer.from(text), contentType: 'text/plain; charset=utf-8' }, { tables })
    return page.source === undefined ? { ...identity, text, kind: 'text' } : { ...identity, ...page }
  }
  if (html !== undefined)
    return {
      ...identity,
      ...(await open({ body: Buffer.from(html), contentType: 'text/html; charset=utf-8' }, { tables })),
    }
  if (base64 !== undefined)
    return { ...identity, ...(await open({ body: Buffer.from(base64, 'base64'), charset }, { tables })) }
  const fetched = await session().fetch(request ?? { url, params }, undefined, via)
  if (fetched.outcome !== 'page')
    throw new GleaneryError('page_failed', `${url}: ${describeFailure(fetched)}`)
  return { ...identity, ...(await openFetchedPage(open, fetched, { charset, tables })) }
}

export async function openFetchedPage(
  open: OpenResponse,
  fetched: FetchedPage,
  { charset, tables }: OpenOptions & { charset?: string | undefined },
): Promise<Page & Pick<FetchedPage, 'nextLink'>> {
  const { url, body, contentType } = fetched
  const page = { url, ...(await open({ body, contentType, charset }, { tables })) }
  return followsLinkHeader(page.kind, contentType) ? { ...page, nextLink: fetched.nextLink } : page
}

/** A page, a file as HTML, or a style sheet that is needed to show a page. */
export async function fetchPageSource(
  session: Session,
  open: OpenResponse,
  givenUrl: string,
): Promise<PageSource> {
  const url = parseHttpUrl(givenUrl)?.href
  if (!url) throw errorFromIssues('bad_request', [{ path: 'url', message: 'must be an http or https URL' }])
  const fetched = await session.fetchFile(url)
  if (fetched.outcome !== 'page')
    throw new GleaneryError('page_failed', `${url}: ${describeFailure(fetched)}`)
  const { body, contentType } = fetched
  if (!isPageOrFile(contentType) && parseMediaType(contentType).essence !== 'text/css')
    throw new GleaneryError('page_failed', `${url}: it is ${contentType}, not a page`)
  const { text, kind } = await open({ body, contentType }, { tables: 'auto' })
  return { url: fetched.url, kind, text }
}
