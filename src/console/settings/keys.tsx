import type { VNode } from 'preact'
import { useState } from 'preact/hooks'
import type { KeyAction, ScopedKey } from '../../service/access/shapes.ts'
import type { Collection } from '../../store/shapes.ts'
import { api, path, request } from '../lib/api.ts'
import { formatInstant, valueAt } from '../lib/format.ts'
import { useLoad } from '../lib/use-load.ts'
import { CheckList, type Choice, TextInput } from '../ui/controls.tsx'
import { ConfirmButton } from '../ui/dialog.tsx'
import { Card, Table, VisuallyHiddenHeading } from '../ui/page.tsx'
import { Await } from '../ui/states.tsx'
import { type Condition, Conditions, describeWhere, toWhere } from './conditions.tsx'
import { CreateButton } from './create-button.tsx'

const ACTIONS: Record<KeyAction, string> = {
  search: 'Search',
  records: 'List records and their history',
  changes: 'Follow changes',
  export: 'Export',
  crawl: 'Start crawls',
}
const HEADINGS = ['Name', 'Collections', 'Allows', 'Expires', <VisuallyHiddenHeading key="" label="Revoke" />]

function NewKey({ all, onCreated }: { all: Collection[]; onCreated(): void }): VNode {
  const [name, setName] = useState('')
  const [collections, setCollections] = useState<string[]>([])
  const [actions, setActions] = useState(['search'])
  const [expiry, setExpiry] = useState('')
  const [conditions, setConditions] = useState<Record<string, Condition[]>>({})
  const seen = all.filter((each) => collections.includes(each.name))
  async function create(): Promise<string> {
    if (collections.length === 0 || actions.length === 0)
      throw new Error('Tick at least one collection and one action.')
    const filters = seen.flatMap((each) => {
      const where = toWhere(valueAt(conditions, each.name) ?? [], each)
      return where ? [[each.name, where]] : []
    })
    const body = {
      name,
      collections,
      actions,
      where: filters.length > 0 ? Object.fromEntries(filters) : undefined,
      expiresAt: expiry ? new Date(expiry).toISOString() : undefined,
    }
    const { key } = await api<{ key: string }>('v1/keys', { body })
    onCreated()
    return key
  }
  return (
    <CreateButton label="New key" create={create}>
      <TextInput label="What it is for" required value={name} onChange={setName} />
      <CheckList
        label="It sees"
        choices={all.map((each): Choice => [each.name, each.name])}
        values={collections}
        onChange={setCollections}
      />
      {seen.map((each) => (
        <Conditions
          key={each.name}
          collection={each}
          conditions={valueAt(conditions, each.name) ?? []}
          onChange={(own) => setConditions({ ...conditions, [each.name]: own })}
        />
      ))}
      <CheckList label="It may" choices={Object.entries(ACTIONS)} values={actions} onChange={setActions} />
      <TextInput label="Expires (optional)" type="datetime-local" value={expiry} onChange={setExpiry} />
    </CreateButton>
  )
}

export function Keys({ collections: all }: { collections: Collection[] }): VNode {
  const loaded = useLoad(() => api<{ keys: ScopedKey[] }>('v1/keys'), [])
  const revoke = (id: string): Promise<void> =>
    request(path`v1/keys/${id}`, { method: 'DELETE' }).then(loaded.reload)
  return (
    <Card title="Keys" actions={<NewKey all={all} onCreated={loaded.reload} />}>
      <p class="muted">Each sees only some collections, so it is safe in a web page.</p>
      <Await loaded={loaded}>
        {({ keys }) =>
          keys.length > 0 && (
            <Table label="Keys" headings={HEADINGS}>
              {keys.map(({ id, name, collections, actions, where, expiresAt }) => (
                <tr key={id} class="middle">
                  <td>{name}</td>
                  <td>
                    {collections.map((each) => {
                      const filter = valueAt(where, each)
                      return (
                        <p key={each}>
                          {each} {filter && <small>whose {describeWhere(filter)}</small>}
                        </p>
                      )
                    })}
                  </td>
                  <td>{actions.map((action) => ACTIONS[action]).join(', ')}</td>
                  <td class="date">{expiresAt ? formatInstant(expiresAt) : 'Never'}</td>
                  <td>
                    <ConfirmButton
                      label="Revoke"
                      title={`Revoke “${name}”?`}
                      confirm="Revoke the key"
                      onConfirm={() => revoke(id)}
                    >
                      <p>Whatever uses it stops working at once.</p>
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
