import type { JSONValue } from 'json-p3'
import type { Rule } from '../../../template/format/field.ts'
import { groupBy, sampleEvenly } from '../../arrays.ts'
import { toFieldName } from '../../labels/names.ts'
import type { DraftColumn } from '../columns/column.ts'

export type JsonObject = Record<string, JSONValue>

const SAMPLE_SIZE = 300
const MAX_COLUMNS = 200
const MAX_DEPTH = 8

export function isObject(value: JSONValue): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value)
}

/** The JSONPath step to a member. */
export function stepTo(key: string): string {
  return /^[A-Za-z_]\w*$/.test(key) ? `.${key}` : `[${JSON.stringify(key)}]`
}

interface LeafPath {
  keys: string[]
  isList: boolean
}

/** The context and the types of inner objects describe the data, and are none of it. */
function isMetadata(key: string, keys: string[]): boolean {
  return key === '@context' || key === '__typename' || (key === '@type' && keys.length > 0)
}

function addLeaves(value: JSONValue, path: string, leaf: LeafPath, leaves: Map<string, LeafPath>): void {
  if (value === null || value === undefined || leaf.keys.length > MAX_DEPTH) return
  if (Array.isArray(value)) {
    for (const item of sampleEvenly(value, SAMPLE_SIZE))
      addLeaves(item, `${path}[*]`, { ...leaf, isList: true }, leaves)
  } else if (isObject(value)) {
    for (const [key, member] of Object.entries(value).slice(0, MAX_COLUMNS)) {
      if (!isMetadata(key, leaf.keys))
        addLeaves(member, path + stepTo(key), { ...leaf, keys: [...leaf.keys, key] }, leaves)
    }
  } else if (!leaves.has(path)) leaves.set(path, leaf)
}

/** `offers.seller.name` gives `offersSellerName`, and `address.addressLocality` gives `addressLocality`. */
export function nameFromKeys(keys: string[]): Pick<DraftColumn, 'name' | 'label'> {
  const names = keys.map((key) => key.replace(/^https?:.*[/#]/, ''))
  const meaningful = names.filter((name, at) => !names[at + 1]?.startsWith(name)).slice(-3)
  const name = toFieldName(meaningful.join(' '))
  return name || keys.length === 0 ? { name: name ?? 'value' } : { label: keys.join(' ') }
}

/** A column for each path to a plain value. A member that is an array in some objects only gets a rule for each form. */
export function findJsonColumns(records: JSONValue[]): DraftColumn[] {
  const leaves = new Map<string, LeafPath>()
  for (const record of sampleEvenly(records, SAMPLE_SIZE)) {
    if (!Array.isArray(record)) addLeaves(record, '$', { keys: [], isList: false }, leaves)
    else
      for (const [at, item] of record.entries())
        addLeaves(item, `$[${at}]`, { keys: [`column ${at + 1}`], isList: false }, leaves)
  }
  const fields = groupBy(leaves, ([, { keys }]) => JSON.stringify(keys))
  return [...fields.values()].slice(0, MAX_COLUMNS).map((forms) => {
    // An array of plain values is read whole without `[*]`.
    const paths = new Set(forms.map(([path]) => path.replace(/^\$\.|(?:\[\*\])+$/g, '')))
    const [rule, ...alternatives] = [...paths].map((json): Rule => ({ json }))
    const isList = forms.some(([, leaf]) => leaf.isList)
    return {
      rule: { ...rule, ...(isList && { list: true }) },
      alternatives,
      ...nameFromKeys(forms[0]?.[1].keys ?? []),
    }
  })
}
