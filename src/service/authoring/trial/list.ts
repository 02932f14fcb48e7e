// Finds where a list begins, and how it goes on.
import { errorMessage, GleaneryError } from '../../../errors.ts'
import type { Page } from '../../../extract/types.ts'
import type { PageRequest } from '../../../fetch/types.ts'
import { sampleEvenly } from '../../../induce/arrays.ts'
import { addPager, startAt } from '../../../induce/discovery/route.ts'
import type { ActionGuess, PagingClues } from '../../../induce/discovery/types.ts'
import { askAboutPaging, askAboutStart } from '../../../induce/trial/questions.ts'
import type { BrowserAction } from '../../../template/format/browser-action.ts'
import type { FetchOptions } from '../../../template/format/fetch.ts'
import type { DiscoverOptions, Template } from '../../../template/format/template.ts'
import type { Loaded, TrialSite } from './site.ts'
import { addIfNew, type ReadPage, type Survey } from './types.ts'
import { findPager, inspectPaging, readPage } from './walk.ts'

const MAX_PAGES = 12
const MAX_STEPS_BACK = 15
const MAX_INDEX_PAGES = 6
const MAX_REPEATS = 8

/** Adds a page to those that were read, if it has a row that they lack. */
async function addPage(site: TrialSite, draft: Template, url: string, read: ReadPage[]): Promise<boolean> {
  const outcome = await site.get({ url })
  return 'page' in outcome && addIfNew(read, await readPage(site, draft, outcome.page))
}

/** Goes back for as long as some link or some shorter URL gives other rows. */
async function findStart(
  site: TrialSite,
  draft: Template,
  given: ReadPage,
): Promise<{ start: ReadPage; clues: PagingClues; isReached: boolean }> {
  const seen = [given]
  for (;;) {
    const start = seen.at(-1) as ReadPage
    const clues = await inspectPaging(site, draft, start)
    if (seen.length > MAX_STEPS_BACK) return { start, clues, isReached: false }
    for (const url of clues.earlierPages) if (await addPage(site, draft, url, seen)) break
    if (seen.at(-1) === start)
      return { start, clues, isReached: clues.earlierPages.length === 0 || !site.budget.stoppedBecause }
  }
}

function addAction(fetch: FetchOptions | undefined, action: BrowserAction): FetchOptions {
  const render = typeof fetch?.render === 'object' ? fetch.render : {}
  return {
    ...fetch,
    render: { ...render, actions: [...(render.actions ?? []), { ...action, pages: 'list' }] },
  }
}

/** A button that may do anything is pressed only where the site takes the trial for a stranger. */
export function isSafeToTry({ fetch = {} }: TrialSite, { isBlind }: ActionGuess): boolean {
  return !isBlind || !(fetch.login ?? fetch.before ?? fetch.cookies ?? fetch.headers)
}

/** Does an action a few times in the browser. Throws `crawl_refused` if there is none. */
export async function tryAction(
  site: TrialSite,
  template: Template,
  action: BrowserAction,
  repeat: number,
  params?: Page['params'],
): Promise<Loaded | undefined> {
  const browser = site.with(addAction(site.fetch, { ...action, repeat }), template)
  const request = await browser.findFirstRequest(template, params)
  const outcome = request && (await browser.get(request))
  return outcome && 'page' in outcome ? outcome : undefined
}

