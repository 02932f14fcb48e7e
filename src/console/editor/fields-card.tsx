import { difference } from 'es-toolkit'
import type { ComponentChildren, VNode } from 'preact'
import { useState } from 'preact/hooks'
import type { Issue } from '../../errors.ts'
import { describeField, getOwnFields, isKeyless } from '../../template/fields.ts'
import type { FieldType } from '../../template/format/field.ts'
import type { Group } from '../../template/format/group.ts'
import type { Template } from '../../template/format/template.ts'
import { listWrittenGroups } from '../../template/groups.ts'
import { fieldTypes } from '../../types/registry.ts'
import { fetchCollections } from '../lib/collections.ts'
import { valueAt } from '../lib/format.ts'
import { normalizeName, uniqueName } from '../lib/names.ts'
import { useLoad } from '../lib/use-load.ts'
import { Check, type Choice, RemoveButton, Select, TextInput } from '../ui/controls.tsx'
import { Card, Table, VisuallyHiddenHeading } from '../ui/page.tsx'
import { Value } from '../ui/value.tsx'
import {
  withCollectionName,
  withFieldName,
  withGroup,
  withKey,
  withoutField,
  withProperties,
  withType,
} from './edit-fields.ts'
import { IssueList } from './issue-list.tsx'

const TYPES = Object.entries(fieldTypes).map(([type, { label }]) => [type, label])

const HEADINGS = ['Name', 'Type', 'Example', 'Key', 'Filter', <VisuallyHiddenHeading key="" label="Drop" />]

interface Props {
  template: Template
  index: number
  samples: Record<string, unknown>[]
  issues: Issue[]
  onChange(template: Template): void
  children: ComponentChildren
}

export function FieldsCard({ template, index, samples, issues, onChange, children }: Props): VNode {
  const [refusal, setRefusal] = useState<Issue[]>([])
  const groups = listWrittenGroups(template)
  const group = groups[index] as Group
  const fields = Object.entries({ ...getOwnFields(group), ...group.detail?.fields }).map((entry) =>
    describeField(...entry),
  )
  const change = (changed: Group): void => onChange(withGroup(template, index, changed))

  const stored = useLoad(fetchCollections, []).value?.find(({ name }) => name === group.collection)
  const others = stored?.templates.some((name) => name !== template.name)
    ? difference(
        stored.fields.map(({ name }) => name),
        fields.map(({ name }) => name),
      )
    : []

  const findExample = (name: string): unknown =>
    samples.map((sample) => valueAt(sample, name) ?? null).find((value) => value !== null)

  function rename(from: string, typed: string): void {
    const rest = fields.filter(({ name }) => name !== from)
    const label = typed.trim()
    const isTaken = rest.some(({ name }) => name === label)
    setRefusal(isTaken ? [{ path: '', message: `There is already a field named “${label}”.` }] : [])
    if (!label || isTaken) return
    // What cannot be a name, such as "Price (USD)", is shown as the field's label.
    const to = uniqueName(normalizeName(label), rest)
    const labelled = withProperties(group, from, { label: label === to ? undefined : label })
    onChange(withFieldName(withGroup(template, index, labelled), index, from, to))
  }

  function setCurrency(field: string, typed: string): void {
    const currency = fields.some(({ name }) => name === typed) ? typed : typed.toUpperCase()
    change(withProperties(group, field, { currency: currency || undefined }))
  }

  return (
    <Card title={groups.length > 1 ? `Fields of ${group.collection}` : 'Fields'}>
      <div class="fields">
        <TextInput
          label="Collection"
          whenDone
          value={group.collection}
          onChange={(name) =>
            onChange(withCollectionName(template, group.collection, normalizeName(name) || group.collection))
          }
        />
      </div>
      <Table label={`Fields of ${group.collection}`} headings={HEADINGS}>
        {fields.map(({ name, type, facet, currency }, row) => (
          <tr key={row} class="middle">
            <td>
              <TextInput
                label={`Name of field ${row + 1}`}
                hideLabel
                whenDone
                value={name}
                onChange={(to) => rename(name, to)}
              />
            </td>
            <td>
              <Select
                label={`Type of ${name}`}
                hideLabel
                value={type}
                choices={TYPES as unknown as Choice<FieldType>[]}
                onChange={(next) => change(withType(group, name, next))}
              />
              {fieldTypes[type].isFloat && (
                <TextInput
                  label={`Currency of ${name}`}
                  hideLabel
                  placeholder="Currency"
                  whenDone
                  value={currency}
                  onChange={(typed) => setCurrency(name, typed.trim())}
                />
              )}
            </td>
            <td class="string">
              <div class="clamp">
                <Value value={findExample(name)} />
              </div>
            </td>
            <td>
              <Check
                label={`${name} is part of the key`}
                hideLabel
                checked={group.key?.includes(name) ?? false}
                onChange={(isKey) => change(withKey(group, name, isKey))}
              />
            </td>
            <td>
              <Check
                label={`Offer ${name} as a filter`}
                hideLabel
                checked={facet}
                onChange={(isFacet) => change(withProperties(group, name, { facet: isFacet || undefined }))}
              />
            </td>
            <td>
              <RemoveButton label={`Drop ${name}`} onClick={() => change(withoutField(group, name))} />
            </td>
          </tr>
        ))}
      </Table>
      {isKeyless(group) ? (
        <p class="notice warn">
          No field is the key, so a record whose price changes counts as removed, and as a new one. Tick the
          fields that tell one record from another.
        </p>
      ) : (
        <small>
          The key tells one record from another, so that a new price is a change and not a new record.
        </small>
      )}
      {others.length > 0 && (
        <small>
          Other templates of this collection have {others.join(', ')}. To compare the sites, give the same
          thing the same name.
        </small>
      )}
      {children}
      <IssueList issues={[...refusal, ...issues]} />
    </Card>
  )
}
