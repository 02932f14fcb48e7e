import type { VNode } from 'preact'
import { useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks'
import type { PageSource } from '../../service/shapes.ts'
import type { FromFrame, Pick, ToFrame } from './messages.ts'
import { createSheetLoader } from './style-sheets.ts'

interface Props {
  page: PageSource
  isPlain: boolean
  marks: number[]
  onPick(pick: Pick): void
  /** With most of its styles missing, a page reads better with none. */
  onSheetsMissing(): void
}

/** A crawled page in a sandbox. Its style sheets come through the crawler, so the browser never meets the site. */
export function PageFrame({ page, isPlain, marks, onPick, onSheetsMissing }: Props): VNode {
  const frame = useRef<HTMLIFrameElement>(null)
  const [isReady, setReady] = useState(false)
  const [sheetUrls, setSheetUrls] = useState<string[]>([])
  // A sandbox has no origin to name.
  const tell = (message: ToFrame): void => frame.current?.contentWindow?.postMessage(message, '*')

  const pickHandler = useRef(onPick)
  pickHandler.current = onPick
  useLayoutEffect(() => {
    function hear({ source, data }: MessageEvent<FromFrame>): void {
      if (source !== frame.current?.contentWindow) return
      if (data.kind === 'ready') setReady(true)
      if (data.kind === 'sheets') setSheetUrls([...new Set(data.urls)])
      if (data.kind === 'pick') pickHandler.current(data.pick)
    }
    addEventListener('message', hear)
    return () => removeEventListener('message', hear)
  }, [])

  useEffect(() => {
    if (isReady) tell({ kind: 'page', url: page.url, text: page.text, format: page.kind })
  }, [isReady, page])
  useEffect(() => tell({ kind: 'look', isPlain }), [isReady, isPlain])
  useEffect(() => tell({ kind: 'marks', ids: marks }), [marks.join()])
  useEffect(() => {
    const stop = new AbortController()
    const sheets = sheetUrls.map(() => '')
    const load = createSheetLoader(stop.signal)
    const loads = sheetUrls.map(async (url, index) => {
      sheets[index] = await load(url)
      tell({ kind: 'sheets', sheets })
    })
    void Promise.all(loads).then(() => {
      const missing = sheets.filter((sheet) => sheet === '').length
      if (!stop.signal.aborted && missing > sheets.length / 2) onSheetsMissing()
    })
    return () => stop.abort()
  }, [sheetUrls])

  return (
    <iframe
      ref={frame}
      src="picker"
      sandbox="allow-scripts"
      title="The page. Up and Down move through its values, and Enter picks one."
    />
  )
}
