import type { TSchema } from 'typebox'
import * as crawl from '../crawl/shapes.ts'
import * as webhooks from '../crawl/webhooks/shapes.ts'
import * as learn from '../induce/examples/shapes.ts'
import * as mine from '../induce/suggest/shapes.ts'
import * as trial from '../induce/trial/shapes.ts'
import * as access from '../service/access/shapes.ts'
import * as search from '../service/queries/shapes.ts'
import * as service from '../service/shapes.ts'
import * as query from '../store/query/shapes.ts'
import { CollectionField, PublicRecord } from '../store/shapes.ts'
import { FetchOptions } from '../template/format/fetch.ts'
import { Field, FieldType, Rule } from '../template/format/field.ts'
import { Group } from '../template/format/group.ts'
import { Template } from '../template/format/template.ts'
import { Problem } from './problems.ts'
import * as api from './shapes.ts'

const shapes = {
  ...{ Template, FetchOptions, Group, Field, Rule, FieldType, CollectionField, PublicRecord, Problem },
  ...service,
  ...access,
  ...webhooks,
  ...crawl,
  ...learn,
  ...mine,
  ...trial,
  ...search,
  ...query,
  ...api,
}

/** The shapes that the API's descriptions call by name: each exported object, union and choice. */
export const namedShapes: Record<string, TSchema> = Object.fromEntries(
  Object.entries(shapes).filter(([, shape]) => ['properties', 'anyOf', 'enum'].some((key) => key in shape)),
)
