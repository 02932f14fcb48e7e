import type { VNode } from 'preact'
import { MAX_PAGE_SIZE } from '../../query/limits.ts'
import type { HistoryAnswer, Version } from '../../store/query/shapes.ts'
import { api, path } from '../lib/api.ts'
import { formatInstant } from '../lib/format.ts'
import type { Loaded } from '../lib/use-load.ts'
import { CHANGE_KINDS, ChangedValues } from '../ui/changed-values.tsx'
import { Card } from '../ui/page.tsx'
import { Await } from '../ui/states.tsx'

/** Newest first. */
export async function fetchHistory(collection: string, id: string): Promise<Version[]> {
  const versions: Version[] = []
  let cursor: string | undefined
  do {
    const route = path`v1/collections/${collection}/records/${id}/history`
    const page = await api<HistoryAnswer>(route, { query: { limit: MAX_PAGE_SIZE, cursor } })
    versions.push(...page.versions)
    cursor = page.next ?? undefined
  } while (cursor)
  return versions.reverse()
}

export function History({ loaded }: { loaded: Loaded<Version[]> }): VNode {
  return (
    <Card title="History">
      <Await loaded={loaded}>
        {(versions) => (
          <ol class="timeline">
            {versions.map(({ kind, at, fields, previous }, index) => (
              <li key={index}>
                <strong>{CHANGE_KINDS[kind]}</strong> <span class="muted">{formatInstant(at)}</span>
                <ChangedValues fields={fields} previous={previous} />
              </li>
            ))}
          </ol>
        )}
      </Await>
    </Card>
  )
}
