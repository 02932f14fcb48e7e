import { sortBy, sumBy } from 'es-toolkit'
import type { VNode } from 'preact'
import type { Crawl } from '../../crawl/shapes.ts'
import type { RepairProposal } from '../../induce/examples/shapes.ts'
import { api, path } from '../lib/api.ts'
import { fetchCollections, listChildren } from '../lib/collections.ts'
import { formatCount, valueAt } from '../lib/format.ts'
import { linkTo, navigate } from '../lib/router.ts'
import { useAction, useLoad } from '../lib/use-load.ts'
import { ConfirmButton } from '../ui/dialog.tsx'
import { Card, Table } from '../ui/page.tsx'
import { Await, Failure } from '../ui/states.tsx'
import { UrlLink, Value } from '../ui/value.tsx'
import { fetchCrawls } from './last-crawl.tsx'

const TONES = { kept: '', repaired: 'good', lost: 'bad' }
const EXAMPLES_SHOWN = 3

function Comparison({ proposal: { fields, preview } }: { proposal: RepairProposal }): VNode {
  return (
    <Table
      label="Before and after the repair"
      headings={['Field', 'Outcome', 'Stored', 'Before the repair', 'After the repair']}
    >
      {sortBy(fields, [({ outcome }) => Number(outcome === 'kept')]).map(
        ({ collection, field, outcome, evidence }) => {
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
        },
      )}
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

/** Those that it listed as kept or, where it was held before it counted them, those that it lacks. */
function countAtRisk({ status, kept, health }: Crawl): number {
  const listed = sumBy(kept, ({ count }) => count)
  if (status !== 'held') return listed
  return Math.max(
    listed,
    sumBy(health, ({ records, recordsBefore }) => Math.max(0, (recordsBefore ?? 0) - records)),
  )
}

/** Whether accepting would change anything. Of values that it kept, a crawl tells only in words. */
export function hasHeldBack(crawl: Crawl): boolean {
  return countAtRisk(crawl) > 0 || /accept the crawl/.test(crawl.stoppedBecause ?? '')
}

interface Props {
  crawl: Crawl
  onAccepted(): void
}

/** Enough to look past the crawls that wait in the queue. */
const RECENT_CRAWLS = 50

/** The crawl that has read the site since, after which the server applies nothing of this one. */
function useLaterCrawl({ id, template }: Crawl): Crawl | undefined {
  const { value = [] } = useLoad(() => fetchCrawls({ template, limit: RECENT_CRAWLS }), [id])
  return value.find((other) => other.startedAt && Number(other.id) > Number(id))
}

/** The records of a detail page go with their parent, and a crawl does not list them as kept. */
function useUncountedChildren({ status, kept }: Crawl): string[] {
  const { value = [] } = useLoad(fetchCollections, [])
  const listed = status === 'held' ? [] : kept.map(({ collection }) => collection)
  return value
    .filter(({ name }) => listed.includes(name))
    .flatMap((collection) => listChildren(collection, value))
    .flatMap(({ name }) => (listed.includes(name) ? [] : name))
}

export function AcceptButton({ crawl, onAccepted }: Props): VNode {
  const count = countAtRisk(crawl)
  const later = useLaterCrawl(crawl)
  const children = useUncountedChildren(crawl)
  const others = children.length > 0 ? ` with all their ${children.join(' and ')}` : ''
  if (later) return <a href={linkTo(['crawls', later.id])}>A later crawl has read the site since</a>
  return (
    <ConfirmButton
      label="The data is really gone…"
      title="Apply this crawl?"
      confirm="Apply this crawl"
      onConfirm={() => api(path`v1/crawls/${crawl.id}/accept`, { method: 'POST' }).then(onAccepted)}
    >
      <p>
        {count > 0 ? `This removes up to ${formatCount(count, 'record')}${others}, and` : 'This'} stores the
        values that were held back. Records whose pages could not be fetched stay. Do not apply a crawl that
        the site blocked.
      </p>
      <Collapses crawl={crawl} />
    </ConfirmButton>
  )
}

function Collapses({ crawl }: { crawl: Crawl }): VNode {
  return (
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
  )
}

/** The server gives the reason when it refuses the repair. */
function NoRepair({ crawl }: { crawl: Crawl }): VNode {
  const { error } = useLoad(() => api(path`v1/crawls/${crawl.id}/repair`), [crawl.id])
  return <p>{error?.message ?? 'No repair could be verified.'}</p>
}

export function Held({ crawl, onAccepted }: Props): VNode {
  return (
    <div class="notice warn stack tight">
      <h2>Something looks wrong, so the stored values were kept</h2>
      <Collapses crawl={crawl} />
      {crawl.repair === 'none' && <NoRepair crawl={crawl} />}
      {crawl.repair === 'applied' && <p>A repair has been applied, as a new version of the template.</p>}
      <div class="row">
        <a class="button" href={linkTo(['templates', crawl.template])}>
          Open the template
        </a>
        {crawl.repair !== 'applied' && <AcceptButton crawl={crawl} onAccepted={onAccepted} />}
      </div>
    </div>
  )
}
