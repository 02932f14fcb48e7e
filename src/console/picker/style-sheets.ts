import { fetchPage } from '../lib/crawling.ts'

const MAX_STYLE_SHEETS = 24
/** One with a condition, such as `print`, is left out. */
const IMPORT = /@import\s*(?:url\(\s*)?["']?([^"')\s;]+)["']?\s*\)?\s*(?:screen|all)?\s*;/g

/** Gives the function that loads a sheet through the server, with those that it imports before it. Empty if it fails. */
export function createSheetLoader(signal: AbortSignal): (url: string) => Promise<string> {
  const asked = new Set<string>()
  return async function load(url): Promise<string> {
    if (asked.has(url) || asked.size >= MAX_STYLE_SHEETS || !/^https?:/.test(url)) return ''
    asked.add(url)
    const sheet = await fetchPage(url, signal).catch(() => undefined)
    if (!sheet) return ''
    const imported = [...sheet.text.matchAll(IMPORT)].map(([, href = '']) =>
      load(URL.parse(href, sheet.url)?.href ?? ''),
    )
    return [...(await Promise.all(imported)), sheet.text].join('\n')
  }
}
