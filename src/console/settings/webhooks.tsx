import { isEqual } from 'es-toolkit'
import type { VNode } from 'preact'
import { useState } from 'preact/hooks'
import type { Webhook, WebhookEvent } from '../../crawl/webhooks/shapes.ts'
import type { Collection } from '../../store/shapes.ts'
import { api, path, request } from '../lib/api.ts'
import { withScheme } from '../lib/crawling.ts'
import { formatLabel, isNumeric } from '../lib/format.ts'
import { useLoad } from '../lib/use-load.ts'
import { CurrencySelect } from '../search/currency-select.tsx'
import { CheckList, type Choice, Select, TextInput } from '../ui/controls.tsx'
import { ConfirmButton } from '../ui/dialog.tsx'
import { Card, Table, VisuallyHiddenHeading } from '../ui/page.tsx'
import { Await } from '../ui/states.tsx'
import { type Condition, Conditions, describeWhere, toWhere } from './conditions.tsx'
import { CreateButton } from './create-button.tsx'

const EVENTS: Record<WebhookEvent, string> = {
  'crawl.ended': 'A crawl ends',
  'template.broken': 'A template looks broken',
  'records.changed': 'Records change',
}
const HEADINGS = [
  'URL',
  'Told when',
  'Waiting',
  'Last error',
  <VisuallyHiddenHeading key="" label="Delete" />,
]

const KINDS: Choice[] = [
  ['added', 'Added'],
  ['changed', 'Changed'],
  ['removed', 'Removed'],
]

function NewWebhook({ collections, onCreated }: { collections: Collection[]; onCreated(): void }): VNode {
  const [url, setUrl] = useState('')
  const [events, setEvents] = useState(['template.broken'])
  const [name, setName] = useState('')
  const [kinds, setKinds] = useState(KINDS.map(([kind]) => kind))
  const [conditions, setConditions] = useState<Condition[]>([])
  const [falling, setFalling] = useState('')
  const [percent, setPercent] = useState('10')
  const [currency, setCurrency] = useState('')
  const followsRecords = events.includes('records.changed')
  const collection = followsRecords ? collections.find((each) => each.name === name) : undefined
  const numbers = collection?.fields.filter((field) => isNumeric(field) && !field.list) ?? []
  const isAlert = collection !== undefined && falling !== ''
  const boundsMoney = collection?.fields.some(
    (field) => field.currencies && conditions.some((each) => each.field === field.name),
  )

  function choose(chosen: string): void {
    setName(chosen)
    setConditions([])
    setFalling('')
  }
  async function create(): Promise<string> {
    if (events.length === 0 || kinds.length === 0) throw new Error('Tick at least one box of each list.')
    const body = {
      url: withScheme(url.trim()),
      events,
      collection: collection?.name,
      where: collection && toWhere(conditions, collection),
      currency: (boundsMoney && currency) || undefined,
      kinds: followsRecords && !isAlert && kinds.length < KINDS.length ? kinds : undefined,
      change: isAlert ? { [falling]: { percent: { lte: -Math.abs(Number(percent)) } } } : undefined,
    }
    const { secret } = await api<Required<Webhook>>('v1/webhooks', { body })
    onCreated()
    return secret
  }
  return (
    <CreateButton label="New webhook" create={create}>
      <TextInput label="URL to call" required value={url} onChange={setUrl} />
      <CheckList label="Call it when" choices={Object.entries(EVENTS)} values={events} onChange={setEvents} />
      {followsRecords && (
        <Select
          label="Records of"
          value={name}
          choices={[['', 'All collections'], ...collections.map((each): Choice => [each.name, each.name])]}
          onChange={choose}
        />
      )}
      {collection && <Conditions collection={collection} conditions={conditions} onChange={setConditions} />}
      {collection && boundsMoney && (
        <CurrencySelect
          label="Amounts are in"
          collection={collection}
          collections={collections}
          currency={currency}
          onChange={setCurrency}
        />
      )}
      {numbers.length > 0 && (
        <div class="fields">
          <Select
            label="Only when this falls"
            value={falling}
            choices={[
              ['', 'On any change'],
              ...numbers.map((field): Choice => [field.name, formatLabel(field)]),
            ]}
            onChange={setFalling}
          />
          {isAlert && (
            <TextInput
              label="By at least, in percent"
              type="number"
              required
              value={percent}
              onChange={setPercent}
            />
          )}
        </div>
      )}
      {followsRecords && !isAlert && (
        <CheckList label="Records that are" choices={KINDS} values={kinds} onChange={setKinds} />
      )}
    </CreateButton>
  )
}

function describeChange(change: NonNullable<Webhook['change']>): string {
  const moves = Object.entries(change).map(([field, move]) => {
    const fall = move.percent?.lte ?? 0
    return fall < 0 && isEqual(move, { percent: { lte: fall } })
      ? `${field} falls by at least ${-fall}%`
      : `${field} moves by ${JSON.stringify(move)}`
  })
  return moves.join(' and ')
}

function describeRecords({ collection, kinds, where, change, currency }: Webhook): string {
  const tests = [where && describeWhere(where), change && describeChange(change)].filter(Boolean)
  const records = [collection, tests.length > 0 && `whose ${tests.join(' and ')}`].filter(Boolean).join(' ')
  return [records, currency && `in ${currency}`, ...(kinds ?? [])].filter(Boolean).join(', ')
}

export function Webhooks({ collections }: { collections: Collection[] }): VNode {
  const loaded = useLoad(() => api<{ webhooks: Webhook[] }>('v1/webhooks'), [])
  const remove = (id: string): Promise<void> =>
    request(path`v1/webhooks/${id}`, { method: 'DELETE' }).then(loaded.reload)
  return (
    <Card title="Webhooks" actions={<NewWebhook collections={collections} onCreated={loaded.reload} />}>
      <p class="muted">Each tells another program when something happens.</p>
      <Await loaded={loaded}>
        {({ webhooks }) =>
          webhooks.length > 0 && (
            <Table label="Webhooks" headings={HEADINGS}>
              {webhooks.map((webhook) => (
                <tr key={webhook.id} class="middle">
                  <td>
                    <span class="url">{webhook.url}</span>
                  </td>
                  <td>
                    {webhook.events.map((event) => EVENTS[event]).join(', ')}{' '}
                    <small>{describeRecords(webhook)}</small>
                  </td>
                  <td>{webhook.deliveries.waiting.toLocaleString()}</td>
                  <td>{webhook.deliveries.lastError}</td>
                  <td>
                    <ConfirmButton
                      label="Delete"
                      title="Delete this webhook?"
                      confirm="Delete the webhook"
                      onConfirm={() => remove(webhook.id)}
                    >
                      <p>Its waiting messages are not sent.</p>
                    </ConfirmButton>
                  </td>
                </tr>
              ))}
            </Table>
          )
        }
      </Await>
    </Card>
  )
}
