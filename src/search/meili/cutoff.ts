import type { Meilisearch, Settings } from 'meilisearch'

// From version 1.8 on, Meilisearch stops sorting after `searchCutoffMs`, and gives the rest of the hits in no order.
// The only sign of this in its response is the processing time.

const DEFAULT_CUTOFF_MS = 1500
/** Beyond the time for which any search is waited for. */
const RAISED_CUTOFF_MS = 600_000
/** Its two clocks do not start at quite the same moment. */
const MARGIN_MS = 100

async function hasCutoff(client: Meilisearch): Promise<boolean> {
  const [major = 0, minor = 0] = (await client.getVersion()).pkgVersion.split('.').map(Number)
  return major > 1 || minor >= 8
}

/** Earlier versions refuse the setting. */
export async function liftCutoff(client: Meilisearch): Promise<Settings> {
  return (await hasCutoff(client)) ? { searchCutoffMs: RAISED_CUTOFF_MS } : {}
}

/** An index that was made before Meilisearch was upgraded still has the default. */
export async function mayBeCutOff(
  client: Meilisearch,
  uid: string,
  processingTimeMs: number,
): Promise<boolean> {
  if (processingTimeMs < DEFAULT_CUTOFF_MS - MARGIN_MS || !(await hasCutoff(client))) return false
  const { searchCutoffMs } = await client.index(uid).getSettings()
  return processingTimeMs >= (searchCutoffMs ?? DEFAULT_CUTOFF_MS) - MARGIN_MS
}
