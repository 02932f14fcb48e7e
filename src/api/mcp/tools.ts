import type { ToolAnnotations } from '@modelcontextprotocol/sdk/types.js'
import Type, { type Static, type TObject, type TProperties } from 'typebox'
import { CrawlRequest } from '../../crawl/shapes.ts'
import { GleaneryError } from '../../errors.ts'
import type { Permission } from '../../service/access/permissions.ts'
import { toTemplateSource } from '../../service/load-template.ts'
import { SearchAllRequest, SearchRequest } from '../../service/queries/shapes.ts'
import type { Services } from '../../service/services.ts'
import { PreviewRequest, SuggestRequest } from '../../service/shapes.ts'
import { ChangesRequest, HistoryRequest, RecordsRequest, SeriesRequest } from '../../store/query/shapes.ts'
import { StrictObject } from '../../template/format/common.ts'
import type { Job } from '../../threads/job.ts'
import { limits } from '../limits.ts'

interface Tool<Input = object> {
  name: string
  description: string
  needs: Permission
  /** Default: it only reads the store. */
  annotations?: ToolAnnotations
  /** A tool with a `limit` is always given one, which may be lower than the caller's. */
  inputSchema: TObject
  run(services: Services, input: Input, job: Job): Promise<object>
}

function defineTool<Properties extends TProperties>(
  tool: Omit<Tool<Static<TObject<Properties>>>, 'inputSchema'> & { input: Properties },
): Tool {
  return { ...tool, inputSchema: StrictObject(tool.input) }
}

const SUGGESTED_CANDIDATES = 5
const SAMPLE_RECORDS = 5
// The SDK's client gives up after a minute.
const MAX_WAIT_SECONDS = 50

const collection = Type.String({ description: 'Its name, from list_collections' })
const id = Type.String({ description: "The record's `_id`" })
const limit = Type.Optional(
  Type.Integer({
    minimum: 0,
    description: `Default ${limits.mcp.defaultPageSize}. It is lowered to ${limits.mcp.maxPageSize}, or as the answer's size needs`,
  }),
)
const fetchesPages = { readOnlyHint: true, openWorldHint: true }

/** The service's advice names a route, which a model cannot call. */
function adviseReplace(error: unknown): never {
  if (error instanceof GleaneryError && error.code === 'template_exists')
    throw new GleaneryError(
      error.code,
      'A template of that name exists. To save a new version, pass `replace: true`',
    )
  throw error
}

