// For a page that scripts draw: the API that they ask, or else the browser.
import type { Page } from '../../../extract/types.ts'
import type { ListRequest } from '../../../fetch/types.ts'
import { fractionWhere } from '../../../induce/arrays.ts'
import { writeApiDiscovery } from '../../../induce/discovery/api.ts'
import { startAt } from '../../../induce/discovery/route.ts'
import { readsList } from '../../../induce/schema/template.ts'
import { MOST } from '../../../induce/weights.ts'
import type { Template } from '../../../template/format/template.ts'
import { isSafeToTry, surveyList, tryAction } from './list.ts'
import { surveySeries } from './series.ts'
import type { Loaded, TrialSite } from './site.ts'
import { collectRows, type Drafter, type ReadPage, type Survey } from './types.ts'
import { readPage } from './walk.ts'

const MAX_TRIED_REQUESTS = 5
const MIN_TELLING_LENGTH = 3

/** Whether most rows that the page shows have a text that one of the API's has too. */
function holdsRows(api: ReadPage, shown: ReadPage): boolean {
  const source = api.rows.join()
  const isInApi = (value: unknown): boolean =>
    typeof value === 'string' &&
    value.length >= MIN_TELLING_LENGTH &&
    source.includes(JSON.stringify(value).slice(1, -1))
  return (
    api.rows.length >= shown.rows.length * MOST &&
    fractionWhere(shown.rows, (row) => Object.values(JSON.parse(row)).some(isInApi)) >= MOST
  )
}

/** The request is sent again with no browser and none of the page's tokens, as a crawl would send it. */
async function surveyApi(
  plain: TrialSite,
  request: ListRequest,
  later: ListRequest[],
  shown: ReadPage,
  drafter: Drafter,
): Promise<Survey | undefined> {
  const site = request.headers
    ? plain.with({ headers: request.headers }, { discover: writeApiDiscovery(request) })
    : plain
  const { headers: _, ...sent } = request
  const outcome = await site.get(sent)
  if ('failure' in outcome || outcome.page.kind !== 'json') return undefined
  const getPath = ({ url }: ListRequest): string => new URL(url).pathname
  const second = later.find(
    (other) =>
      getPath(other) === getPath(request) && (other.url !== request.url || other.body !== request.body),
  )
  for (const draft of (await drafter([outcome.page])).filter(readsList)) {
    if (!holdsRows(await readPage(site, draft, outcome.page), shown)) continue
    const api = { discover: writeApiDiscovery(request), requests: [request, ...(second ? [second] : [])] }
    return { ...(await surveyList(site, draft, [outcome.page], api)), sources: [outcome.page] }
  }
  return undefined
}

/** Undefined if the scripts add no data. Throws `crawl_refused` if there is no browser. */
export async function surveyScripts(
  plain: TrialSite,
  given: Page[],
  drafter: Drafter,
): Promise<Survey | undefined> {
  const browser = plain.with({ render: true })
  const loaded: Loaded[] = []
  for (const { url } of given) {
    const outcome = await browser.get({ url })
    if ('failure' in outcome) return undefined
    loaded.push(outcome)
  }
  const sources = loaded.map(({ page }) => page)
  const [{ page, response }] = loaded as [Loaded]
  const [draft] = await drafter(sources)
  if (!draft) return undefined
  const [shown, bare] = [await readPage(browser, draft, page), await readPage(plain, draft, given[0] as Page)]
  if (shown.rows.every((row) => bare.rows.includes(row))) return undefined
  if (!readsList(draft)) return { ...((await surveySeries(browser, draft, sources)) as Survey), sources }

  const requests = given.length === 1 ? (response.listRequests ?? []).slice(0, MAX_TRIED_REQUESTS) : []
  const guesses =
    requests.length > 0 ? await plain.run('listPagingActions', { page, rowCount: shown.rows.length }) : []
  const action = guesses.find((guess) => isSafeToTry(plain, guess))?.action
  const template: Template = { ...draft, discover: startAt([page.url]) }
  const longer = action && (await tryAction(browser, template, action, 1))
  const rowCount = longer
    ? collectRows([await readPage(browser, draft, longer.page), shown]).size
    : shown.rows.length
  for (const request of requests) {
    const api = await surveyApi(plain, request, longer?.response.listRequests ?? [], shown, drafter)
    if (api && collectRows(api.read).size >= rowCount && !api.route.questions?.length) return api
  }
  return { ...(await surveyList(browser, draft, sources)), sources }
}
