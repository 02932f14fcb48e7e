import type { VNode } from 'preact'
import { uniqueName } from '../lib/names.ts'
import { RemoveButton, Select, TextInput } from '../ui/controls.tsx'

type Parameters = Record<string, unknown>
type Kind = keyof typeof DEFAULT_DOMAINS

const DEFAULT_DOMAINS = {
  values: [],
  numbers: { from: 1, to: 10 },
  dates: { fromDate: 'today', days: 7 },
  options: {},
}
const KINDS = [
  ['values', 'These values'],
  ['numbers', 'A range'],
  ['dates', 'Coming days'],
  ['options', 'Every option'],
] as const

export const parseNumber = (text: string): number | undefined => (text === '' ? undefined : Number(text))

function detectKind(domain: unknown): Kind | undefined {
  if ([domain].flat().every((value) => typeof value !== 'object')) return 'values'
  const properties = Object.keys(domain as object)
  if (properties.includes('from')) return 'numbers'
  if (properties.includes('days')) return 'dates'
  return properties.includes('select') ? 'options' : undefined
}

interface DomainProps {
  name: string
  domain: unknown
  onChange(domain: unknown): void
}

export function Counter({ name, domain, onChange }: DomainProps): VNode {
  const { from, to } = domain as { from?: number; to?: number }
  const set = (change: object): void => onChange({ ...(domain as object), ...change })
  return (
    <>
      <TextInput
        label={`First ${name}`}
        type="number"
        value={from}
        onChange={(text) => set({ from: parseNumber(text) })}
      />
      <TextInput
        label={`Last ${name}`}
        type="number"
        value={to}
        onChange={(text) => set({ to: parseNumber(text) })}
      />
    </>
  )
}

function Domain({ name, domain, onChange }: DomainProps): VNode {
  const kind = detectKind(domain)
  const { days, format, url } = domain as { days?: number; format?: string; url?: string }
  const set = (change: object): void => onChange({ ...(domain as object), ...change })
  if (!kind) return <p class="muted">Its values are set in the text view.</p>
  return (
    <>
      <Select
        label={`${name} takes`}
        value={kind}
        choices={KINDS}
        onChange={(next) =>
          onChange(
            next === 'options' ? { select: `select[name=${JSON.stringify(name)}]` } : DEFAULT_DOMAINS[next],
          )
        }
      />
      {kind === 'values' && (
        <TextInput
          label={`Values of ${name}`}
          placeholder="AMS, OSL, RIX"
          whenDone
          value={[domain].flat().join(', ')}
          onChange={(text) =>
            onChange(
              text
                .split(',')
                .map((value) => value.trim())
                .filter(Boolean),
            )
          }
        />
      )}
      {kind === 'numbers' && <Counter name={name} domain={domain} onChange={onChange} />}
      {kind === 'dates' && (
        <>
          <TextInput
            label="Days"
            type="number"
            value={days}
            onChange={(text) => set({ days: parseNumber(text) })}
          />
          <TextInput
            label="Written as"
            placeholder="yyyy-MM-dd"
            value={format}
            onChange={(text) => set({ format: text || undefined })}
          />
        </>
      )}
      {kind === 'options' && (
        <TextInput
          label="Page with the form"
          placeholder="The URL above"
          value={url}
          onChange={(text) => set({ url: text || undefined })}
        />
      )}
    </>
  )
}

export function FormParameters({
  params,
  onChange,
}: {
  params: Parameters
  onChange(params: Parameters): void
}): VNode {
  const entries = Object.entries(params)
  const change = (changed: [string, unknown][]): void => onChange(Object.fromEntries(changed))
  return (
    <>
      {entries.map(([name, domain], row) => (
        <div key={row} class="fields">
          <TextInput
            label="Parameter"
            whenDone
            value={name}
            onChange={(next) =>
              next && !Object.hasOwn(params, next) && change(entries.with(row, [next, domain]))
            }
          />
          <Domain name={name} domain={domain} onChange={(next) => change(entries.with(row, [name, next]))} />
          <RemoveButton
            label={`Drop the parameter ${name}`}
            onClick={() => change(entries.toSpliced(row, 1))}
          />
        </div>
      ))}
      <div>
        <button
          type="button"
          onClick={() =>
            change([
              ...entries,
              [
                uniqueName(
                  'parameter',
                  entries.map(([name]) => ({ name })),
                ),
                [],
              ],
            ])
          }
        >
          Add a parameter
        </button>
      </div>
    </>
  )
}
