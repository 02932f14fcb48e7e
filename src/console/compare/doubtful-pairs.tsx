import type { VNode } from 'preact'
import { useState } from 'preact/hooks'
import type { CountedCollection } from '../../service/shapes.ts'
import type { Match, MatchDecision, MatchesAnswer } from '../../store/query/shapes.ts'
import type { PublicRecord } from '../../store/shapes.ts'
import { api, path } from '../lib/api.ts'
import { fetchRecords } from '../lib/collections.ts'
import { linkToRecord } from '../lib/router.ts'
import { useAction, useLoad } from '../lib/use-load.ts'
import { Card, Table } from '../ui/page.tsx'
import { Await, Failure } from '../ui/states.tsx'
import { Value } from '../ui/value.tsx'
import { Decided, decideMatches } from './decide.tsx'

const PAIRS_SHOWN = 10
const DOUBTS = {
  weak: 'Too little agrees.',
  rival: 'Another record fits about as well.',
  conflict: 'The records that they are linked to do not fit each other.',
}

interface PairProps {
  collection: string
  match: Match
  /** Those of the pairs, for the names of their sites. */
  records: PublicRecord[]
  onDecided(decision: MatchDecision): void
}

function Pair({ collection, match: { a, b, doubt, reasons }, records, onDecided }: PairProps): VNode {
  const action = useAction()
  const decide = (same: boolean): void =>
    action.run(() => decideMatches(collection, [{ a, b, same }]).then(() => onDecided({ a, b, same })))
  const headings = [a, b].map((id, index) => (
    <th key={id}>
      <a href={linkToRecord(collection, id)}>
        {records.find(({ _id }) => _id === id)?._meta.template ?? `Record ${index + 1}`}
      </a>
    </th>
  ))
  return (
    <div class="stack tight">
      <Table label="A doubtful pair" headings={['Field', ...headings]}>
        {reasons.map((reason) => (
          <tr key={reason.field}>
            <td>
              {reason.field} {reason.weight < 0 && <span class="badge warn">differs</span>}
            </td>
            <td>
              <Value value={reason.a} />
            </td>
            <td>
              <Value value={reason.b} />
            </td>
          </tr>
        ))}
      </Table>
      <Failure error={action.error} />
      <div class="row">
        <button type="button" disabled={action.isBusy} onClick={() => decide(true)}>
          The same
        </button>
        <button type="button" disabled={action.isBusy} onClick={() => decide(false)}>
          Different
        </button>
        <small>{doubt && DOUBTS[doubt]}</small>
      </div>
    </div>
  )
}

async function fetchPairs(
  collection: string,
): Promise<{ matches: Match[]; records: PublicRecord[]; pending: number }> {
  // Asked first, so that matching cannot end unseen between the two requests.
  const { matching } = await api<CountedCollection>(path`v1/collections/${collection}`)
  const { matches } = await api<MatchesAnswer>(path`v1/collections/${collection}/matches`, {
    query: { limit: PAIRS_SHOWN },
  })
  const records = await fetchRecords(
    collection,
    matches.flatMap(({ a, b }) => [a, b]),
  )
  return { matches, records, pending: matching?.pending ?? 0 }
}

export function DoubtfulPairs({ collection }: { collection: string }): VNode {
  const loaded = useLoad(() => fetchPairs(collection), [collection], { refreshMs: 3000 })
  const [last, setLast] = useState<MatchDecision>()
  function show(decision?: MatchDecision): void {
    setLast(decision)
    loaded.reload()
  }
  return (
    <Card title="Doubtful pairs">
      {last && (
        <Decided collection={collection} decisions={[last]} onUndone={() => show()}>
          Marked as {last.same ? 'the same' : 'different'}. Matching learns from it, so similar pairs may be
          settled too.
        </Decided>
      )}
      <Await loaded={loaded}>
        {({ matches, records, pending }) =>
          matches.length === 0 ? (
            <p class="muted">
              {pending > 0 ? 'The records are being matched…' : 'No pair waits for a decision.'}
            </p>
          ) : (
            matches.map((match) => (
              <Pair
                key={match.a + match.b}
                collection={collection}
                match={match}
                records={records}
                onDecided={show}
              />
            ))
          )
        }
      </Await>
    </Card>
  )
}
