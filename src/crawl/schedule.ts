import type { Store } from '../store/store.ts'
import { advanceSchedule, listDueTemplates, loadCurrentTemplates } from '../store/templates.ts'
import { loadActiveCrawls, queueCrawl } from './state.ts'

/**
 * Queues a crawl for each template that is due. One that is being crawled stays due, so however many runs
 * are missed, by that or while the server is down, one is made up for.
 */
export async function queueDueCrawls(store: Store): Promise<void> {
  for (const name of await listDueTemplates(store)) {
    if ((await loadActiveCrawls(store, name)).length > 0) continue
    await store.write(async (writer) => {
      const [current] = await loadCurrentTemplates(writer, name)
      if (!current?.dueAt || current.dueAt > Date.now()) return
      await queueCrawl(writer, name, current.version)
      await advanceSchedule(writer, current.template)
    })
  }
}
