import { uniq } from 'es-toolkit'
import type { JSONValue } from 'json-p3'
import type { Rule } from '../../../template/format/field.ts'
import { isObject } from '../../../template/path.ts'
import { groupBy, sampleEvenly } from '../../arrays.ts'
import { toFieldName } from '../../labels/names.ts'
import type { JsonKey } from '../../selectors/json-path.ts'
import { ANY_ITEM, listLeaves, withAnyItem, writeJsonPath } from '../../selectors/json-path.ts'
import type { DraftColumn } from '../columns/column.ts'
import { MAX_COLUMNS } from '../columns/column.ts'

export type JsonObject = Record<string, JSONValue>

export const isJsonObject = (value: JSONValue): value is JsonObject => isObject(value)

const SAMPLE_SIZE = 300
const MAX_DEPTH = 8

/** `offers.seller.name` gives `offersSellerName`, and `address.addressLocality` gives `addressLocality`. */
export function nameFromKeys(keys: string[]): Pick<DraftColumn, 'name' | 'label'> {
  const names = keys.map((key) => key.replace(/^https?:.*[/#]/, ''))
  const meaningful = names.filter((name, at) => !names[at + 1]?.startsWith(name)).slice(-3)
  const name = toFieldName(meaningful.join(' '))
  return name || keys.length === 0 ? { name: name ?? 'value' } : { label: keys.join(' ') }
}

/** The context and the types of inner objects describe the data, and are none of it. */
const isMetadata = (key: JsonKey, depth: number): boolean =>
  key === '@context' || key === '__typename' || (key === '@type' && depth > 0)

/** A column for each path to a plain value. A member that is an array in some objects only gets a rule for each form. */
export function findJsonColumns(records: JSONValue[]): DraftColumn[] {
  const paths = new Map<string, { names: string[]; isList: boolean }>()
  for (const record of sampleEvenly(records, SAMPLE_SIZE)) {
    for (const { keys } of listLeaves(record, SAMPLE_SIZE)) {
      // The items of a record that is an array are its columns.
      const steps = [...keys.slice(0, 1), ...withAnyItem(keys.slice(1))]
      const names = steps.flatMap((key) =>
        key === ANY_ITEM ? [] : typeof key === 'number' ? `column ${key + 1}` : key,
      )
      if (names.length <= MAX_DEPTH && !names.some(isMetadata))
        paths.set(writeJsonPath(steps), { names, isList: steps.includes(ANY_ITEM) })
    }
  }
  const fields = groupBy(paths, ([, { names }]) => JSON.stringify(names))
  return [...fields.values()].slice(0, MAX_COLUMNS).map((forms) => {
    // An array of plain values is read whole without `[*]`.
    const short = uniq(forms.map(([path]) => path.replace(/^\$\.|(?:\[\*\])+$/g, '')))
    const [rule, ...alternatives] = short.map((json): Rule => ({ json }))
    const isList = forms.some(([, form]) => form.isList)
    return {
      rule: { ...rule, ...(isList && { list: true }) },
      alternatives,
      ...nameFromKeys(forms[0]?.[1].names ?? []),
    }
  })
}
