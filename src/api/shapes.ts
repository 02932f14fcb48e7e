import Type from 'typebox'
import { Crawl, CrawlPage, CrawlStatus, PageStatus } from '../crawl/shapes.ts'
import { MAX_PAGE_SIZE } from '../query/limits.ts'
import { StoredTemplate } from '../service/shapes.ts'
import { Nullable } from '../store/shapes.ts'
import { StrictObject } from '../template/format/common.ts'

export const ByName = StrictObject({ name: Type.String() })
export const ById = StrictObject({ id: Type.String() })

export const Rollback = StrictObject({ version: Type.Integer({ minimum: 1, maximum: 2 ** 31 - 1 }) })

export const Conversion = StrictObject({
  convert: Type.Optional(
    Type.Boolean({
      description: "Give stored values their fields' new types, and make null those that cannot take them",
    }),
  ),
})

export const Removal = StrictObject({
  records: Type.Optional(Type.Boolean({ description: 'Delete its records too, which otherwise stay' })),
})

const paging = {
  limit: Type.Optional(Type.Integer({ minimum: 1, maximum: MAX_PAGE_SIZE })),
  cursor: Type.Optional(Type.String({ description: 'The `next` of the answer before' })),
}

export const CrawlListRequest = StrictObject({
  template: Type.Optional(Type.String()),
  status: Type.Optional(CrawlStatus),
  ...paging,
})
export const CrawlList = Type.Object({ crawls: Type.Array(Crawl), next: Nullable(Type.String()) })

export const CrawlPagesRequest = StrictObject({ status: Type.Optional(PageStatus), ...paging })
export const CrawlPageList = Type.Object({ pages: Type.Array(CrawlPage), next: Nullable(Type.String()) })

export const AcceptedRepair = Type.Object({ template: StoredTemplate, crawl: Crawl })
