import { GraphQLBoolean, GraphQLNonNull, GraphQLString } from 'graphql'
import Type from 'typebox'
import { Crawl, CrawlRequest } from '../../crawl/shapes.ts'
import { RepairProposal } from '../../induce/examples/shapes.ts'
import { CreatedKey, KeyRequest, ScopedKey } from '../../service/access/shapes.ts'
import { toTemplateSource } from '../../service/load-template.ts'
import { SearchAllAnswer, SearchAllRequest } from '../../service/queries/shapes.ts'
import {
  CollectionUpdate,
  CountedCollection,
  KeptPage,
  KeptPageQuery,
  StoredTemplate,
  TemplateVersion,
} from '../../service/shapes.ts'
import {
  ChangesAnswer,
  ChangesRequest,
  MatchDecision,
  MatchesAnswer,
  MatchesRequest,
} from '../../store/query/shapes.ts'
import { EditEffect } from '../../store/shapes.ts'
import {
  AcceptedRepair,
  ById,
  ByName,
  Conversion,
  CrawlList,
  CrawlListRequest,
  CrawlPageList,
  CrawlPagesRequest,
  Removal,
  Rollback,
} from '../shapes.ts'
import type { GraphqlFields } from './context.ts'
import { listOf, toOutputType } from './from-schemas.ts'
import { rootField } from './root-field.ts'

const NoArguments = Type.Object({})

const WithTemplate = Type.Object({
  template: Type.Unknown({ description: 'A template, or its text in JSON, YAML or XML' }),
})

const templateType = toOutputType(StoredTemplate)
const crawlType = toOutputType(Crawl)

export const fixedQueries: GraphqlFields = {
  collections: rootField({
    description: 'The collections, with their fields and counts',
    needs: 'read',
    request: NoArguments,
    type: toOutputType(Type.Array(CountedCollection)),
    run: ({ collections }) => collections.list(),
  }),
  search: rootField({
    description: 'Searches all collections',
    needs: 'search',
    request: SearchAllRequest,
    args: { collections: { type: listOf(GraphQLString) } },
    type: toOutputType(SearchAllAnswer),
    run: ({ queries }, request) => queries.searchAll(request),
  }),
  collectionMatches: rootField({
    description: 'Pairs of like records, by default the unsure ones, with their reasons',
    needs: 'records',
    request: Type.Object({ ...ByName.properties, ...MatchesRequest.properties }),
    type: toOutputType(MatchesAnswer),
    run: ({ queries }, { name, ...request }) => queries.matches(name, request),
  }),
  changes: rootField({
    description: 'The feed of added, changed and removed records',
    needs: 'changes',
    request: ChangesRequest,
    type: toOutputType(ChangesAnswer),
    run: ({ queries }, request) => queries.changes(request),
  }),
  templates: rootField({
    description: 'The templates',
    request: NoArguments,
    type: toOutputType(Type.Array(StoredTemplate)),
    run: ({ templates }) => templates.list(),
  }),
  template: rootField({
    description: 'The current version of a template',
    request: ByName,
    type: templateType,
    run: ({ templates }, { name }) => templates.get(name),
  }),
  templateVersions: rootField({
    description: "A template's versions, newest first",
    request: ByName,
    type: toOutputType(Type.Array(TemplateVersion)),
    run: ({ templates }, { name }) => templates.versions(name),
  }),
  templateEffects: rootField({
    description: 'What a new version of a template would do to the stored records',
    request: WithTemplate,
    type: toOutputType(Type.Array(EditEffect)),
    run: ({ templates }, { template }) => templates.listEffects(toTemplateSource(template)),
  }),
  crawls: rootField({
    description: 'Crawls, newest first',
    needs: 'crawl',
    request: CrawlListRequest,
    type: toOutputType(CrawlList),
    run: ({ crawls }, request) => crawls.list(request),
  }),
  crawl: rootField({
    description: 'One crawl',
    needs: 'crawl',
    request: ById,
    type: crawlType,
    run: ({ crawls }, { id }) => crawls.get(id),
  }),
  crawlPages: rootField({
    description: "A crawl's pages, with the cause of each failure",
    request: Type.Object({ ...ById.properties, ...CrawlPagesRequest.properties }),
    type: toOutputType(CrawlPageList),
    run: ({ crawls }, { id, ...request }) => crawls.pages(id, request),
  }),
  keptPage: rootField({
    description: 'A page as a crawl got it, by `id`, by `record`, or by `crawl` and `url`',
    request: KeptPageQuery,
    type: toOutputType(KeptPage),
    run: ({ keptPages }, query) => keptPages.get(query),
  }),
  crawlRepair: rootField({
    description: "The repair proposed for a held crawl's template",
    request: ById,
    type: toOutputType(RepairProposal),
    run: ({ crawls }, { id }) => crawls.getRepair(id),
  }),
  scopedKeys: rootField({
    description: 'The scoped keys, with their limits',
    request: NoArguments,
    type: toOutputType(Type.Array(ScopedKey)),
    run: ({ keys }) => keys.list(),
  }),
}

