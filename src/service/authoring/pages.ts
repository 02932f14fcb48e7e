import { decodePage } from '../../document/decode.ts'
import { errorFromIssues, GleaneryError } from '../../errors.ts'
import type { Page } from '../../extract/types.ts'
import { describeFailure } from '../../fetch/errors.ts'
import { requestKey } from '../../fetch/request-key.ts'
import type { PageOrigin, Session } from '../../fetch/types.ts'
import { parseHttpUrl } from '../../fetch/url.ts'
import type { Params } from '../../template/format/common.ts'
import type { PageInput, PageSource } from '../shapes.ts'

/** Links on a page that was given without a URL resolve against this, which is no real site. */
const PLACEHOLDER_URL = 'https://site.example/'

export interface LoadOptions {
  charset?: string
  params?: Params
  via?: PageOrigin
}

/** The page that a request gives or names. `path` is its place in the request. */
export async function loadPage(
  session: () => Session,
  input: PageInput,
  path: string,
  { charset, params, via = 'seed' }: LoadOptions,
): Promise<Page> {
  const refuse = (message: string): GleaneryError => errorFromIssues('bad_request', [{ path, message }])
  const { html, text } = input
  if (html !== undefined && text !== undefined) throw refuse('give `html` or `text`, not both')
  if ((html ?? text ?? input.url) === undefined) throw refuse('give `url`, `html` or `text`')
  const url = parseHttpUrl(input.url ?? PLACEHOLDER_URL)?.href
  if (!url) throw refuse('`url` must be an http or https URL')
  const key = requestKey({ url })

  if (text !== undefined) return { url, requestKey: key, text, kind: 'text' }
  if (html !== undefined)
    return { url, requestKey: key, ...decodePage(Buffer.from(html), 'text/html; charset=utf-8') }
  const fetched = await session().fetch({ url, params }, undefined, via)
  if (fetched.outcome === 'page')
    return { url: fetched.url, requestKey: key, ...decodePage(fetched.body, fetched.contentType, charset) }
  throw new GleaneryError('page_failed', `${url}: ${describeFailure(fetched)}`)
}

/** A page, or a style sheet that is needed to show one. */
export async function fetchPageSource(session: Session, givenUrl: string): Promise<PageSource> {
  const url = parseHttpUrl(givenUrl)?.href
  if (!url) throw errorFromIssues('bad_request', [{ path: 'url', message: 'must be an http or https URL' }])
  const fetched = await session.fetchFile(url)
  if (fetched.outcome !== 'page')
    throw new GleaneryError('page_failed', `${url}: ${describeFailure(fetched)}`)
  if (!/^$|^text\/|html|xml|json/i.test(fetched.contentType ?? '')) {
    throw new GleaneryError('page_failed', `${url}: it is ${fetched.contentType}, not a page`)
  }
  const { text, kind } = decodePage(fetched.body, fetched.contentType)
  return { url: fetched.url, kind, text }
}
