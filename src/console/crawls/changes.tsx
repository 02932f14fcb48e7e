import { uniq } from 'es-toolkit'
import type { VNode } from 'preact'
import { useState } from 'preact/hooks'
import type { Crawl } from '../../crawl/shapes.ts'
import type { ChangesAnswer } from '../../store/query/shapes.ts'
import type { Collection } from '../../store/shapes.ts'
import { api } from '../lib/api.ts'
import { fetchCollections, fetchRecords, findParent } from '../lib/collections.ts'
import { formatTitle } from '../lib/format.ts'
import { linkToRecord } from '../lib/router.ts'
import { useLoad } from '../lib/use-load.ts'
import { CHANGE_KINDS, ChangedValues } from '../ui/changed-values.tsx'
import { CursorPager } from '../ui/cursor-pager.tsx'
import { Card, Table } from '../ui/page.tsx'
import { Await } from '../ui/states.tsx'

const TITLE = 'What it changed'

interface NamedChanges extends ChangesAnswer {
  /** By `_id`, of the changed records and their parents. */
  titles: Map<string | null, string>
}

async function fetchChanges(query: { crawl: string }): Promise<NamedChanges> {
  const [answer, collections] = await Promise.all([
    api<ChangesAnswer>('v1/changes', { query }),
    fetchCollections(),
  ])
  const titles: NamedChanges['titles'] = new Map()
  const nameRecords = async (collection: Collection): Promise<void> => {
    const own = answer.changes.filter((change) => change.collection === collection.name)
    for (const { _id, fields } of own) titles.set(_id, formatTitle(collection, fields))
    const parent = findParent(collection, collections)
    if (!parent) return
    const parents = await fetchRecords(parent.name, uniq(own.flatMap(({ _parent }) => _parent ?? [])))
    for (const record of parents) titles.set(record._id, formatTitle(parent, record))
  }
  await Promise.all(collections.map(nameRecords))
  return { ...answer, titles }
}

export function Changes({ crawl }: { crawl: Crawl }): VNode {
  const [cursors, setCursors] = useState<string[]>([])
  const query = { crawl: crawl.id, limit: 20, cursor: cursors.at(-1) }
  const loaded = useLoad(() => fetchChanges(query), [query, crawl.endedAt])
  return (
    <Card title={TITLE}>
      <Await loaded={loaded}>
        {({ changes, next, more, titles }) => (
          <>
            <Table label={TITLE} headings={['Record', 'Collection', 'Change']}>
              {changes.map(({ seq, collection, _id, _parent, kind, fields, previous }) => (
                <tr key={seq}>
                  <td>
                    <a href={linkToRecord(collection, _id)}>{titles.get(_id) ?? 'Record'}</a>{' '}
                    {titles.has(_parent) && <small>of {titles.get(_parent)}</small>}
                  </td>
                  <td>{collection}</td>
                  <td>
                    {kind === 'changed' ? (
                      <ChangedValues fields={fields} previous={previous} />
                    ) : (
                      CHANGE_KINDS[kind]
                    )}
                  </td>
                </tr>
              ))}
            </Table>
            <CursorPager cursors={cursors} next={more ? next : null} onChange={setCursors} />
          </>
        )}
      </Await>
    </Card>
  )
}
