import type { Values } from '../../extract/types.ts'
import type { Writer } from '../../store/store.ts'
import type { Plan } from '../plan.ts'
import type { Reading } from '../visit/reading.ts'
import { loadStaged, type Sighting, unstage } from './sightings.ts'

export interface Completed {
  sighting: Sighting
  /** Its detail page could not be read, which says nothing about the template's health. */
  unread: boolean
}

/** Takes out of staging the records whose detail pages, among these, are settled, and completes them. */
export async function completeFromDetails(writer: Writer, plan: Plan, keys: string[]): Promise<Completed[]> {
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
    .execute()
  const details = new Map(
    pages.map(({ key, state, reading }) => {
      const read = state === 'fetched' || state === 'unchanged'
      const values: Values | undefined = read ? (JSON.parse(reading as string) as Reading).detail : undefined
      return [key, { values, unread: !read && state !== 'suspect' }]
    }),
  )
  const sightings = await loadStaged(writer, plan.id, 'waits_for', [...details.keys()])
  await unstage(writer, plan.id, sightings)
  return sightings.map(({ waitsFor, ...sighting }) => {
    const detail = details.get(waitsFor as string)
    return {
      sighting: { ...sighting, values: { ...sighting.values, ...detail?.values } },
      unread: detail?.unread ?? true,
    }
  })
}
