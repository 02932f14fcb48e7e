// JSON-stat 2.0 (json-stat.org/format) gives a table as one flat list of values, whose positions say what each is of.
import type { JSONValue } from 'json-p3'
import { pageError } from '../limits.ts'

interface Dataset {
  id: string[]
  size: number[]
  /** An array, or an object by position that leaves out the missing values. So is `status`, if it is not one text. */
  value: Record<string, JSONValue>
  status?: string | Record<string, JSONValue>
  dimension: Record<string, { category?: Categories } | undefined>
}

interface Categories {
  index?: string[] | Record<string, number>
  label?: Record<string, string>
}

function isDataset(value: unknown): value is Dataset {
  const { class: kind, id, size, value: values, dimension } = (value ?? {}) as Record<string, unknown>
  return kind === 'dataset' && Array.isArray(id) && Array.isArray(size) && Boolean(values && dimension)
}

function listCategories({ index, label = {} }: Categories = {}): { id: string; label: string }[] {
  // A dimension with one category needs no index.
  const ids = Array.isArray(index)
    ? index
    : Object.keys(index ?? label).sort((a, b) => (index?.[a] ?? 0) - (index?.[b] ?? 0))
  return ids.map((id) => ({ id, label: label[id] ?? id }))
}

function listObservations({ id, size, value: values, status, dimension }: Dataset): JSONValue[] {
  const dimensions = id.map((name, index) => {
    const categories = listCategories(dimension[name]?.category)
    if (categories.length !== size[index])
      throw pageError(
        `The JSON-stat dimension "${name}" has ${categories.length} categories, not ${size[index]}`,
      )
    // The last dimension changes fastest.
    return { name, categories, stride: size.slice(index + 1).reduce((product, count) => product * count, 1) }
  })
  const cells = size.reduce((product, count) => product * count, 1)
  if (Array.isArray(values) && values.length !== cells)
    throw pageError(`The JSON-stat dataset has ${values.length} values, but its dimensions give ${cells}`)
  return Object.entries(values)
    .filter(([, value]) => value !== null)
    .map(([position, value]) => ({
      ...Object.fromEntries(
        dimensions.map(({ name, categories, stride }) => [
          name,
          categories[Math.floor(Number(position) / stride) % categories.length],
        ]),
      ),
      value,
      status: (typeof status === 'string' ? status : status?.[position]) ?? null,
    }))
}

/** Gives a JSON-stat dataset the property `observations`. Only a path that names it finds it, so `$..` is not changed. */
export function addObservations(json: JSONValue): JSONValue {
  if (!isDataset(json) || Object.hasOwn(json, 'observations')) return json
  let observations: JSONValue[] | undefined
  return Object.defineProperty(json, 'observations', {
    get() {
      observations ??= listObservations(json)
      return observations
    },
  })
}
