import type { CountedCollection } from '../../service/shapes.ts'
import type { Collection } from '../../store/shapes.ts'
import { api } from './api.ts'

export async function fetchCollections(): Promise<CountedCollection[]> {
  return (await api<{ collections: CountedCollection[] }>('v1/collections')).collections
}

export function findParent({ parent }: Collection, collections: Collection[]): Collection | undefined {
  return collections.find(({ name }) => name === parent)
}

export function listChildren({ name }: Collection, collections: Collection[]): Collection[] {
  return collections.filter(({ parent }) => parent === name)
}
