import type { Issue } from '../../errors.ts'

const KEY_ITEM = 'gleanery-key'

export class ApiError extends Error {
  readonly code: string
  readonly issues: Issue[]

  constructor(code: string, message: string, issues: Issue[] = []) {
    super(message)
    this.code = code
    this.issues = issues
  }
}

export function savedKey(): string | null {
  return sessionStorage.getItem(KEY_ITEM) ?? localStorage.getItem(KEY_ITEM)
}

function forgetKey(): void {
  sessionStorage.removeItem(KEY_ITEM)
  localStorage.removeItem(KEY_ITEM)
}

const keyEvents = new EventTarget()
const otherTabs = new BroadcastChannel(KEY_ITEM)

function dropKey(): void {
  forgetKey()
  keyEvents.dispatchEvent(new Event('lost'))
}

/** Unsaved templates go too, as they may hold a site's password. */
function endSession(): void {
  sessionStorage.clear()
  dropKey()
}
otherTabs.onmessage = endSession

/** Signs out of every tab, as each may hold a copy of the key. */
export function signOut(): void {
  otherTabs.postMessage('signed out')
  endSession()
}

/** Listens for a sign-out in any tab, and for the server refusing the key. Gives the function that stops that. */
export function onKeyLost(listener: () => void): () => void {
  keyEvents.addEventListener('lost', listener)
  return () => keyEvents.removeEventListener('lost', listener)
}

export function saveKey(key: string, remember: boolean): void {
  forgetKey()
  ;(remember ? localStorage : sessionStorage).setItem(KEY_ITEM, key)
}

export function hasCode(error: unknown, code: string): boolean {
  return error instanceof ApiError && error.code === code
}

/** A tag for paths, which keeps each value inside its own segment. */
export function path(parts: TemplateStringsArray, ...values: (string | number)[]): string {
  return String.raw({ raw: parts }, ...values.map(encodeURIComponent))
}

type Query = Record<string, string | number | boolean | object | undefined>

export function buildUrl(route: string, query: Query = {}): URL {
  const url = new URL(route, document.baseURI)
  for (const [name, value] of Object.entries(query)) {
    if (value === undefined || value === '') continue
    url.searchParams.set(name, typeof value === 'object' ? JSON.stringify(value) : String(value))
  }
  return url
}

interface Options {
  method?: 'POST' | 'PUT' | 'PATCH' | 'DELETE'
  query?: Query
  headers?: Record<string, string>
  /** An object is sent as JSON, and a text as it is. */
  body?: object | string
  key?: string | null
  signal?: AbortSignal
}

/** Gives the response whatever its status. */
export async function send(route: string, options: Options = {}): Promise<Response> {
  const { body, method = body === undefined ? 'GET' : 'POST', query, key = savedKey(), signal } = options
  const headers = new Headers(options.headers)
  if (key) headers.set('authorization', `Bearer ${key}`)
  if (typeof body === 'object') headers.set('content-type', 'application/json')
  const content = typeof body === 'object' ? JSON.stringify(body) : body
  const response = await fetch(buildUrl(route, query), { method, headers, body: content, signal }).catch(
    () => {
      throw new ApiError('unavailable', 'The server cannot be reached. Is it still running?')
    },
  )
  if (response.status === 401 && key === savedKey()) dropKey()
  return response
}

export async function request(route: string, options?: Options): Promise<Response> {
  const response = await send(route, options)
  if (response.ok) return response
  const problem = await response.json().catch(() => ({}))
  throw new ApiError(problem.code, problem.detail ?? `The server answered ${response.status}`, problem.issues)
}

export async function api<Answer>(route: string, options?: Options): Promise<Answer> {
  return (await request(route, options)).json()
}
