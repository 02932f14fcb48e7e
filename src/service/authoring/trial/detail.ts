// Fetches some of the pages that a list's records link to, and has their fields added.
import type { Page } from '../../../extract/types.ts'
import { sampleEvenly } from '../../../induce/arrays.ts'
import type { LearnAnswer } from '../../../induce/examples/shapes.ts'
import type { LearnInput } from '../../../induce/examples/types.ts'
import { readsList } from '../../../induce/schema/template.ts'
import type { Candidate } from '../../../induce/suggest/shapes.ts'
import { ignoreRefusal, type TrialSite } from './site.ts'
import type { Survey } from './types.ts'

const SAMPLED_DETAILS = 5

/** The items whose page could be read, each with that page. */
async function fetchDetails<Item>(
  site: TrialSite,
  items: Item[],
  getUrl: (item: Item) => string,
): Promise<{ item: Item; page: Page }[]> {
  const found = []
  for (const item of items) {
    const outcome = await site.get({ url: getUrl(item) }, 'detail')
    if ('page' in outcome) found.push({ item, page: outcome.page })
  }
  return found
}

export async function addDetail(candidate: Candidate, { site, draft, read }: Survey): Promise<Candidate> {
  const { template, questions = [] } = candidate
  const pages = read.map(({ page }) => page)
  const links = readsList(draft) ? await site.run('findDetailLinks', { template, pages }) : undefined
  if (!links) return candidate
  const sample = sampleEvenly(links.records, SAMPLED_DETAILS)
  const found = await fetchDetails(site, sample, (record) => String(record[links.field]))
  if (found.length * 2 <= sample.length) return candidate
  const input = {
    field: links.field,
    pages,
    records: found.map(({ item }) => item),
    details: found.map(({ page }) => page),
  }
  const whole = await site
    .run('addDetail', { ...input, proposal: { template, questions } })
    .catch(ignoreRefusal)
  if (!whole) return candidate
  return {
    ...candidate,
    template: whole.template,
    ...(whole.questions.length > 0 && { questions: whole.questions }),
  }
}

export async function addLearnedDetail(
  answer: LearnAnswer,
  { examples: given, locale }: LearnInput,
  { site, draft }: Survey,
): Promise<LearnAnswer> {
  const isMissing = readsList(draft) && answer.report.notFound.length > 0
  const missing = isMissing && (await site.run('findMissingValues', { answer, examples: given }))
  if (!missing) return answer
  const examples = (await fetchDetails(site, missing.examples, ({ url }) => url)).map(({ item, page }) => ({
    page,
    records: [item.record],
  }))
  const pages = (await fetchDetails(site, missing.others, String)).map(({ page }) => page)
  const input = { answer, lists: given.map(({ page }) => page), examples, pages, locale }
  return (examples.length > 0 && (await site.run('learnDetail', input).catch(ignoreRefusal))) || answer
}
