import { useEffect, useState } from 'preact/hooks'

export interface Route {
  segments: string[]
  query: URLSearchParams
}

function safeDecode(segment: string): string {
  return new URLSearchParams(`=${segment}`).get('') ?? ''
}

function currentRoute(): Route {
  const [path = '', ...query] = location.hash.slice(1).split('?')
  return {
    segments: path.split('/').filter(Boolean).map(safeDecode),
    query: new URLSearchParams(query.join('?')),
  }
}

export function linkTo(segments: string[], query?: URLSearchParams | Record<string, string>): string {
  const search = new URLSearchParams(query).toString()
  return `#/${segments.map(encodeURIComponent).join('/')}${search && `?${search}`}`
}

/** With `replace`, as while typing, the Back button skips the state that is left. */
export function navigate(link: string, { replace = false } = {}): void {
  history[replace ? 'replaceState' : 'pushState'](null, '', link)
  dispatchEvent(new HashChangeEvent('hashchange'))
}

/** Changes parameters of the present URL. An empty value removes its parameter. */
export function setQuery(changes: Record<string, string | string[]>, options?: { replace: boolean }): void {
  const { segments, query } = currentRoute()
  for (const [name, values] of Object.entries(changes)) {
    query.delete(name)
    for (const value of [values].flat()) if (value !== '') query.append(name, value)
  }
  navigate(linkTo(segments, query), options)
}

export function useRoute(): Route {
  const [route, setRoute] = useState(currentRoute)
  useEffect(() => {
    const update = (): void => setRoute(currentRoute())
    addEventListener('hashchange', update)
    update()
    return () => removeEventListener('hashchange', update)
  }, [])
  return route
}

/** The currency goes along, so that a price reads the same on the next page. */
export function linkToRecord(collection: string, id: string, currency?: string): string {
  return linkTo(['search', collection, id], currency ? { currency } : {})
}
