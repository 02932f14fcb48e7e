import type { Fields } from '../template/format/field.ts'
import type { Template } from '../template/format/template.ts'
import { compileRecordReader } from './fields/record.ts'
import type { IssueCollector } from './issue-collector.ts'
import type { OpenPage } from './open-page.ts'
import type { Values } from './types.ts'

/** Reads fields from a whole page for the crawler's own use, such as a token or a cursor. */
export function compilePageValues(
  fields: Fields,
  template: Pick<Template, 'locale' | 'timezone'>,
  issues: IssueCollector,
): (open: OpenPage) => Values {
  const reader = compileRecordReader(
    fields,
    { collection: '', template, captures: [], repeated: false },
    issues,
  )
  return (open) => reader.read({ open }).values
}
