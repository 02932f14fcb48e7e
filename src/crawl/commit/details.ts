import type { Writer } from '../../store/store.ts'
import type { Plan } from '../plan.ts'
import { isRead } from '../progress.ts'
import type { Reading } from '../visit/reading.ts'
import { loadStaged, type Sighting, unstage } from './sightings.ts'

/** Takes out of staging the records whose detail pages, among these, are settled, and completes them. */
export async function completeFromDetails(writer: Writer, plan: Plan, keys: string[]): Promise<Sighting[]> {
  if (keys.length === 0) return []
  const pages = await writer.db
    .selectFrom('frontier')
    .leftJoin('pages', (join) =>
      join.on('template', '=', plan.template.name).onRef('pages.key', '=', 'frontier.key'),
    )
    .select(['frontier.key', 'state', 'reading'])
    .where('crawl', '=', plan.id)
    .where(writer.isIn('frontier.key', keys))
    .where('state', '!=', 'waiting')
    .where('doubt', 'is distinct from', 'dubious')
    .execute()
  const details = new Map(pages.map(({ key, state, reading }) => [key, { state, reading }]))
  const sightings = await loadStaged(writer, plan.id, 'waits_for', [...details.keys()])
  await unstage(writer, plan.id, sightings)
  return sightings.map(({ waitsFor, ...sighting }): Sighting => {
    const { state, reading } = details.get(waitsFor as string) ?? {}
    // A page that failed says nothing about the template's health, but one that has lost its values does.
    if (!isRead(state)) return { ...sighting, isPartial: state !== 'suspect' }
    const { detail, answered = [], leftovers }: Reading = JSON.parse(reading as string)
    const lost = [...(sighting.leftovers ?? []), ...(leftovers?.[0]?.fields ?? [])]
    return {
      ...sighting,
      values: { ...sighting.values, ...detail },
      answered: [...(sighting.answered ?? []), ...answered],
      leftovers: lost.length > 0 ? lost : undefined,
    }
  })
}
