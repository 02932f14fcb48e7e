import type { VNode } from 'preact'
import type { Match, MatchesAnswer } from '../../store/query/shapes.ts'
import { api, path } from '../lib/api.ts'
import { linkTo } from '../lib/router.ts'
import { useAction, useLoad } from '../lib/use-load.ts'
import { Card, Table } from '../ui/page.tsx'
import { Await, Failure } from '../ui/states.tsx'
import { Value } from '../ui/value.tsx'

const PAIRS_SHOWN = 10
const DOUBTS = {
  weak: 'Too little agrees.',
  rival: 'Another record fits about as well.',
  conflict: 'The records that they are linked to do not fit each other.',
}

interface PairProps {
  collection: string
  match: Match
  onDecided(): void
}

function Pair({ collection, match: { a, b, doubt, reasons }, onDecided }: PairProps): VNode {
  const action = useAction()
  const decide = (same: boolean): void =>
    action.run(() =>
      api(path`v1/collections/${collection}/matches`, { body: { a, b, same } }).then(onDecided),
    )
  const headings = [a, b].map((id, index) => (
    <th key={id}>
      <a href={linkTo(['search', collection, id])}>Record {index + 1}</a>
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

export function DoubtfulPairs({ collection }: { collection: string }): VNode {
  const loaded = useLoad(
    () => api<MatchesAnswer>(path`v1/collections/${collection}/matches`, { query: { limit: PAIRS_SHOWN } }),
    [collection],
    { refreshMs: 3000 },
  )
  return (
    <Card title="Doubtful pairs">
      <Await loaded={loaded}>
        {({ matches }) =>
          matches.length === 0 ? (
            <p class="muted">No pair waits for a decision.</p>
          ) : (
            matches.map((match) => (
              <Pair key={match.a + match.b} collection={collection} match={match} onDecided={loaded.reload} />
            ))
          )
        }
      </Await>
    </Card>
  )
}
