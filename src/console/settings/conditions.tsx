import type { VNode } from 'preact'
import type { Collection } from '../../store/shapes.ts'
import { DEFAULT_TYPE, fieldTypes } from '../../types/registry.ts'
import { formatLabel } from '../lib/format.ts'
import { toOperand } from '../search/where.ts'
import { type Choice, RemoveButton, Select, TextInput } from '../ui/controls.tsx'

const OPERATORS: Choice[] = [
  ['eq', 'is'],
  ['ne', 'is not'],
  ['gte', 'is at least'],
  ['lte', 'is at most'],
]
const BOOLEANS: Choice[] = [
  ['', '–'],
  ['true', 'yes'],
  ['false', 'no'],
]

export interface Condition {
  field: string
  operator: string
  value: string
}

/** Throws for a condition that is not filled in, as leaving it out would let more records through. */
export function toWhere(conditions: Condition[], { fields }: Collection): object | undefined {
  const tests = conditions.map(({ field, operator, value }) => {
    if (value === '') throw new Error(`Give the condition on ${field} a value, or drop it.`)
    return {
      [field]: {
        [operator]: toOperand(
          value,
          fields.find(({ name }) => name === field),
        ),
      },
    }
  })
  return tests.length > 1 ? { and: tests } : tests[0]
}

interface Props {
  collection: Collection
  conditions: Condition[]
  onChange(conditions: Condition[]): void
}

/** Conditions that a record must all meet. */
export function Conditions({ collection, conditions, onChange }: Props): VNode {
  const fields = collection.fields.filter(({ type }) => fieldTypes[type].compare)
  return (
    <>
      {conditions.map((condition, row) => {
        const set = (change: Partial<Condition>): void =>
          onChange(conditions.with(row, { ...condition, ...change }))
        const { type = DEFAULT_TYPE } = fields.find(({ name }) => name === condition.field) ?? {}
        const value = {
          label: 'Value',
          value: condition.value,
          onChange: (text: string) => set({ value: text }),
        }
        return (
          <div key={row} class="fields">
            <Select
              label={`Only ${collection.name} whose`}
              value={condition.field}
              choices={fields.map((field): Choice => [field.name, formatLabel(field)])}
              onChange={(field) => set({ field, value: '' })}
            />
            <Select
              label="Test"
              value={condition.operator}
              choices={OPERATORS}
              onChange={(operator) => set({ operator })}
            />
            {fieldTypes[type].isBoolean ? <Select {...value} choices={BOOLEANS} /> : <TextInput {...value} />}
            <RemoveButton
              label={`Drop the condition on ${condition.field}`}
              onClick={() => onChange(conditions.toSpliced(row, 1))}
            />
          </div>
        )
      })}
      <div>
        <button
          type="button"
          class="link"
          onClick={() =>
            onChange([...conditions, { field: fields[0]?.name ?? '', operator: 'eq', value: '' }])
          }
        >
          Add a condition on {collection.name}
        </button>
      </div>
    </>
  )
}