export const mutations: GraphqlFields = {
  createTemplate: rootField({
    description: 'Registers a template',
    request: WithTemplate,
    type: templateType,
    run: ({ templates }, { template }) => templates.create(toTemplateSource(template)),
  }),
  putTemplate: rootField({
    description: 'Stores a new version of a template, or its first',
    request: Type.Object({
      ...WithTemplate.properties,
      ...Conversion.properties,
      ifVersion: Type.Optional(Type.Integer({ description: 'Refuse if the stored version is another' })),
    }),
    type: templateType,
    async run({ templates }, { template, ifVersion, convert }) {
      const expected = ifVersion === undefined ? undefined : [ifVersion]
      return (await templates.put(toTemplateSource(template), { expected, convert })).template
    },
  }),
  rollbackTemplate: rootField({
    description: 'Stores an earlier version again, as the newest',
    request: Type.Object({ ...ByName.properties, ...Rollback.properties }),
    type: templateType,
    run: ({ templates }, { name, version }) => templates.rollback(name, version),
  }),
  deleteTemplate: rootField({
    description: 'Deletes a template',
    request: Type.Object({ ...ByName.properties, ...Removal.properties }),
    type: new GraphQLNonNull(GraphQLBoolean),
    run: ({ templates }, { name, records = false }) => templates.remove(name, { records }).then(() => true),
  }),
  updateCollection: rootField({
    description:
      "Changes a collection's settings; or retypes, renames or drops fields, in its records and templates",
    request: Type.Object({ ...ByName.properties, ...CollectionUpdate.properties }),
    type: toOutputType(CountedCollection),
    run: ({ collections }, { name, ...update }) => collections.update(name, update),
  }),
  deleteCollection: rootField({
    description: 'Erases a collection that no template uses, with its children and their history',
    request: ByName,
    type: new GraphQLNonNull(GraphQLBoolean),
    run: ({ collections }, { name }) => collections.remove(name).then(() => true),
  }),
  decideMatch: rootField({
    description: 'Says whether two records are one thing. Without `same`, withdraws a decision',
    request: Type.Object({
      ...ByName.properties,
      ...MatchDecision.properties,
      same: Type.Optional(Type.Boolean()),
    }),
    type: toOutputType(MatchDecision),
    run: ({ collections }, { name, a, b, same = null }) => collections.decideMatch(name, { a, b, same }),
  }),
  createKey: rootField({
    description: 'Creates a scoped key; only this answer shows it',
    request: KeyRequest,
    type: toOutputType(CreatedKey),
    run: ({ keys }, request) => keys.create(request),
  }),
  revokeKey: rootField({
    description: 'Revokes a scoped key, at once and on every server',
    request: ById,
    type: new GraphQLNonNull(GraphQLBoolean),
    run: ({ keys }, { id }) => keys.revoke(id).then(() => true),
  }),
  startCrawl: rootField({
    description: 'Starts a crawl, which runs in the background',
    needs: 'crawl',
    request: CrawlRequest,
    type: crawlType,
    run: ({ crawls }, request) => crawls.start(request),
  }),
  cancelCrawl: rootField({
    description: 'Cancels a crawl',
    needs: 'crawl',
    request: ById,
    type: crawlType,
    run: ({ crawls }, { id }) => crawls.cancel(id),
  }),
  acceptCrawl: rootField({
    description: 'Applies the changes that a held crawl kept back',
    request: ById,
    type: crawlType,
    run: ({ crawls }, { id }) => crawls.accept(id),
  }),
  acceptRepair: rootField({
    description: 'Stores the proposed repair as a new version, and crawls again',
    request: ById,
    type: toOutputType(AcceptedRepair),
    run: ({ crawls }, { id }) => crawls.acceptRepair(id),
  }),
}