/** For a list that no link continues: the click or the scrolling that adds rows to `start`, which is one of its pages. */
export async function findAction(survey: Survey, start: ReadPage): Promise<Survey> {
  const { site, draft, route } = survey
  const template = { ...draft, discover: route.discover }
  const others = route.questions?.filter(({ field }) => field !== '_paging') ?? []
  const guesses = await site.run('listPagingActions', { page: start.page, rowCount: start.rows.length })
  function ask(action: BrowserAction, cause: string): Survey {
    const question = askAboutPaging(start.rows.length, undefined, {
      fetch: addAction(site.fetch, action),
      cause,
    })
    return { ...survey, isComplete: false, route: { ...route, questions: [...others, question] } }
  }
  for (const guess of guesses) {
    const { action } = guess
    if (!isSafeToTry(site, guess))
      return ask(action, 'its label is unknown, and a click might change something in your account')
    let loaded: Loaded | undefined
    try {
      loaded = await tryAction(site, template, action, MAX_REPEATS, start.page.params)
    } catch (error) {
      if (!(error instanceof GleaneryError)) throw error
      return action.click ? ask(action, errorMessage(error)) : survey
    }
    const read = loaded && (await readPage(site, template, loaded.page))
    if (!read || new Set(read.rows).size <= start.rows.length) continue
    return {
      ...survey,
      route: { ...route, fetch: addAction(site.fetch, action), questions: others },
      read: survey.read.map((each) => (each === start ? read : each)),
      isComplete: survey.read.length === 1 && read.rows.length <= start.rows.length * MAX_REPEATS,
    }
  }
  return survey
}

/** The list that was read whole is only a part, if the other letters or years have other rows. */
async function followIndex(
  survey: Survey,
  { urls, follow }: NonNullable<PagingClues['index']>,
): Promise<Survey> {
  const { site, draft, route } = survey
  const read = [...survey.read]
  for (const url of sampleEvenly(urls, MAX_INDEX_PAGES)) await addPage(site, draft, url, read)
  const discover = addPager(route.discover, { follow })
  if (!discover || read.length === survey.read.length) return survey
  const questions = route.questions?.filter(({ field }) => field !== '_paging')
  return { ...survey, route: { ...route, discover, questions }, read, isComplete: false }
}

/** An API is asked as the page's script asked it: `requests` are that first request and, if seen, the one after it. */
export interface ApiRoute {
  discover: DiscoverOptions
  requests: PageRequest[]
}

export async function surveyList(
  site: TrialSite,
  draft: Template,
  given: Page[],
  api?: ApiRoute,
): Promise<Survey> {
  const reads: ReadPage[] = []
  const starts: Awaited<ReturnType<typeof findStart>>[] = []
  for (const page of given) {
    const read = await readPage(site, draft, page)
    reads.push(read)
    starts.push(
      api
        ? { start: read, clues: await inspectPaging(site, draft, read, api.requests), isReached: true }
        : await findStart(site, draft, read),
    )
  }
  const leading = starts.find(({ clues }) => clues.pagers.some(({ isBlind }) => !isBlind)) ?? starts[0]
  const { start, clues } = leading as (typeof starts)[number]
  const others = starts.filter((each) => each.start.rows.join() !== start.rows.join())
  const discover =
    api?.discover ?? startAt([start, ...others.map((each) => each.start)].map(({ page }) => page.url))
  const walk = await findPager(site, { ...draft, discover }, clues, { maxPages: MAX_PAGES })

  const read = [...walk.read]
  const { lastPage } =
    walk.isComplete || !read[0] ? {} : await inspectPaging(site, draft, read.at(-1) as ReadPage)
  if (lastPage) await addPage(site, draft, lastPage, read)
  for (const each of reads) addIfNew(read, each)
  const question = starts.every(({ isReached }) => isReached) ? walk.question : askAboutStart(start.page.url)
  const survey: Survey = {
    site,
    draft,
    route: {
      discover: walk.discover,
      ...(site.fetch && { fetch: site.fetch }),
      questions: question ? [question] : [],
    },
    read,
    blankPages: walk.blankPages,
    isComplete: walk.isComplete && !question && others.length === 0,
    unread: walk.unread,
  }
  const paged =
    walk.read.length === 1 && walk.isComplete ? await findAction(survey, walk.read[0] as ReadPage) : survey
  return clues.index && walk.isComplete ? followIndex(paged, clues.index) : paged
}
