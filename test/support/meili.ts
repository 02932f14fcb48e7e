import pino from 'pino'
import { findMeili } from '../../src/search/meili/binary.ts'
import { startMeili } from '../../src/search/meili/start.ts'
import { needs } from './corpus.ts'
import { scratchFolder } from './store.ts'

export function needsMeili() {
  return needs(findMeili() !== undefined, 'Meilisearch')
}

/** A logger that keeps its entries in `entries`. */
export function recordingLog() {
  const entries = []
  return Object.assign(pino({}, { write: (line) => void entries.push(JSON.parse(line)) }), { entries })
}

/** A Meilisearch of its own until the test ends. `pid()` is that of its latest run. */
export async function runMeili(t, dataFolder = scratchFolder()) {
  const log = recordingLog()
  const { endpoint, stop } = await startMeili({ settings: { dataFolder }, log })
  t.teardown(stop)
  const pid = () => log.entries.findLast((entry) => entry.meilisearchPid).meilisearchPid
  return { endpoint, stop, pid, log, dataFolder }
}
