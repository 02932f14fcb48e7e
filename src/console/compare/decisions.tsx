import type { VNode } from 'preact'
import { useState } from 'preact/hooks'
import type { Match, MatchesAnswer } from '../../store/query/shapes.ts'
import type { Collection, PublicRecord } from '../../store/shapes.ts'
import { api, path } from '../lib/api.ts'
import { fetchRecords } from '../lib/collections.ts'
import { formatTitle } from '../lib/format.ts'
import { linkToRecord } from '../lib/router.ts'
import { useAction, useLoad } from '../lib/use-load.ts'
import { CursorPager } from '../ui/cursor-pager.tsx'
import { Card, Table, VisuallyHiddenHeading } from '../ui/page.tsx'
import { Await, Failure } from '../ui/states.tsx'
import { decideMatches } from './decide.tsx'

const TITLE = 'Your decisions'
const HEADINGS = ['One record', 'The other', 'Decision', <VisuallyHiddenHeading key="" label="Withdraw" />]

async function fetchDecided(
  collection: string,
  cursor: string | undefined,
): Promise<MatchesAnswer & { records: PublicRecord[] }> {
  const answer = await api<MatchesAnswer>(path`v1/collections/${collection}/matches`, {
    query: { decided: true, limit: 10, cursor },
  })
  return {
    ...answer,
    records: await fetchRecords(
      collection,
      answer.matches.flatMap(({ a, b }) => [a, b]),
    ),
  }
}

export function Decisions({ collection }: { collection: Collection }): VNode {
  const { name } = collection
  const [cursors, setCursors] = useState<string[]>([])
  const loaded = useLoad(() => fetchDecided(name, cursors.at(-1)), [name, cursors], { refreshMs: 3000 })
  const action = useAction()
  const withdraw = ({ a, b }: Match): void =>
    action.run(() => decideMatches(name, [{ a, b, same: null }]).then(loaded.reload))
  return (
    <Card title={TITLE}>
      <Await loaded={loaded}>
        {({ matches, records, next }) => (
          <>
            {matches.length === 0 ? (
              <p class="muted">Pairs that you mark as the same or different are listed here.</p>
            ) : (
              <Table label={TITLE} headings={HEADINGS}>
                {matches.map((match) => (
                  <tr key={match.a + match.b} class="middle">
                    {[match.a, match.b].map((id) => {
                      const record = records.find(({ _id }) => _id === id)
                      return (
                        <td key={id}>
                          <a href={linkToRecord(name, id)}>{formatTitle(collection, record)}</a>{' '}
                          <small>{record?._meta.template}</small>
                        </td>
                      )
                    })}
                    <td>{match.same ? 'Linked' : 'Parted'}</td>
                    <td>
                      <button type="button" disabled={action.isBusy} onClick={() => withdraw(match)}>
                        Withdraw
                      </button>
                    </td>
                  </tr>
                ))}
              </Table>
            )}
            <CursorPager cursors={cursors} next={next} onChange={setCursors} />
          </>
        )}
      </Await>
      <Failure error={action.error} />
    </Card>
  )
}
