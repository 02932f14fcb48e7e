import { unpackBody } from '../crawl/kept/copy.ts'
import { READABLE_KINDS } from '../crawl/kept/offline.ts'
import { loadCrawl } from '../crawl/state.ts'
import { GleaneryError } from '../errors.ts'
import type { PageTask } from '../store/crawl/frontier.ts'
import { findRecordSource, loadKeptPage } from '../store/crawl/kept-pages.ts'
import type { DbContext } from '../store/store.ts'
import type { KeptPageRow } from '../store/tables.ts'
import { requireCrawlId } from './crawl-lists.ts'
import type { KeptPageService } from './services.ts'
import type { KeptPageQuery } from './shapes.ts'

const ADVICE = 'Only pages with problems are kept, unless the template sets `fetch.keepPages`'

async function findPageOfRecord(
  reader: DbContext,
  id: string,
  collection: string | undefined,
): Promise<KeptPageRow | undefined> {
  const source = await findRecordSource(reader, id)
  if (!source || source.collection !== (collection ?? source.collection))
    throw new GleaneryError('not_found', `There is no record "${id}"${collection ? ` in ${collection}` : ''}`)
  const page = { template: source.template, keys: [source.page_key] }
  return (
    (await loadKeptPage(reader, { ...page, kinds: ['read'] })) ??
    loadKeptPage(reader, { ...page, kinds: READABLE_KINDS })
  )
}

async function findPage(reader: DbContext, query: KeptPageQuery): Promise<KeptPageRow | undefined> {
  const { id, record, collection, crawl, url } = query
  if (Object.values(query).some((text) => text?.includes('\0'))) return undefined
  if ([id, record, crawl ?? url].filter((name) => name !== undefined).length === 1) {
    if (id !== undefined) return loadKeptPage(reader, { id })
    if (record !== undefined) return findPageOfRecord(reader, record, collection)
    if (crawl !== undefined && url !== undefined)
      return loadKeptPage(reader, {
        template: (await loadCrawl(reader, requireCrawlId(crawl))).template,
        url,
      })
  }
  throw new GleaneryError('bad_request', 'Name a kept page by `id`, by `record`, or by `crawl` and `url`')
}

export function createKeptPageService(reader: DbContext): KeptPageService {
  async function load(query: KeptPageQuery): ReturnType<KeptPageService['load']> {
    const page = await findPage(reader, query)
    if (!page) throw new GleaneryError('not_found', `That page is not kept. ${ADVICE}`)
    return { page, task: JSON.parse(page.task) as PageTask, body: await unpackBody(page) }
  }

  return {
    load,
    async get(query) {
      const { page, body } = await load(query)
      return {
        id: page.id,
        url: page.url,
        crawl: String(page.crawl),
        fetchedAt: new Date(page.fetched_at).toISOString(),
        contentType: page.content_type,
        text: new TextDecoder().decode(body),
      }
    },
  }
}
