// All that runs an admin's expressions on a site's text runs here, where it can be stopped.
import { LRUCache } from 'lru-cache'
import { addressRulesOf } from '../../discover/address-rules.ts'
import type { AddressRules } from '../../discover/types.ts'
import { messageOf } from '../../errors.ts'
import { compileTemplate } from '../../extract/compile.ts'
import type { Extractor, Page } from '../../extract/types.ts'
import { ReplyText } from '../../fetch/decode.ts'
import { serveTasks } from '../../threads/tasks.ts'
import type { PageToRead, Reading, ReadResult, Recipe } from './reading.ts'

interface Compiled {
  extractor: Extractor
  charset: string | undefined
  rules: AddressRules
}

async function compile({ template, plugins }: Recipe): Promise<Compiled> {
  return {
    extractor: compileTemplate(template),
    charset: template.fetch?.charset,
    rules: plugins ? await addressRulesOf(template.discover, plugins) : {},
  }
}

const recipes = new LRUCache<string, Promise<Compiled>>({
  max: 16,
  memoMethod: (json) => compile(JSON.parse(json)),
})

function readingOf({ extractor, rules }: Compiled, page: Page, group: number | undefined): Reading {
  const { url } = page
  if (group !== undefined) {
    const { values, problems } = extractor.readDetail(page, group)
    return { url, detail: values, problems, records: [], rejected: 0, emptyGroups: [], links: [] }
  }
  const records = rules.extracts?.(url) ?? true
  const extraction = extractor.read(page, { records, links: rules.follows !== undefined })
  const links = extraction.links.filter((link) => rules.follows?.(link))
  return { ...extraction, links, url, linksOnly: !records || undefined }
}

function readPage(compiled: Compiled, fetched: PageToRead): ReadResult {
  const { url, params, requestKey, body } = fetched
  if (fetched.redirected && !compiled.rules.follows?.(url)) {
    return { state: 'skipped', cause: `It redirects to ${url}, which is not to be followed` }
  }
  const reply = new ReplyText(body, fetched.contentType, compiled.charset)
  const page: Page = Object.assign(reply, { url, params, requestKey })
  page.encoding = fetched.siteEncoding ?? page.encoding
  return { reading: JSON.stringify(readingOf(compiled, page, fetched.group)) }
}

const tasks = {
  start: (): void => {},
  async read(
    { recipe, pages }: { recipe: string; pages: PageToRead[] },
    nextStep: () => void,
  ): Promise<ReadResult[]> {
    const compiled = await recipes.memo(recipe)
    return pages.map((page): ReadResult => {
      nextStep()
      try {
        return readPage(compiled, page)
      } catch (error) {
        return { state: 'failed', cause: messageOf(error) }
      }
    })
  },
}

export type ReaderTasks = typeof tasks
export default serveTasks(tasks)
