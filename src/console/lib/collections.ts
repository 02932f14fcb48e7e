import type { CountedCollection } from '../../service/shapes.ts'
import type { RecordsAnswer } from '../../store/query/shapes.ts'
import type { Collection, PublicRecord } from '../../store/shapes.ts'
import { api, path } from './api.ts'

export async function fetchCollections(): Promise<CountedCollection[]> {
  return (await api<{ collections: CountedCollection[] }>('v1/collections')).collections
}

/** Leaves out those that have been removed. */
export async function fetchRecords(collection: string, ids: string[]): Promise<PublicRecord[]> {
  if (ids.length === 0) return []
  const query = { where: { _id: { in: ids } }, limit: ids.length }
  return (await api<RecordsAnswer>(path`v1/collections/${collection}/records`, { query })).records
}

export function findParent({ parent }: Collection, collections: Collection[]): Collection | undefined {
  return collections.find(({ name }) => name === parent)
}

export function listChildren({ name }: Collection, collections: Collection[]): Collection[] {
  return collections.filter(({ parent }) => parent === name)
}

export function hasRates(collections: Collection[]): boolean {
  return collections.some(({ exchangeRates }) => exchangeRates)
}
