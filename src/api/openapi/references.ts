const COMPONENTS = '#/components/schemas/'

type Json = Record<string, unknown>

/**
 * Replaces each copy of a named schema in `paths` by a reference to it, so that generated clients
 * get named types. Gives the schemas that are in use.
 */
export function shareSchemas<Paths>(paths: Paths, named: Json): { paths: Paths; schemas: Json } {
  const names = new Map(Object.entries(named).map(([name, schema]) => [JSON.stringify(schema), name]))
  const used = new Map<string, unknown>()

  function shareWithin(value: object): unknown {
    if (Array.isArray(value)) return value.map(share)
    return Object.fromEntries(Object.entries(value).map(([key, child]) => [key, share(child)]))
  }
  function share(value: unknown): unknown {
    if (typeof value !== 'object' || value === null) return value
    const name = names.get(JSON.stringify(value))
    if (name === undefined) return shareWithin(value)
    if (!used.has(name)) used.set(name, shareWithin(value))
    return { $ref: COMPONENTS + name }
  }

  return {
    paths: share(paths) as Paths,
    schemas: Object.fromEntries([...used].sort(([a], [b]) => (a < b ? -1 : 1))),
  }
}
