// A page's own record may be stored under an id that was computed with the token in the link to it. It keeps that id.
import { RedactedIds } from '../../extract/redacted-ids.ts'
import { toRecordKey } from '../../fetch/request-key.ts'
import { loadAliases, saveAliases } from '../../store/aliases.ts'
import { findKnownIds } from '../../store/crawl/predecessors.ts'
import type { WriteContext } from '../../store/store.ts'
import type { CrawlPlan } from '../plan.ts'
import type { Visit } from '../visit/visit.ts'

const AS_THEY_ARE = { redact: (text: string) => text, redactValues: <Values>(values: Values) => values }

export async function aliasFormerIds(
  writer: WriteContext,
  { id, template }: CrawlPlan,
  visits: Visit[],
): Promise<void> {
  const formerIds = new Map<string, string>()
  let ids: RedactedIds | undefined
  for (const { entry, result } of visits) {
    const { request, via } = entry.task
    const source = { requestKey: toRecordKey(entry.key, request), params: request.params }
    if (!result || via === 'detail' || source.requestKey === entry.key) continue
    ids ??= new RedactedIds(template)
    if (ids.matchesIds(result.records, source))
      ids.reassignIds(result.records, { ...source, requestKey: entry.key }, AS_THEY_ARE, formerIds)
  }
  if (formerIds.size === 0) return
  const known = await findKnownIds(writer, id, [...formerIds].flat())
  const aliased = await loadAliases(writer, template.name, 'computed_id', [...formerIds.keys()])
  for (const { computed_id } of aliased) formerIds.delete(computed_id)
  await saveAliases(
    writer,
    template.name,
    [...formerIds].flatMap(([computed_id, former]) =>
      known.has(former) && !known.has(computed_id) ? { id: former, computed_id } : [],
    ),
  )
}
