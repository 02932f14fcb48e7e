import Type, { type Static } from 'typebox'
import { TrialSwitch } from '../induce/trial/shapes.ts'
import { Collection, CollectionSettings, Instant, Nullable } from '../store/shapes.ts'
import { Scalar, StrictObject } from '../template/format/common.ts'
import { FetchOptions } from '../template/format/fetch.ts'
import { FieldType } from '../template/format/field.ts'
import { Template, TemplateReference } from '../template/format/template.ts'

const AnyObject = Type.Record(Type.String(), Type.Unknown())

export const StoredTemplate = Type.Object(
  { ...Template.properties, version: Type.Integer(), updatedAt: Instant, nextRunAt: Nullable(Instant) },
  {
    description:
      'A template and its state. It can be sent back as it is: the last three properties are ignored',
  },
)
export type StoredTemplate = Static<typeof StoredTemplate>

export const TemplateVersion = Type.Object({
  version: Type.Integer(),
  origin: Type.Enum(['edit', 'retype', 'repair', 'rollback']),
  createdAt: Instant,
  template: Template,
})
export type TemplateVersion = Static<typeof TemplateVersion>

export const CountedCollection = Type.Object({
  ...Collection.properties,
  count: Type.Integer(),
  matching: Type.Optional(
    Type.Object({ pending: Type.Integer({ description: 'Records and decisions that wait to be matched' }) }),
  ),
})
export type CountedCollection = Static<typeof CountedCollection>

const FieldChange = StrictObject({
  type: Type.Optional(FieldType),
  format: Type.Optional(Type.String({ description: 'With `type`: how the site writes its dates' })),
  rename: Type.Optional(Type.String({ description: 'Its new name' })),
})

export const CollectionUpdate = StrictObject({
  ...CollectionSettings.properties,
  fields: Type.Optional(
    Type.Record(Type.String(), Nullable(FieldChange), { description: 'By name; null drops the field' }),
  ),
  force: Type.Optional(Type.Boolean({ description: 'Make null what cannot be read as its new type' })),
})
export type CollectionUpdate = Static<typeof CollectionUpdate>

/** A page to work on. With `html`, `text` or `base64`, nothing is fetched. */
export const PageInput = StrictObject({
  url: Type.Optional(Type.String()),
  html: Type.Optional(Type.String({ description: "The page's source: HTML, XML or JSON" })),
  text: Type.Optional(Type.String({ description: 'Plain text or CSV' })),
  base64: Type.Optional(
    Type.String({ description: 'The bytes of a file, such as a workbook, a PDF or a ZIP' }),
  ),
})
export type PageInput = Static<typeof PageInput>

export const KeptPageQuery = StrictObject({
  id: Type.Optional(Type.String({ description: "A `keptPage` from a crawl's list of pages" })),
  record: Type.Optional(Type.String({ description: 'The `_id` of a record that came from it' })),
  collection: Type.Optional(Type.String({ description: 'The collection that the record must be in' })),
  crawl: Type.Optional(Type.String({ description: 'With `url`: the crawl whose report names it' })),
  url: Type.Optional(Type.String()),
})
export type KeptPageQuery = Static<typeof KeptPageQuery>

export const KeptPage = Type.Object({
  id: Type.String(),
  url: Type.String({ description: 'The URL after redirects' }),
  crawl: Type.String({ description: 'The crawl that fetched it' }),
  fetchedAt: Instant,
  contentType: Nullable(Type.String()),
  text: Type.String({ description: 'Its source, with its credentials removed' }),
})
export type KeptPage = Static<typeof KeptPage>

export const PreviewRequest = StrictObject({
  template: TemplateReference,
  ...PageInput.properties,
  kept: Type.Optional(KeptPageQuery),
  params: Type.Optional(Type.Record(Type.String(), Scalar, { description: 'Values for `param` fields' })),
})
export type PreviewRequest = Static<typeof PreviewRequest>

const Problem = Type.Object({
  message: Type.String(),
  collection: Type.Optional(Type.String()),
  field: Type.Optional(Type.String()),
  raw: Type.Optional(Type.String()),
})

export const Preview = Type.Object({
  status: Type.Enum(['done', 'partial', 'failed'], {
    description:
      'As for a crawl of this one page: `partial` if rows were dropped or its pager cannot be followed, and `failed` if it gave no record',
  }),
  records: Type.Record(Type.String(), Type.Array(AnyObject)),
  problems: Type.Array(Problem),
  detailUrls: Type.Optional(
    Type.Record(Type.String(), Type.Array(Type.String()), {
      description: "By collection, its records' own pages",
    }),
  ),
  next: Nullable(Type.String({ description: 'The URL of the next page' })),
  nextBody: Type.Optional(Type.String({ description: 'The body that is posted for the next page' })),
})
export type Preview = Static<typeof Preview>

export const TemplateTrial = Type.Object({
  pages: Type.Array(
    Type.Object({
      url: Type.String(),
      rows: Type.Integer({ description: "The first group's records on it" }),
      cause: Type.Optional(Type.String({ description: 'Why it could not be read' })),
    }),
  ),
  collections: Type.Array(
    Type.Object({
      collection: Type.String(),
      records: Type.Integer({ description: 'The different records that were read' }),
      fields: Type.Array(
        Type.Object({
          field: Type.String(),
          filled: Type.Integer({ description: 'In how many of the `tried` records it has a value' }),
          tried: Type.Integer({
            description: 'All the records or, for a field of a detail page, those whose page was read',
          }),
        }),
      ),
    }),
  ),
  problems: Type.Array(Type.Object({ ...Problem.properties, url: Type.String() }), {
    description: 'The first of each kind',
  }),
  details: Type.Optional(
    Type.Object(
      { read: Type.Integer(), linked: Type.Integer() },
      { description: 'How many detail pages were read, of those that the records link to' },
    ),
  ),
  complete: Type.Boolean({ description: '`pages` are all that a crawl would read, apart from detail pages' }),
  stoppedBecause: Type.Optional(Type.String()),
})
export type TemplateTrial = Static<typeof TemplateTrial>

export const SuggestRequest = StrictObject({
  pages: Type.Array(PageInput, { minItems: 1, maxItems: 20 }),
  trial: Type.Optional(TrialSwitch),
  fetch: Type.Optional(FetchOptions),
})
export type SuggestRequest = Static<typeof SuggestRequest>

export const PageSourceRequest = StrictObject({
  url: Type.Optional(Type.String({ description: 'Default: the first page of `template`' })),
  template: Type.Optional(TemplateReference),
  fetch: Type.Optional(FetchOptions),
})
export type PageSourceRequest = Static<typeof PageSourceRequest>

export const PageSource = Type.Object({
  url: Type.String({ description: 'The URL after redirects' }),
  kind: Type.Enum(['html', 'xml', 'json', 'text']),
  text: Type.String(),
})
export type PageSource = Static<typeof PageSource>
