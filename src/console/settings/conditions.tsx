import type { VNode } from 'preact'
import type { Collection } from '../../store/shapes.ts'
import { fieldTypes } from '../../types/registry.ts'
import { formatBoolean, formatLabel } from '../lib/format.ts'
import { chooseInputType } from '../search/filter-fields.ts'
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

/** In words, if it is of the kind that this form makes. One from the API may be any filter, and stays JSON. */
export function describeWhere(where: object): string {
  const parts = Object.entries(where).map(([name, test]) => {
    if (name === 'and' && Array.isArray(test)) return test.map(describeWhere).join(' and ')
    const [[operator, value] = [], ...others] = Object.entries(test ?? {})
    const [, words] = OPERATORS.find(([each]) => each === operator) ?? []
    if (!words || others.length > 0 || typeof value === 'object') return JSON.stringify({ [name]: test })
    return `${name} ${words} ${typeof value === 'boolean' ? formatBoolean(value) : value}`
  })
  return parts.join(' and ')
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
        const chosen = fields.find(({ name }) => name === condition.field)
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
            {chosen && fieldTypes[chosen.type].isBoolean ? (
              <Select {...value} choices={BOOLEANS} />
            ) : (
              <TextInput {...value} type={chosen && chooseInputType(chosen)} />
            )}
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
