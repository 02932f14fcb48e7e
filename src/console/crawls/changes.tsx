import type { VNode } from 'preact'
import { useState } from 'preact/hooks'
import type { Crawl } from '../../crawl/shapes.ts'
import type { ChangesAnswer } from '../../store/query/shapes.ts'
import { api } from '../lib/api.ts'
import { fetchCollections } from '../lib/collections.ts'
import { formatTitle } from '../lib/format.ts'
import { linkTo } from '../lib/router.ts'
import { useLoad } from '../lib/use-load.ts'
import { CHANGE_KINDS, ChangedValues } from '../ui/changed-values.tsx'
import { CursorPager } from '../ui/cursor-pager.tsx'
import { Card, Table } from '../ui/page.tsx'
import { Await } from '../ui/states.tsx'

const TITLE = 'What it changed'

export function Changes({ crawl }: { crawl: Crawl }): VNode {
  const [cursors, setCursors] = useState<string[]>([])
  const query = { crawl: crawl.id, limit: 20, cursor: cursors.at(-1) }
  const loaded = useLoad(
    () => Promise.all([api<ChangesAnswer>('v1/changes', { query }), fetchCollections()]),
    [query, crawl.endedAt],
  )
  return (
    <Card title={TITLE}>
      <Await loaded={loaded}>
        {([{ changes, next, more }, collections]) => (
          <>
            <Table label={TITLE} headings={['Record', 'Collection', 'Change']}>
              {changes.map(({ seq, collection, _id, kind, fields, previous }) => (
                <tr key={seq}>
                  <td>
                    <a href={linkTo(['search', collection, _id])}>
                      {formatTitle(
                        collections.find(({ name }) => name === collection) ?? { fields: [] },
                        fields,
                      )}
                    </a>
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
