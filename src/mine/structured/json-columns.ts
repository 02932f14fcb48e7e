import type { JSONValue } from 'json-p3'
import type { Rule } from '../../template/format/field.ts'
import { groupBy, spread } from '../collections.ts'
import type { Column } from '../columns/column.ts'
import { fieldNameOf } from '../draft/names.ts'

export type JsonObject = Record<string, JSONValue>

const SAMPLE = 300
const MOST_COLUMNS = 200
const DEEPEST = 8

export function isObject(value: JSONValue): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value)
}

/** The JSONPath step to a member. */
export function stepTo(key: string): string {
  return /^[A-Za-z_]\w*$/.test(key) ? `.${key}` : `[${JSON.stringify(key)}]`
}

interface Leaf {
  keys: string[]
  isList: boolean
}

/** The context and the types of inner objects describe the data, and are none of it. */
function isWrapping(key: string, keys: string[]): boolean {
  return key === '@context' || key === '__typename' || (key === '@type' && keys.length > 0)
}

function addLeaves(value: JSONValue, path: string, leaf: Leaf, leaves: Map<string, Leaf>): void {
  if (value === null || value === undefined || leaf.keys.length > DEEPEST) return
  if (Array.isArray(value)) {
    for (const item of spread(value, SAMPLE)) addLeaves(item, `${path}[*]`, { ...leaf, isList: true }, leaves)
  } else if (isObject(value)) {
    for (const [key, member] of Object.entries(value).slice(0, MOST_COLUMNS)) {
      if (!isWrapping(key, leaf.keys))
        addLeaves(member, path + stepTo(key), { ...leaf, keys: [...leaf.keys, key] }, leaves)
    }
  } else if (!leaves.has(path)) leaves.set(path, leaf)
}

/** `offers.seller.name` gives `offersSellerName`, and `address.addressLocality` gives `addressLocality`. */
export function nameOfKeys(keys: string[]): Pick<Column, 'name' | 'label'> {
  const names = keys.map((key) => key.replace(/^https?:.*[/#]/, ''))
  const telling = names.filter((name, at) => !names[at + 1]?.startsWith(name)).slice(-3)
  const name = fieldNameOf(telling.join(' '))
  return name || keys.length === 0 ? { name: name ?? 'value' } : { label: keys.join(' ') }
}

/** A column for each path to a plain value. A member that is an array in some objects only gets a rule for each form. */
export function columnsOfJson(records: JSONValue[]): Column[] {
  const leaves = new Map<string, Leaf>()
  for (const record of spread(records, SAMPLE)) {
    if (!Array.isArray(record)) addLeaves(record, '$', { keys: [], isList: false }, leaves)
    else
      for (const [at, item] of record.entries())
        addLeaves(item, `$[${at}]`, { keys: [`column ${at + 1}`], isList: false }, leaves)
  }
  const fields = groupBy(leaves, ([, { keys }]) => JSON.stringify(keys))
  return [...fields.values()].slice(0, MOST_COLUMNS).map((forms) => {
    // An array of plain values is read whole without `[*]`.
    const paths = new Set(forms.map(([path]) => path.replace(/^\$\.|(?:\[\*\])+$/g, '')))
    const [rule, ...alternatives] = [...paths].map((json): Rule => ({ json }))
    const isList = forms.some(([, leaf]) => leaf.isList)
    return {
      rule: { ...rule, ...(isList && { list: true }) },
      alternatives,
      ...nameOfKeys(forms[0]?.[1].keys ?? []),
    }
  })
}
