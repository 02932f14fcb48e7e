import type { VNode } from 'preact'
import type { Crawl } from '../../crawl/shapes.ts'
import type { RepairProposal } from '../../induce/examples/shapes.ts'
import { api, path } from '../lib/api.ts'
import { valueAt } from '../lib/format.ts'
import { linkTo, navigate } from '../lib/router.ts'
import { useAction, useLoad } from '../lib/use-load.ts'
import { Card, Table } from '../ui/page.tsx'
import { Await, Failure } from '../ui/states.tsx'
import { UrlLink, Value } from '../ui/value.tsx'

const TONES = { kept: '', repaired: 'good', lost: 'bad' }
const EXAMPLES_SHOWN = 3

function Comparison({ proposal: { fields, preview } }: { proposal: RepairProposal }): VNode {
  return (
    <Table
      label="Before and after the repair"
      headings={['Field', 'Outcome', 'Stored', 'Before the repair', 'After the repair']}
    >
      {fields.map(({ collection, field, outcome, evidence }) => {
        const examples = preview.filter((row) => row.collection === collection).slice(0, EXAMPLES_SHOWN)
        return (
          <tr key={`${collection}.${field}`}>
            <td>
              {collection}.{field}
            </td>
            <td>
              <span class={`badge ${TONES[outcome]}`}>{outcome}</span>
              <p>
                <small>{evidence}</small>
              </p>
            </td>
            {(['stored', 'before', 'after'] as const).map((state) => (
              <td key={state}>
                {examples.map((row, index) => (
                  <div key={index} class="clamp">
                    <Value value={valueAt(row[state], field)} />
                  </div>
                ))}
              </td>
            ))}
          </tr>
        )
      })}
    </Table>
  )
}

export function Repair({ crawl }: { crawl: Crawl }): VNode {
  const route = path`v1/crawls/${crawl.id}/repair`
  const loaded = useLoad(() => api<RepairProposal>(route), [route])
  const action = useAction()
  async function accept(): Promise<void> {
    const accepted = await api<{ crawl: Crawl }>(route, { method: 'POST' })
    navigate(linkTo(['crawls', accepted.crawl.id]))
  }
  const button = (
    <button type="button" class="primary" disabled={action.isBusy} onClick={() => action.run(accept)}>
      Accept the repair and crawl
    </button>
  )
  return (
    <Card title="Proposed repair" actions={button}>
      <p class="muted">It becomes a new version of the template, which you can roll back.</p>
      <Failure error={action.error} />
      <Await loaded={loaded}>{(proposal) => <Comparison proposal={proposal} />}</Await>
    </Card>
  )
}

export function Held({ crawl, onAccepted }: { crawl: Crawl; onAccepted(): void }): VNode {
  const action = useAction()
  const accept = (): Promise<void> =>
    api(path`v1/crawls/${crawl.id}/accept`, { method: 'POST' }).then(onAccepted)
  return (
    <div class="notice warn stack tight">
      <h2>The template looks broken, so the stored values were kept</h2>
      <ul>
        {crawl.collapses.map(({ message, samplePages: [sample] }) => (
          <li key={message}>
            {message}
            {sample && (
              <>
                , as on <UrlLink url={sample} />
              </>
            )}
          </li>
        ))}
      </ul>
      {crawl.repair === 'none' && <p>No repair could be verified.</p>}
      {crawl.repair === 'applied' && <p>A repair has been applied, as a new version of the template.</p>}
      <Failure error={action.error} />
      <div class="row">
        <a class="button" href={linkTo(['templates', crawl.template])}>
          Open the template
        </a>
        {crawl.repair !== 'applied' && (
          <button type="button" disabled={action.isBusy} onClick={() => action.run(accept)}>
            The data is really gone: apply this crawl
          </button>
        )}
      </div>
    </div>
  )
}
