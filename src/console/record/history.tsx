import type { VNode } from 'preact'
import { MAX_PAGE_SIZE } from '../../query/limits.ts'
import type { HistoryAnswer, Version } from '../../store/query/shapes.ts'
import { api, path } from '../lib/api.ts'
import { formatInstant, valueAt } from '../lib/format.ts'
import { useLoad } from '../lib/use-load.ts'
import { Card } from '../ui/page.tsx'
import { Await } from '../ui/states.tsx'
import { Value } from '../ui/value.tsx'

const EVENTS = { added: 'Added', changed: 'Changed', removed: 'Removed' }

async function newestFirst(collection: string, id: string): Promise<Version[]> {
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

export function History({ collection, id }: { collection: string; id: string }): VNode {
  const loaded = useLoad(() => newestFirst(collection, id), [collection, id])
  return (
    <Card title="History">
      <Await loaded={loaded}>
        {(versions) => (
          <ol class="timeline">
            {versions.map(({ kind, at, fields, previous }, index) => (
              <li key={index}>
                <strong>{EVENTS[kind]}</strong> <span class="muted">{formatInstant(at)}</span>
                {Object.entries(previous ?? {}).map(([name, before]) => (
                  <p key={name}>
                    {name}:{' '}
                    <del>
                      <Value value={before} />
                    </del>{' '}
                    →{' '}
                    <ins>
                      <Value value={valueAt(fields, name)} />
                    </ins>
                  </p>
                ))}
              </li>
            ))}
          </ol>
        )}
      </Await>
    </Card>
  )
}
