import type { Logger } from 'pino'
import { reportFailures } from '../../log.ts'
import { loadCollections } from '../../store/catalog.ts'
import { listCrawls } from '../../store/crawl/crawls.ts'
import { deletePairs } from '../../store/matching/pairs.ts'
import {
  computeMatchKey,
  countWrittenAfter,
  listMatchedCollections,
  loadMatchState,
  saveMatchState,
} from '../../store/matching/state.ts'
import type { Collection } from '../../store/shapes.ts'
import type { Store } from '../../store/store.ts'
import { watch } from '../../store/watch.ts'
import type { CollectionMatcher } from './round.ts'

export interface Matcher {
  /** Resolves when all that this template has written so far has been matched. */
  caughtUp(template: string): Promise<void>
  /** Resolves once it has been stopped, and no round is running. */
  stopped: Promise<void>
}

/** Keeps the entities of the collections with `match` current, until stopped. A store may have one at a time. */
export function startMatcher(store: Store, log: Logger, stop: AbortSignal): Matcher {
  const matchers = new Map<string, CollectionMatcher>()
  /** For each collection that is being matched, the end of its last round in line. */
  const queues = new Map<string, Promise<void>>()
  const failures = reportFailures(log, 'records cannot be matched')

  async function runRound(name: string): Promise<boolean> {
    stop.throwIfAborted()
    const collection = (await loadCollections(store)).find((each) => each.name === name)
    if (!collection?.match) {
      matchers.delete(name)
      await store.write(async (writer) => {
        await deletePairs(writer, name)
        await saveMatchState(writer, name, undefined)
      })
      return false
    }
    // Its tables of scripts are loaded only where they are used.
    const { CollectionMatcher } = await import('./round.ts')
    const matcher = matchers.get(name) ?? new CollectionMatcher(store, stop)
    matchers.set(name, matcher)
    return matcher.runRound(collection)
  }

  function enqueue(name: string): Promise<void> {
    const work = (queues.get(name) ?? Promise.resolve()).then(async () => {
      // The second round passes over the first one's own writes.
      if (await runRound(name)) await runRound(name)
    })
    const release = (): void => {
      if (queues.get(name) === end) queues.delete(name)
    }
    const end: Promise<void> = work.then(release, release)
    queues.set(name, end)
    return work
  }

  /** Half a site would give links that the other half undoes, so a running crawl is waited for, unless a person waits. */
  async function isDue(collection: Collection): Promise<boolean> {
    const state = await loadMatchState(store, collection.name)
    if (state?.key !== computeMatchKey(collection)) return true
    if ((await countWrittenAfter(store, 'match_decisions', collection.name, state.seq)) > 0) return true
    for (const template of collection.templates)
      if ((await listCrawls(store, { template, statuses: ['running'] }, 1)).length > 0) return false
    return (await countWrittenAfter(store, 'records', collection.name, state.seq)) > 0
  }

  function report(error: unknown): void {
    if (!stop.aborted) failures.report(error)
  }

  async function startDueRounds(): Promise<void> {
    const matched = (await loadCollections(store)).filter(({ match }) => match)
    const due = (await listMatchedCollections(store)).filter(
      (name) => !matched.some((each) => each.name === name),
    )
    for (const collection of matched)
      if (!queues.has(collection.name) && (await isDue(collection))) due.push(collection.name)
    for (const name of due) if (!queues.has(name)) enqueue(name).then(failures.clear, report)
  }

  async function run(): Promise<void> {
    for await (const _ of watch(store, ['catalog', 'crawls', 'matches'], stop))
      await startDueRounds().catch(report)
    await Promise.all(queues.values())
  }

  return {
    async caughtUp(template) {
      for (const { name, match, templates } of await loadCollections(store))
        if (match && templates.includes(template)) await enqueue(name)
    },
    stopped: run(),
  }
}
