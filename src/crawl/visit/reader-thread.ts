// All that runs an admin's expressions on a site's text runs here, where it can be stopped.
import { LRUCache } from 'lru-cache'
import xxhash from 'xxhash-wasm'
import { addressRulesOf } from '../../discover/address-rules.ts'
import type { AddressRules } from '../../discover/types.ts'
import { messageOf } from '../../errors.ts'
import { compileTemplate } from '../../extract/compile.ts'
import type { Extractor, Page } from '../../extract/types.ts'
import { ReplyText } from '../../fetch/decode.ts'
import { serveTasks } from '../../threads/tasks.ts'
import type { PageToRead, Reading, ReadResult, Recipe } from './reading.ts'

const { h64, h64Raw } = await xxhash()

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
  // The address is a part of what is read, as links resolve against it.
  const digest = h64Raw(body, h64(url)).toString(36)
  if (digest === fetched.knownDigest) return { digest }
  const reply = new ReplyText(body, fetched.contentType, compiled.charset)
  const page: Page = Object.assign(reply, { url, params, requestKey })
  page.encoding = fetched.siteEncoding ?? page.encoding
  return { digest, reading: JSON.stringify(readingOf(compiled, page, fetched.group)) }
}

const tasks = {
  start: (): void => {},
  async read(
    { recipe, pages }: { recipe: string; pages: PageToRead[] },
    nextStep: () => void,
  ): Promise<ReadResult[]> {
    const compiled = await recipes.memo(recipe)
    const results = pages.map((page): ReadResult => {
      nextStep()
      try {
        return readPage(compiled, page)
      } catch (error) {
        return { state: 'failed', cause: messageOf(error) }
      }
    })
    // Moving the bodies to nowhere frees them now. Left to the collector, they would set off full collections.
    structuredClone(undefined, { transfer: pages.map(({ body }) => body.buffer) })
    return results
  },
}

export type ReaderTasks = typeof tasks
export default serveTasks(tasks)
