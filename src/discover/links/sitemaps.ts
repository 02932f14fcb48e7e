import { errorMessage } from '../../errors.ts'
import { describeFailure } from '../../fetch/errors.ts'
import { parseRobots } from '../../fetch/robots.ts'
import type { Session } from '../../fetch/types.ts'
import { parseHttpUrl, stripFragment } from '../../fetch/url.ts'
import { runWithTimeout } from '../../threads/run-with-timeout.ts'
import type { SeedContext } from '../types.ts'
import { readSitemap } from './sitemap-file.ts'

// As many as one index may list.
const MAX_SITEMAPS = 50_000
const MAX_NESTING = 5
const FILTER_TIMEOUT_MS = 5000

/** What the origins' robots.txt announce, or else /sitemap.xml. */
export async function findSitemaps(start: string[], session: Session): Promise<string[]> {
  const origins = new Set(start.map((url) => new URL(url).origin))
  const lists = [...origins].map(async (origin) => {
    const result = await session.fetchFile(`${origin}/robots.txt`)
    const announced = result.outcome === 'page' ? parseRobots(origin, result.body).sitemaps : []
    return resolve(announced.length > 0 ? announced : ['/sitemap.xml'], origin)
  })
  return (await Promise.all(lists)).flat()
}

/** The URLs in each sitemap and in those that it lists. One that cannot be read is a failed page. */
export async function* pagesInSitemaps(
  urls: string[],
  isInScope: (url: string) => boolean,
  context: SeedContext,
): AsyncGenerator<string[]> {
  // A map also iterates over what is added meanwhile, and never holds a URL twice.
  const depths = new Map(urls.map((url) => [url, 0]))
  for (const [url, depth] of depths) {
    try {
      const result = await context.session.fetchFile(url)
      if (result.outcome !== 'page') throw new Error(describeFailure(result))
      const { pages, sitemaps, isTruncated } = readSitemap(result.body)
      yield filterWithTimeout(resolve(pages, result.url), isInScope)
      for (const listed of resolve(sitemaps, result.url)) {
        if (depths.has(listed)) continue
        if (depth === MAX_NESTING || depths.size >= MAX_SITEMAPS) {
          throw new Error(`Indexes may nest ${MAX_NESTING} deep and list ${MAX_SITEMAPS} sitemaps`)
        }
        depths.set(listed, depth + 1)
      }
      if (isTruncated) throw new Error('It ends before its closing tag')
    } catch (error) {
      await context.reportFailure(url, `Sitemap: ${errorMessage(error)}`)
    }
  }
}

/** A runaway regex fails this sitemap rather than blocking the thread. */
function filterWithTimeout(urls: string[], test: (url: string) => boolean): string[] {
  try {
    return runWithTimeout(() => urls.filter(test), FILTER_TIMEOUT_MS)
  } catch {
    throw new Error(`The \`follow\` patterns took over ${FILTER_TIMEOUT_MS} ms on its URLs`)
  }
}

function resolve(urls: string[], base: string): string[] {
  return urls.flatMap((url) => parseHttpUrl(stripFragment(url), base)?.href ?? [])
}
