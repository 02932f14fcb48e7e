import type { Scope } from '../../extract/records/scope.ts'
import type { FieldInfo } from '../../template/fields.ts'
import type { Field } from '../../template/format/field.ts'
import type { Template } from '../../template/format/template.ts'
import type { FieldOutcome } from '../examples/shapes.ts'
import type { StoredRecord } from '../examples/types.ts'

/** A stored record, and where it stands on the new page. */
export interface LocatedRecord {
  scope: Scope
  stored: StoredRecord
}

/** A field of the broken template. */
export interface OldField extends FieldInfo {
  field: Field
  settings: Pick<Template, 'locale' | 'timezone'>
  /** Names of the group's regex. */
  captures: string[]
  repeated: boolean
  /** The group now finds its records in another way, so it has none of its old columns or named groups. */
  isMoved?: boolean
}

export interface RepairedField extends Pick<FieldOutcome, 'outcome' | 'evidence'> {
  field: Field
}
