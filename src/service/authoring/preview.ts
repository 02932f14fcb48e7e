import { groupBy, mapValues } from 'es-toolkit'
import { countDroppedRows, describeDeadPager } from '../../extract/outcome.ts'
import type { Extraction, Problem } from '../../extract/types.ts'
import { listRules } from '../../template/fields.ts'
import type { Params } from '../../template/format/common.ts'
import type { Group } from '../../template/format/group.ts'
import type { Template } from '../../template/format/template.ts'
import { listGroups } from '../../template/groups.ts'
import type { Preview } from '../shapes.ts'

/**
 * A page read on its own may lack the parameters that a crawl would supply. Its records are still worth
 * seeing, so keys that need those are set aside, and a problem says so.
 */
export function withoutUnknownParams(
  original: Template,
  params: Params,
): { template: Template; problems: Problem[] } {
  const template = structuredClone(original)
  const problems: Problem[] = []
  for (const group of template.extract) {
    for (const [field, definition] of Object.entries(group.fields ?? {})) {
      const rules = listRules(definition)
      if (!rules.every(({ param }) => param !== undefined && !Object.hasOwn(params, param))) continue
      problems.push({
        collection: group.collection,
        field,
        message: `No value was given for the parameter "${rules[0]?.param}"`,
      })
      if (group.key?.includes(field)) group.key = undefined
      for (const rule of rules) rule.required = false
    }
  }
  return { template, problems }
}

/** A page's records as the API shows them. */
export function buildPreview(template: Template, extraction: Extraction): Preview {
  const extract = listGroups(template)
  const { records, next, deadPager, rejections, emptyGroups } = extraction
  const problems = deadPager
    ? [...extraction.problems, { message: describeDeadPager(deadPager) }]
    : extraction.problems
  const isFaulty = countDroppedRows(rejections) > 0 || deadPager?.mayBeLastPage === false
  const status = records.length + emptyGroups.length === 0 ? 'failed' : isFaulty ? 'partial' : 'done'
  const lists = new Map(extract.map(({ collection }) => [collection, [] as Record<string, unknown>[]]))
  for (const { group, id, parentId, values } of records) {
    const { collection, detail } = extract[group] as Group
    const record: Record<string, unknown> = { ...values }
    for (const name of Object.keys(detail?.fields ?? {}))
      if (!Object.hasOwn(values, name)) record[name] = null
    lists.get(collection)?.push({ ...record, _id: id, _parent: parentId ?? null })
  }
  const linked = records.filter(({ detailUrl }) => detailUrl !== undefined)
  const detailUrls = mapValues(
    groupBy(linked, ({ group }) => (extract[group] as Group).collection),
    (own) => own.map(({ detailUrl }) => detailUrl as string),
  )
  return {
    status,
    records: Object.fromEntries(lists),
    problems,
    ...(linked.length > 0 && { detailUrls }),
    next: next ?? null,
  }
}
