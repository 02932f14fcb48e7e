import type { VNode } from 'preact'
import type { EditEffect } from '../../store/shapes.ts'
import { DEFAULT_TYPE, fieldTypes } from '../../types/registry.ts'
import { formatCount } from '../lib/format.ts'
import { Dialog } from '../ui/dialog.tsx'

function describeRetyping(
  { field, type = DEFAULT_TYPE, lost, example, templates }: EditEffect,
  records: string,
): string {
  return [
    `${field} becomes “${fieldTypes[type].label}” in ${records}.`,
    lost
      ? `It cannot be read as that in ${formatCount(lost, 'record')}, such as ${example}, and is left empty there.`
      : '',
    templates
      ? `So that the collection has one type for it, this also changes the templates ${templates.join(', ')}.`
      : '',
  ].join(' ')
}

function describeEffect(effect: EditEffect): string {
  const { kind, collection, field, to } = effect
  const records = `${formatCount(effect.records, 'record')} of ${collection}`
  switch (kind) {
    case 'removed':
      return `${records} will be removed.`
    case 'moved':
      return `${records} will move to ${to}, with their history, and get new ids.`
    case 'rekeyed':
      return `${records} will get new ids, and keep their history. A program that has saved the old ids must fetch them again.`
    case 'dropped':
      return `${records} will lose ${field}. The values stay in their history.`
    case 'renamed':
      return `${field} becomes ${to} in ${records}, which keep its values and history.${
        effect.templates
          ? ` It stays ${field} in ${effect.templates.join(' and ')}, so the sites can no longer be filtered or compared by it together, unless you rename it there too.`
          : ''
      }`
    case 'retyped':
      return describeRetyping(effect, records)
  }
}

interface Props {
  effects: EditEffect[]
  onConfirm(): void
  onClose(): void
}

export function EffectsDialog({ effects, onConfirm, onClose }: Props): VNode {
  return (
    <Dialog title="This changes the stored records" onClose={onClose}>
      <ul class="stack tight">
        {effects.map(describeEffect).map((text) => (
          <li key={text}>{text}</li>
        ))}
      </ul>
      <div class="row">
        <button type="button" class="danger" onClick={onConfirm}>
          Save and change them
        </button>
        <button type="button" onClick={onClose}>
          Keep editing
        </button>
      </div>
    </Dialog>
  )
}
