import Type from 'typebox'
import { Crawl, CrawlPage, CrawlStatus, PageStatus } from '../crawl/shapes.ts'
import { StoredTemplate } from '../service/shapes.ts'
import { MOST_PAGE_SIZE } from '../store/query/limits.ts'
import { Nullable } from '../store/shapes.ts'
import { Closed } from '../template/format/common.ts'

export const ByName = Closed({ name: Type.String() })
export const ById = Closed({ id: Type.String() })

export const Rollback = Closed({ version: Type.Integer({ minimum: 1, maximum: 2 ** 31 - 1 }) })

export const Removal = Closed({
  records: Type.Optional(Type.Boolean({ description: 'Delete its records too, which otherwise stay' })),
})

const paging = {
  limit: Type.Optional(Type.Integer({ minimum: 1, maximum: MOST_PAGE_SIZE })),
  cursor: Type.Optional(Type.String({ description: 'The `next` of the answer before' })),
}

export const CrawlListRequest = Closed({
  template: Type.Optional(Type.String()),
  status: Type.Optional(CrawlStatus),
  ...paging,
})
export const CrawlList = Type.Object({ crawls: Type.Array(Crawl), next: Nullable(Type.String()) })

export const CrawlPagesRequest = Closed({ status: Type.Optional(PageStatus), ...paging })
export const CrawlPageList = Type.Object({ pages: Type.Array(CrawlPage), next: Nullable(Type.String()) })

export const AcceptedRepair = Type.Object({ template: StoredTemplate, crawl: Crawl })
