import { listRules } from './fields.ts'
import type { Group } from './format/group.ts'

const NAMES_TABLE_PART = /(?:^|[\s>+~,(])(?:table|thead|tbody|tr|th|td)(?![\w-])/i

/**
 * Whether some groups ask for a table. Only then is a text response read as CSV: for other templates it stays
 * plain text, with a block for each line.
 */
export function readsTables(groups: Pick<Group, 'table' | 'each' | 'fields' | 'detail'>[]): boolean {
  return groups.some(({ table, each, fields = {}, detail }) => {
    const rules = Object.values(fields).flatMap(listRules)
    const selectors = [each, ...rules.map(({ css }) => css)]
    return (
      table ||
      selectors.some((css) => NAMES_TABLE_PART.test(css ?? '')) ||
      (detail && readsTables([detail, ...(detail.extract ?? [])]))
    )
  })
}