export const tools: Tool[] = [
  defineTool({
    name: 'list_collections',
    description: 'Lists the collections, with their fields, types, parents, templates and numbers of records',
    needs: 'read',
    input: { limit, offset: SearchRequest.properties.offset },
    async run({ collections }, { limit = 0, offset = 0 }) {
      const all = await collections.list()
      const end = offset + limit
      return {
        collections: all.slice(offset, end),
        total: all.length,
        ...(end < all.length && { nextOffset: end }),
      }
    },
  }),
  defineTool({
    name: 'search',
    description:
      'Searches one collection by words and filters. It can sort, count facets and embed related records',
    needs: 'search',
    input: { collection, ...SearchRequest.properties, limit },
    async run({ queries }, { collection, ...request }) {
      const answer = await queries.search(collection, request)
      const end = (request.offset ?? 0) + answer.records.length
      return end < answer.total ? { ...answer, nextOffset: end } : answer
    },
  }),
  defineTool({
    name: 'search_all',
    description: 'Searches all collections by words',
    needs: 'search',
    input: { ...SearchAllRequest.properties, limit },
    run: ({ queries }, request) => queries.searchAll(request),
  }),
  defineTool({
    name: 'list_records',
    description: "Pages through a collection's records, filtered and sorted",
    needs: 'records',
    input: { collection, ...RecordsRequest.properties, limit },
    run: ({ queries }, { collection, ...request }) => queries.records(collection, request),
  }),
  defineTool({
    name: 'get_record',
    description: 'Gets one record. `include` adds its parent, children or matches',
    needs: 'records',
    input: { collection, id, ...Type.Pick(RecordsRequest, ['include', 'currency']).properties },
    run: ({ queries }, { collection, id, ...request }) => queries.record(collection, id, request),
  }),
  defineTool({
    name: 'get_history',
    description: "Lists a record's versions, oldest first, each with the values that it replaced",
    needs: 'records',
    input: { collection, id, ...HistoryRequest.properties, limit },
    run: ({ queries }, { collection, id, ...request }) => queries.history(collection, id, request),
  }),
  defineTool({
    name: 'get_series',
    description:
      'Gives a numeric field by day, week or month. `from`, `to` and a longer `interval` keep it small',
    needs: 'records',
    input: { collection, ...SeriesRequest.properties },
    run: ({ queries }, { collection, ...request }) => queries.series(collection, request),
  }),
  defineTool({
    name: 'list_changes',
    description: 'Pages through the feed of added, changed and removed records, oldest first',
    needs: 'changes',
    input: { ...ChangesRequest.properties, limit },
    run: ({ queries }, request) => queries.changes(request),
  }),
  defineTool({
    name: 'suggest_template',
    description:
      'Finds the lists, tables and other data of web pages, and gives the best few, each with sample records and a template that can be registered as it is',
    needs: 'admin',
    annotations: fetchesPages,
    input: SuggestRequest.properties,
    async run({ authoring }, request) {
      const { candidates, ...rest } = await authoring.suggest(request)
      const best = candidates.slice(0, SUGGESTED_CANDIDATES).map(({ records, ...candidate }) => ({
        ...candidate,
        recordCount: records.length,
        records: records.slice(0, SAMPLE_RECORDS),
      }))
      return { ...rest, candidates: best, candidateCount: candidates.length }
    },
  }),
  defineTool({
    name: 'preview_template',
    description: 'Reads one page with a template, and gives its records and problems. Nothing is stored',
    needs: 'admin',
    annotations: fetchesPages,
    input: PreviewRequest.properties,
    run: ({ authoring }, request) => authoring.preview(request),
  }),
  defineTool({
    name: 'get_template',
    description: 'Gets the current version of a template',
    needs: 'admin',
    input: { name: Type.String() },
    run: async ({ templates }, { name }) => ({ template: await templates.get(name) }),
  }),
  defineTool({
    name: 'register_template',
    description: 'Registers a template, which says what to crawl and how to read it',
    needs: 'admin',
    annotations: { readOnlyHint: false, destructiveHint: true, openWorldHint: false },
    input: {
      template: Type.Union([Type.Record(Type.String(), Type.Unknown()), Type.String()], {
        description: 'A template, or its text in JSON, YAML or XML',
      }),
      replace: Type.Optional(
        Type.Boolean({
          description: 'Save it as a new version if one of its name exists. That may change stored records',
        }),
      ),
    },
    async run({ templates }, { template, replace }) {
      const source = toTemplateSource(template)
      const { name, version } = replace
        ? (await templates.put(source)).template
        : await templates.create(source).catch(adviseReplace)
      return { name, version }
    },
  }),
  defineTool({
    name: 'start_crawl',
    description: 'Starts a crawl of a registered template in the background. Follow it with get_crawl',
    needs: 'crawl',
    annotations: { readOnlyHint: false, openWorldHint: true },
    input: CrawlRequest.properties,
    run: ({ crawls }, request) => crawls.start(request),
  }),
  defineTool({
    name: 'get_crawl',
    description: "Gets a crawl's status, counts and problems. It has ended once it has `endedAt`",
    needs: 'crawl',
    input: {
      id: Type.String(),
      waitSeconds: Type.Optional(
        Type.Integer({
          minimum: 0,
          maximum: MAX_WAIT_SECONDS,
          description: 'Wait up to so long for its end',
        }),
      ),
    },
    async run({ crawls }, { id, waitSeconds = 0 }, job) {
      const waiting = setTimeout(() => job.stop(), waitSeconds * 1000)
      try {
        for await (const _ of crawls.watch(id, job.signal));
      } finally {
        clearTimeout(waiting)
      }
      return crawls.get(id)
    },
  }),
]
