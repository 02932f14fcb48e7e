import { useState } from 'preact/hooks'
import type { Crawl } from '../../crawl/shapes.ts'
import { ApiError, path, request } from '../lib/api.ts'
import { isActive } from '../lib/crawling.ts'
import { type Loaded, useLoad } from '../lib/use-load.ts'

const RECONNECT_MS = 1000

/** EventSource cannot send a key, so the stream is read by hand. */
async function* streamEvents(id: string, signal: AbortSignal): AsyncIterable<Crawl> {
  const { body } = await request(path`v1/crawls/${id}/events`, { signal })
  const reader = body?.pipeThrough(new TextDecoderStream()).getReader()
  let rest = ''
  for (let read = await reader?.read(); read?.value; read = await reader?.read()) {
    const events = (rest + read.value).split('\n\n')
    rest = events.pop() as string
    for (const event of events) if (event.startsWith('data: ')) yield JSON.parse(event.slice('data: '.length))
  }
}

/** A crawl, kept current until it ends, also through a restart of the server. */
export function useCrawl(id: string): Loaded<Crawl> & { isReconnecting: boolean } {
  const [latest, setLatest] = useState<Crawl>()
  const [isReconnecting, setReconnecting] = useState(false)
  async function follow(signal: AbortSignal): Promise<void> {
    while (!signal.aborted) {
      try {
        for await (const crawl of streamEvents(id, signal)) {
          setLatest(crawl)
          setReconnecting(false)
          if (!isActive(crawl)) return
        }
      } catch (error) {
        // A stream that breaks throws an error of the browser's, and a proxy's error page has no code.
        if (error instanceof ApiError && error.code && error.code !== 'unavailable') throw error
        setReconnecting(!signal.aborted)
      }
      await new Promise((resolve) => setTimeout(resolve, RECONNECT_MS))
    }
  }
  const { error, isLoading, reload } = useLoad(follow, [id])
  return { value: latest, error: isLoading ? undefined : error, isLoading, reload, isReconnecting }
}
