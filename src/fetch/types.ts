import type { LinkNotes } from '../credentials/in-links.ts'
import type { Credential } from '../credentials/recognize.ts'
import type { ByteSource } from '../document/bytes.ts'
import type { Params } from '../template/format/common.ts'
import type { Spool } from './http/spool.ts'

/** Plain data, as the frontier stores it. It holds the names of secrets, never their values. */
export interface PageRequest extends LinkNotes {
  url: string
  /** Default GET. */
  method?: 'POST'
  body?: string
  contentType?: string
  params?: Params
  /** The form whose other fields are added on sending, so that its tokens are fresh and never stored. */
  form?: FormLocator
  /** The URL and the body with the `{name}` of the paging parameter still in them. */
  pattern?: { url: string; body?: string }
  /** The value that the counter of `next` has in this request. */
  counter?: number
  /** This stands for the nth page, from 2, of the list that the request begins. Only the page before it leads there. */
  page?: number
  /** With `page`: the site's session or a view state holds the place in the list. */
  isStateful?: true
}

export interface FormLocator {
  page: string
  selector: string
}

/** The values for a conditional request. */
export interface Validators {
  etag?: string
  lastModified?: string
}

/** A request by which a rendered page has got a list in JSON. */
export interface ListRequest extends Pick<PageRequest, 'url' | 'method' | 'body' | 'contentType'> {
  /** Those of its headers that only say what it asks for. */
  headers?: Record<string, string>
}

export interface FetchedPage extends Validators {
  outcome: 'page'
  /** The URL after redirects. */
  url: string
  /** Set if `url` is not the one asked for. `permanent`: every hop was a 301, a 308 or a refresh with no delay. */
  redirected?: 'permanent' | 'temporary'
  contentType: string | undefined
  /** Decompressed. It spans its whole buffer, which may be transferred to another thread. */
  body: Uint8Array<ArrayBuffer>
  /** A feed that is too large for memory. `body` is then only its start. */
  file?: ByteSource & { conceal(bytes: Buffer<ArrayBuffer>): Buffer<ArrayBuffer> }
  /** A hash of the whole body, where the caller has one. */
  digest?: string
  /** For a kept page, the time of the crawl that fetched it. */
  crawledAt?: number
  /** The encoding that a rendered page came in, which is still that of its forms. */
  siteEncoding?: string
  /** The first few that a rendered page has sent. */
  listRequests?: ListRequest[]
  /** The URL of a `Link: rel=next` header. */
  nextLink?: string
  /** Credentials that the page or its URL may contain, to be redacted from records. */
  credentials?: Credential[]
}

/** How the crawl came to a page that it reads records from. This decides which browser actions are done on it. */
export type PageOrigin = 'seed' | 'link' | 'next' | 'detail'

/** What a site has sent with an error status. */
export type ErrorPage = Pick<FetchedPage, 'url' | 'contentType' | 'body' | 'credentials'>

export type FetchResult =
  | FetchedPage
  | { outcome: 'unchanged'; nextLink?: string }
  /** 404 or 410. */
  | { outcome: 'gone'; status: number; cause?: string; errorPage?: ErrorPage }
  /** Not read on purpose: forbidden by robots.txt, or not a page. */
  | { outcome: 'skipped'; cause: string }
  | { outcome: 'failed'; cause: string; status?: number; errorPage?: ErrorPage }

/** Sends one crawl's requests, with its cookies, login and headers. */
export interface Session {
  /** Waits for its turn at the host, follows redirects and retries. Never rejects. With a `spool`, it takes large feeds too. */
  fetch(request: PageRequest, validators?: Validators, via?: PageOrigin, spool?: Spool): Promise<FetchResult>
  /** Submits the form of a page that was just fetched, by the button or postback link that the selector matches. */
  submit(page: FetchedPage, selector: string, params?: Params): Promise<FetchResult>
  /** Like `fetch`, for a file of any type, such as a sitemap. It is never rendered. */
  fetchFile(url: string): Promise<FetchResult>
  /** Aborts queued and in-flight requests. */
  close(): Promise<void>
}

/** Small JSON values that the processes of a cluster share. One untouched for a day may be dropped. */
export interface SharedState {
  /** Stores and returns `change(value)`, atomically: no other update of that key comes between. */
  update<Value>(key: string, change: (value: Value | undefined) => Value): Promise<Value>
}
