import type { Crawl } from '../../crawl/shapes.ts'
import { GleaneryError } from '../../errors.ts'
import type { Template } from '../../template/format/template.ts'
import { findPlaceholders } from '../../template/parameters.ts'
import type { CrawlService, Services } from '../services.ts'
import type { ScopedKey } from './shapes.ts'

/** What the action `crawl` allows. */
export type ScopedCrawls = Pick<CrawlService, 'start' | 'list' | 'get' | 'watch' | 'cancel'>

/** The parameters that stand before the path of the template's URL, and so choose the site. */
function listHostParams({ discover }: Template): string[] {
  const url = 'url' in discover ? String(discover.url) : ''
  return findPlaceholders(url.replace('://', '').split(/[/?#]/)[0] as string)
}

export function restrictCrawls({ crawls, catalog, templates }: Services, key: ScopedKey): ScopedCrawls {
  const seesWhole = (name: string): boolean =>
    key.collections.includes(name) && !Object.hasOwn(key.where ?? {}, name)

  /** A crawl writes all the collections of its template, and its report tells of any of their records. */
  async function listTemplates(): Promise<string[]> {
    await catalog.refresh()
    const feeding = (isWhole: boolean): string[] =>
      catalog
        .all()
        .flatMap((collection) => (seesWhole(collection.name) === isWhole ? collection.templates : []))
    const barred = feeding(false)
    return feeding(true).filter((template) => !barred.includes(template))
  }

  /** An earlier version of the template may have fed other collections. */
  function present(crawl: Crawl): Crawl {
    const keep = <Entry extends { collection?: string }>(entries: Entry[]): Entry[] =>
      entries.filter(({ collection }) => collection === undefined || seesWhole(collection))
    const { kept, problems, health, collapses } = crawl
    return {
      ...crawl,
      kept: keep(kept),
      problems: keep(problems),
      health: keep(health),
      collapses: keep(collapses),
    }
  }

  async function get(id: string): Promise<Crawl> {
    const crawl = await crawls.get(id)
    if (!(await listTemplates()).includes(crawl.template))
      throw new GleaneryError('not_found', `There is no crawl "${id}"`)
    return present(crawl)
  }

  return {
    get,

    async start({ template, params, retry, ...others }) {
      const [other] = Object.entries(others).find(([, value]) => value) ?? []
      if (other) throw new GleaneryError('forbidden', `A crawl with \`${other}\` needs the admin key`)
      if (!(await listTemplates()).includes(template))
        throw new GleaneryError(
          'forbidden',
          'This key may crawl only a template whose collections are all its own, with no filter on them',
        )
      const host = listHostParams(await templates.get(template)).find((name) =>
        Object.hasOwn(params ?? {}, name),
      )
      if (host)
        throw new GleaneryError('forbidden', `params.${host} chooses the site, and needs the admin key`)
      if (retry !== undefined) await get(retry)
      return crawls.start({ template, params, retry })
    },

    async list(query) {
      const page = await crawls.list({ ...query, templates: await listTemplates() })
      return { ...page, crawls: page.crawls.map(present) }
    },

    async *watch(id, signal) {
      await get(id)
      for await (const crawl of crawls.watch(id, signal)) yield present(crawl)
    },

    async cancel(id) {
      await get(id)
      return present(await crawls.cancel(id))
    },
  }
}
