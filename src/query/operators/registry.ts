import { eq, ne } from './equality.ts'
import { exists } from './exists.ts'
import { oneOf } from './in.ts'
import type { Operator } from './operator.ts'
import { gt, gte, lt, lte } from './range.ts'

/** Every operator of `where`, by name. Validation, GraphQL's filter types and OpenAPI are built from this list. */
export const operators: ReadonlyMap<string, Operator> = new Map(
  Object.entries({ eq, ne, in: oneOf, exists, gt, gte, lt, lte }),
)
