import type { Registry } from 'prom-client'
import type { Crawl, CrawlPage, CrawlRequest, PageStatus } from '../crawl/shapes.ts'
import type { Webhook, WebhookRequest } from '../crawl/webhooks/shapes.ts'
import type { LearnAnswer, LearnRequest, RepairProposal } from '../induce/examples/shapes.ts'
import type { Suggestions } from '../induce/suggest/shapes.ts'
import type { Catalog } from '../store/catalog.ts'
import type { PageTask } from '../store/crawl/frontier.ts'
import type { KeptPageHead } from '../store/crawl/kept-pages.ts'
import type { MatchDecision } from '../store/query/shapes.ts'
import type { EditEffect } from '../store/shapes.ts'
import type { Template, TemplateReference } from '../template/format/template.ts'
import type { Job } from '../threads/job.ts'
import type { PresentedKey } from './access/permissions.ts'
import type { CreatedKey, KeyRequest, ScopedKey } from './access/shapes.ts'
import type { TemplateSource } from './load-template.ts'
import type { ExportQuery, Queries } from './queries/queries.ts'
import type {
  CollectionUpdate,
  CountedCollection,
  KeptPage,
  KeptPageQuery,
  PageSource,
  PageSourceRequest,
  Preview,
  PreviewRequest,
  StoredTemplate,
  SuggestRequest,
  TemplateTrial,
  TemplateVersion,
} from './shapes.ts'

/** The versions that a new one may replace. With `any`, the template need only exist. */
export type ExpectedVersions = number[] | 'any'

export interface PutOptions {
  /** The template must bear it. */
  name?: string
  expected?: ExpectedVersions
  /** Whether stored values take the new types of their fields, or become null where they cannot. */
  convert?: boolean
}

export interface TemplateService {
  list(): Promise<StoredTemplate[]>
  get(name: string): Promise<StoredTemplate>
  /** Reads and checks a template, and stores nothing. */
  check(source: TemplateSource): Promise<Template>
  create(source: TemplateSource): Promise<StoredTemplate>
  /** Creates or replaces. */
  put(source: TemplateSource, options?: PutOptions): Promise<{ template: StoredTemplate; created: boolean }>
  /** What `put` with `convert` would do to stored records. It throws where that would, and changes nothing. */
  listEffects(source: TemplateSource, name?: string): Promise<EditEffect[]>
  remove(name: string, options: { records: boolean }): Promise<void>
  /** Newest first. */
  versions(name: string): Promise<TemplateVersion[]>
  rollback(name: string, version: number): Promise<StoredTemplate>
}

export interface CollectionService {
  list(): Promise<CountedCollection[]>
  get(name: string): Promise<CountedCollection>
  update(name: string, update: CollectionUpdate): Promise<CountedCollection>
  /** Only one that no template uses. */
  remove(name: string): Promise<void>
  /** Stores a person's decision on two records, and waits a while for matching to apply it. */
  decideMatch(name: string, decision: MatchDecision): Promise<MatchDecision>
}

export interface Paging {
  limit?: number
  cursor?: string
}

export interface CrawlService {
  start(request: CrawlRequest): Promise<Crawl>
  /** Newest first. */
  list(
    query: Paging & { template?: string; templates?: string[]; status?: Crawl['status'] },
  ): Promise<{ crawls: Crawl[]; next: string | null }>
  get(id: string): Promise<Crawl>
  pages(
    id: string,
    query: Paging & { status?: PageStatus },
  ): Promise<{ pages: CrawlPage[]; next: string | null }>
  /** The crawl now and after each step, up to and including its end. */
  watch(id: string, signal?: AbortSignal): AsyncIterable<Crawl>
  cancel(id: string): Promise<Crawl>
  /** Applies what a held crawl kept back, and waits until that is done. */
  accept(id: string): Promise<Crawl>
  /** Throws `not_found`, with the reason, when no repair could be verified. */
  getRepair(id: string): Promise<RepairProposal>
  /** Stores the repair as a new version, and crawls again. */
  acceptRepair(id: string): Promise<{ template: StoredTemplate; crawl: Crawl }>
}

export interface KeptPageService {
  get(query: KeptPageQuery): Promise<KeptPage>
  /** The same as it is stored, for reading it again. */
  load(query: KeptPageQuery): Promise<{ page: KeptPageHead; task: PageTask; body: Uint8Array }>
}

export interface AuthoringService {
  preview(request: PreviewRequest): Promise<Preview>
  suggest(request: SuggestRequest): Promise<Suggestions>
  learn(request: LearnRequest): Promise<LearnAnswer>
  /** One page as the crawler sees it. */
  fetchPage(request: PageSourceRequest): Promise<PageSource>
  /** Runs a template on some of its pages, and stores nothing. */
  tryTemplate(template: TemplateReference): Promise<TemplateTrial>
}

export interface WebhookService {
  list(): Promise<Webhook[]>
  get(id: string): Promise<Webhook>
  create(request: WebhookRequest): Promise<Webhook>
  remove(id: string): Promise<void>
}

export interface KeyService {
  list(): Promise<ScopedKey[]>
  create(request: KeyRequest): Promise<CreatedKey>
  revoke(id: string): Promise<void>
  /** Undefined for a key that is unknown, revoked or expired. */
  authenticate(key: string): Promise<PresentedKey | undefined>
}

export interface ExportFile {
  fileName: string
  contentType: string
  /** With `currency`: how many records have an amount with no rate. */
  unconverted?: number
  content: AsyncIterable<string | Uint8Array>
}

/** All that REST, GraphQL and the command line can do. A failure is a `GleaneryError`. */
export interface Services {
  catalog: Catalog
  templates: TemplateService
  collections: CollectionService
  crawls: CrawlService
  keptPages: KeptPageService
  authoring: AuthoringService
  webhooks: WebhookService
  keys: KeyService
  queries: Queries
  /** Rejects before the first byte when the query is bad or the format cannot hold the records. */
  export(collection: string, request: ExportQuery & { format: string }, job?: Job): Promise<ExportFile>
  /** Throws `unavailable`, with an issue for each part that does not work. */
  checkReadiness(): Promise<void>
  metrics: Registry
}
