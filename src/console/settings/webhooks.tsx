import type { VNode } from 'preact'
import { useState } from 'preact/hooks'
import type { Webhook, WebhookEvent } from '../../crawl/webhooks/shapes.ts'
import { api, path, request } from '../lib/api.ts'
import { useLoad } from '../lib/use-load.ts'
import { CheckList, type Choice, Select, TextInput } from '../ui/controls.tsx'
import { ConfirmButton } from '../ui/dialog.tsx'
import { Card, Table, VisuallyHiddenHeading } from '../ui/page.tsx'
import { Await } from '../ui/states.tsx'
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

function NewWebhook({ names, onCreated }: { names: string[]; onCreated(): void }): VNode {
  const [url, setUrl] = useState('')
  const [events, setEvents] = useState(['template.broken'])
  const [collection, setCollection] = useState('')
  const followsRecords = events.includes('records.changed')
  async function create(): Promise<string> {
    if (events.length === 0) throw new Error('Tick at least one event.')
    const body = { url, events, collection: (followsRecords && collection) || undefined }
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
          value={collection}
          choices={[['', 'All collections'], ...names.map((name): Choice => [name, name])]}
          onChange={setCollection}
        />
      )}
    </CreateButton>
  )
}

export function Webhooks({ collections }: { collections: string[] }): VNode {
  const loaded = useLoad(() => api<{ webhooks: Webhook[] }>('v1/webhooks'), [])
  const remove = (id: string): Promise<void> =>
    request(path`v1/webhooks/${id}`, { method: 'DELETE' }).then(loaded.reload)
  return (
    <Card title="Webhooks" actions={<NewWebhook names={collections} onCreated={loaded.reload} />}>
      <p class="muted">Each tells another program when something happens.</p>
      <Await loaded={loaded}>
        {({ webhooks }) =>
          webhooks.length > 0 && (
            <Table label="Webhooks" headings={HEADINGS}>
              {webhooks.map(({ id, url, events, collection, deliveries }) => (
                <tr key={id} class="middle">
                  <td>
                    <span class="url">{url}</span>
                  </td>
                  <td>
                    {events.map((event) => EVENTS[event]).join(', ')} <small>{collection}</small>
                  </td>
                  <td>{deliveries.waiting.toLocaleString()}</td>
                  <td>{deliveries.lastError}</td>
                  <td>
                    <ConfirmButton
                      label="Delete"
                      title="Delete this webhook?"
                      confirm="Delete the webhook"
                      onConfirm={() => remove(id)}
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
