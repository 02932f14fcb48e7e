import { linkTo } from '../lib/router.ts'

const toKey = (collection: string): string => `gleanery-search ${collection}`

export function rememberSearch(collection: string, query: URLSearchParams): void {
  sessionStorage.setItem(toKey(collection), String(query))
}

/** The search of this collection that the tab showed last. */
export function linkToLastSearch(collection: string): string {
  return linkTo(['search', collection], new URLSearchParams(sessionStorage.getItem(toKey(collection)) ?? ''))
}
