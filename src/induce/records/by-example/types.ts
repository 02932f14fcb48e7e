import type { Scope } from '../../../extract/records/scope.ts'
import type { ExpectedValue } from '../../values/expected.ts'

/** A record whose values are known, and the page, or the parent's record, in which it lies. */
export interface ExampleRecord {
  region: Scope
  values: Map<string, ExpectedValue>
}
