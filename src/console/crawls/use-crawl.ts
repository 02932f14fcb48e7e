import { useState } from 'preact/hooks'
import type { Crawl } from '../../crawl/shapes.ts'
import { path, request } from '../lib/api.ts'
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

/** A crawl, kept current until it ends. */
export function useCrawl(id: string): Loaded<Crawl> {
  const [latest, setLatest] = useState<Crawl>()
  async function follow(signal: AbortSignal): Promise<void> {
    for (;;) {
      for await (const crawl of streamEvents(id, signal)) {
        setLatest(crawl)
        if (!isActive(crawl)) return
      }
      await new Promise((resolve) => setTimeout(resolve, RECONNECT_MS))
    }
  }
  const { error, isLoading, reload } = useLoad(follow, [id])
  return { value: latest, error: isLoading ? undefined : error, isLoading, reload }
}
