import type { DiscoverOptions } from '../../template/format/template.ts'

export type ModelName = 'page' | 'links' | 'sequence' | 'form'

const MIN_LAST_NUMBER = 100

export function getModelName({ type, maxDepth, sitemap }: DiscoverOptions): string {
  return type === 'links' && maxDepth === 0 && !sitemap ? 'page' : type
}

/** The last number of the path or query becomes the counter. */
function guessSequence({ origin, pathname, search }: URL): DiscoverOptions {
  const [, before, digits, after] = /^(.*(?<!%\w?)(?<!\d))(\d+)(.*)$/.exec(pathname + search) ?? []
  if (digits === undefined) {
    return {
      type: 'sequence',
      url: origin + pathname + search,
      params: { page: { from: 1, to: MIN_LAST_NUMBER } },
    }
  }
  const pad = digits.length > 1 && digits.startsWith('0') ? digits.length : undefined
  const id = { from: Math.min(1, Number(digits)), to: Math.max(Number(digits), MIN_LAST_NUMBER), pad }
  return { type: 'sequence', url: `${origin}${before}{id}${after}`, params: { id } }
}

function guessForm({ origin, pathname, searchParams }: URL): DiscoverOptions {
  const params = [...searchParams.keys()].map((name) => [name, searchParams.getAll(name)])
  return { type: 'form', url: origin + pathname, params: Object.fromEntries(params) }
}

/** A first guess at a discovery model's options, from the URL of one page. */
export function guessDiscovery(model: ModelName, pageUrl: string): DiscoverOptions {
  const url = new URL(URL.canParse(pageUrl) ? pageUrl : 'https://example.com/')
  if (model === 'sequence') return guessSequence(url)
  if (model === 'form') return guessForm(url)
  return { type: 'links', start: [url.href], ...(model === 'page' && { maxDepth: 0 }) }
}
