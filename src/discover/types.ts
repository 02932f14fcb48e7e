import type { TSchema } from 'typebox'
import type { Issue } from '../errors.ts'
import type { PageRequest, Session } from '../fetch/types.ts'
import type { Scalar } from '../template/format/common.ts'
import type { DiscoverOptions, Template } from '../template/format/template.ts'

/** `new`: the page gave a record that no earlier page of this crawl gave. */
export type PageOutcome = 'new' | 'nothing' | 'failed'

/** What a crawl provides to its discovery model. */
export interface SeedContext {
  template: Template
  /** When the crawl was created, in milliseconds since the epoch. It fixes `today`. */
  createdAt: number
  /** Values that narrow this crawl: each replaces the domain of that parameter. */
  narrowed: Record<string, Scalar[]>
  /** For pages that discovery itself needs: a form, a sitemap. */
  session: Session
  /** The distinct values of a stored field. */
  valuesOf(collection: string, field: string): Promise<Scalar[]>
  /** Waits until requests that were already yielded have been read. */
  harvestOf(requests: PageRequest[]): Promise<PageOutcome[]>
  /** Numbers that the model may read and set. They start as the previous crawl left them. */
  notes: Record<string, number>
  /** Lists a page that discovery needed as failed, which makes the crawl partial. */
  reportFailure(url: string, cause: string): Promise<void>
  /** Tells the user why discovery ended. `complete: false` means that pages may have been missed. */
  reportStop(because: string, options: { complete: boolean }): void
}

/** These may depend only on the URL, as they run in the extractor threads, on separate instances. */
export interface UrlRules {
  /** Whether a link is in scope. Present when pages' links are followed. */
  follows?(url: string): boolean
  /** Whether records are read from this URL. Default: all. */
  extracts?(url: string): boolean
}

export interface Discovery extends UrlRules {
  /** The first requests, in batches. A resumed crawl runs this again and drops the repeats. */
  seeds(context: SeedContext): AsyncIterable<PageRequest[]>
  /** The reason for not following a link that is in scope, if any. Start pages have depth 0. */
  limitOf?(url: string, depth: number): string | undefined
  /** Called for each page that was read, unchanged ones too, before `limitOf` is called for its links. */
  notePage?(depth: number, harvest: PageOutcome): void
  /** Whether a 404 or 410 for a seed is an expected gap rather than a failure. */
  expectsGaps?: boolean
  /**
   * Whether the template no longer asks for a page that an earlier crawl read, as for a day that is past. Its records
   * are then removed at once. Any other page that a crawl does not reach is asked for directly.
   */
  isRetired?(request: PageRequest, context: Pick<SeedContext, 'template' | 'createdAt' | 'narrowed'>): boolean
}

/** A way to find pages. A plug-in module exports an array of these as `discoveryModels`. */
export interface DiscoveryModel<Options = DiscoverOptions> {
  type: string
  /** Schema of the template's whole `discover` object. */
  schema: TSchema
  /** Checks what the schema cannot express. `lateParams` may stand in braces too: the crawl fills them in. */
  check?(options: Options, lateParams?: string[]): Issue[]
  /** The names that `param` fields may read. */
  parameters?(options: Options): string[]
  /** How many seeds there will be at least, as far as is known without a request. */
  size?(options: Options, context: Pick<SeedContext, 'template' | 'createdAt' | 'narrowed'>): number
  open(options: Options): Discovery
}
