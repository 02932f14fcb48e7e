import type { VNode } from 'preact'
import type { Template } from '../../template/format/template.ts'
import { splitList } from '../lib/format.ts'
import { uniqueName } from '../lib/names.ts'
import { Check, RemoveButton, Select, TextInput } from '../ui/controls.tsx'
import {
  findParamField,
  getParams,
  withoutParam,
  withParam,
  withParamField,
  withParamName,
} from './edit-params.ts'

type Kind = (typeof KINDS)[number][0]

const KINDS = [
  ['values', 'These values'],
  ['numbers', 'A range'],
  ['dates', 'Coming days'],
  ['later', 'Days after the first date'],
  ['options', 'Every option'],
] as const

export const parseNumber = (text: string): number | undefined => (text === '' ? undefined : Number(text))

function detectKind(domain: unknown): Kind | undefined {
  if ([domain].flat().every((value) => typeof value !== 'object')) return 'values'
  const properties = Object.keys(domain as object)
  if (properties.includes('from')) return 'numbers'
  if (properties.includes('days')) return 'dates'
  if (properties.includes('addDays')) return 'later'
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

/** `firstDate` is another parameter, whose values are days. */
function Domain({
  name,
  domain,
  firstDate,
  onChange,
}: DomainProps & { firstDate: string | undefined }): VNode {
  const kind = detectKind(domain)
  const { days, addDays, format, url } = domain as {
    days?: number
    addDays?: number
    format?: string
    url?: string
  }
  const set = (change: object): void => onChange({ ...(domain as object), ...change })
  const defaults: Record<Kind, unknown> = {
    values: [],
    numbers: { from: 1, to: 10 },
    dates: { fromDate: 'today', days: 7 },
    later: { param: firstDate, addDays: 1 },
    options: { select: `select[name=${JSON.stringify(name)}]` },
  }
  if (!kind) return <p class="muted">Its values are set in the text view.</p>
  return (
    <>
      <Select
        label={`${name} takes`}
        value={kind}
        choices={KINDS.filter(([each]) => each !== 'later' || each === kind || firstDate)}
        onChange={(next) => onChange(defaults[next])}
      />
      {kind === 'values' && (
        <TextInput
          label={`Values of ${name}`}
          placeholder="AMS, OSL, RIX"
          whenDone
          value={[domain].flat().join(', ')}
          onChange={(text) => onChange(splitList(text))}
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
      {kind === 'later' && (
        <TextInput
          label="Days later"
          type="number"
          value={addDays}
          onChange={(text) => set({ addDays: parseNumber(text) ?? 0 })}
        />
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
  template,
  onChange,
}: {
  template: Template
  onChange(template: Template): void
}): VNode {
  const params = getParams(template.discover)
  const entries = Object.entries(params)
  const add = (): void =>
    onChange(
      withParam(
        template,
        uniqueName(
          'parameter',
          entries.map(([name]) => ({ name })),
        ),
        [],
      ),
    )
  return (
    <>
      {entries.map(([name, domain], row) => (
        <div key={row} class="fields">
          <TextInput
            label="Parameter"
            whenDone
            value={name}
            onChange={(next) =>
              next && !Object.hasOwn(params, next) && onChange(withParamName(template, name, next))
            }
          />
          <Domain
            name={name}
            domain={domain}
            firstDate={
              entries.find(([other, values]) => other !== name && detectKind(values) === 'dates')?.[0]
            }
            onChange={(next) => onChange(withParam(template, name, next))}
          />
          <Check
            label={`Keep ${name} as a field`}
            checked={findParamField(template, name) !== undefined}
            onChange={(isKept) => onChange(withParamField(template, name, isKept))}
          />
          <RemoveButton
            label={`Drop the parameter ${name}`}
            onClick={() => onChange(withoutParam(template, name))}
          />
        </div>
      ))}
      <div>
        <button type="button" onClick={add}>
          Add a parameter
        </button>
      </div>
    </>
  )
}
