// Tries the plans for a search form, and finds the list in its results.
import { maxBy, uniq, uniqBy, xor } from 'es-toolkit'
import type { Page } from '../../../extract/types.ts'
import { sampleEvenly } from '../../../induce/arrays.ts'
import type { ChoiceControl } from '../../../induce/discovery/search-controls.ts'
import type { SearchForm } from '../../../induce/discovery/search-form.ts'
import {
  holdChoices,
  listSearchPlans,
  type SearchPlan,
  typeInBrowser,
} from '../../../induce/discovery/search-plan.ts'
import type { PagingClues } from '../../../induce/discovery/types.ts'
import { readsList } from '../../../induce/schema/template.ts'
import type { Params } from '../../../template/format/common.ts'
import type { Template } from '../../../template/format/template.ts'
import { findAction } from './list.ts'
import type { TrialSite } from './site.ts'
import { collectRows, type Drafter, type ReadPage, type Survey } from './types.ts'
import { findPager, inspectPaging, readPage, walkList } from './walk.ts'

/** So many searches are made even if the first has shown the pager. */
const MIN_SEARCHES = 6
const MAX_DRAFTED_PAGES = 3
const MAX_TRIED_DRAFTS = 3
const MAX_PAGES_OF_SEARCH = 4
const MAX_WALKED_SEARCHES = 8
const MAX_COMPARED_SEARCHES = 4
/** Where no search that was tried has a second page, others may. The standard's link costs nothing if it is not there. */
const STANDARD_NEXT = 'a[rel~="next"]'

interface Results extends ReadPage {
  search: Params
  clues: PagingClues
}

const showsPager = ({ clues }: Results): boolean => clues.pagers.some(({ isBlind }) => !isBlind)

async function submit(site: TrialSite, { route }: SearchPlan, search: Params): Promise<Page | undefined> {
  const request = await site.findFirstRequest(
    { name: 'trial', discover: route.discover, extract: [] },
    search,
  )
  const outcome = request && (await site.get(request))
  return outcome && 'page' in outcome ? outcome.page : undefined
}

/** The first draft that reads from the results something that the form's own page lacks, and more than a complaint. */
async function draftFromResults(
  site: TrialSite,
  plan: SearchPlan,
  formPage: Page,
  drafter: Drafter,
): Promise<Pick<Survey, 'draft' | 'sources'> | undefined> {
  const pages: Page[] = []
  for (const search of plan.searches.slice(0, MIN_SEARCHES))
    pages.push(...[(await submit(site, plan, search)) ?? []].flat())
  const sources = uniqBy(pages, ({ text }) => text)
    .filter(({ text }) => text !== formPage.text)
    .sort((a, b) => b.text.length - a.text.length)
    .slice(0, MAX_DRAFTED_PAGES)
  for (const draft of sources.length > 0 ? (await drafter(sources)).slice(0, MAX_TRIED_DRAFTS) : []) {
    const [own, results] = [
      await readPage(site, draft, formPage),
      await readPage(site, draft, sources[0] as Page),
    ]
    const isData = results.filled > 1 && (readsList(draft) || sources.length > 1)
    if (isData && results.rows.some((row) => !own.rows.includes(row))) return { draft, sources }
  }
  return undefined
}

/** Choices that change nothing, such as which index is searched. Going through them would store each row many times. */
async function findIdleChoices(
  site: TrialSite,
  plan: SearchPlan,
  template: Template,
  { search, rows }: Results,
): Promise<ChoiceControl[]> {
  const idle: ChoiceControl[] = []
  for (const choice of plan.choices) {
    const others = choice.options.filter(([value]) => !Object.values(search).includes(value))
    let isIdle = others.length > 0
    for (const [value] of sampleEvenly(others, 2)) {
      const page = isIdle && (await submit(site, plan, { ...search, [choice.name]: value }))
      isIdle = Boolean(page) && xor(rows, (await readPage(site, template, page as Page)).rows).length === 0
    }
    if (isIdle) idle.push(choice)
  }
  return idle
}

async function surveyPlan(site: TrialSite, plan: SearchPlan, draft: Template): Promise<Survey | undefined> {
  const template = { ...draft, discover: plan.route.discover }
  const all: Results[] = []
  let isComplete = plan.isWhole
  for (const search of plan.searches) {
    const page =
      all.length >= MIN_SEARCHES && all.some(showsPager) ? undefined : await submit(site, plan, search)
    const read = page && (await readPage(site, template, page))
    if (read) all.push({ ...read, search, clues: await inspectPaging(site, template, read) })
    else isComplete = false
  }
  const found = all.filter(({ rows }) => rows.length > 0)
  const longest = maxBy(found, (each) => each.rows.length + Number(showsPager(each)) / 2)
  if (!longest) return undefined
  const idle = plan.route.fetch ? [] : await findIdleChoices(site, plan, template, longest)
  // A form that a script handles gives the same page whatever it is sent.
  if (
    idle.length > 0 &&
    found.every(({ rows }) => rows.join() === longest.rows.join()) &&
    idle.length === plan.form.controls.length
  )
    return undefined
  if (idle.length > 0) return surveyPlan(site, holdChoices(plan, idle), draft)

  const options = { maxPages: MAX_PAGES_OF_SEARCH * (found.length === 1 ? 3 : 1) }
  const walk = await findPager(
    site,
    template,
    readsList(draft) ? longest.clues : { earlierPages: [], pagers: [] },
    { ...options, params: longest.search },
  )
  const { discover, question } = walk
  const isPaged = discover.next !== undefined
  const read: ReadPage[] = [...walk.read]
  let walked = 1
  for (const each of found.filter((other) => other !== longest)) {
    const mayGoOn = isPaged && (each.rows.length === longest.rows.length || showsPager(each))
    const more =
      mayGoOn && walked++ < MAX_WALKED_SEARCHES
        ? await walkList(site, { ...draft, discover }, { ...options, params: each.search })
        : undefined
    read.push(...(more?.read ?? [each]))
    if (mayGoOn && !more?.isComplete) isComplete = false
  }
  const survey: Survey = {
    site,
    draft,
    route: {
      ...plan.route,
      ...(site.fetch && { fetch: site.fetch }),
      discover,
      questions: [...(plan.route.questions ?? []), ...(question ? [question] : [])],
    },
    read,
    blankPages: [...all.flatMap(({ rows, page }) => (rows.length > 0 ? [] : page)), ...walk.blankPages],
    isComplete: isComplete && walk.isComplete && !question && !plan.route.questions?.length,
    unread: walk.unread,
  }
  if (isPaged || !walk.read[0] || !readsList(draft)) return survey
  const acted = await findAction(survey, walk.read[0])
  return acted !== survey || isComplete
    ? acted
    : { ...survey, route: { ...survey.route, discover: { ...discover, next: STANDARD_NEXT } } }
}

/** Whether some narrower searches give rows that a survey lacks, as they do where a site limits its lists. */
async function findsMore(survey: Survey, plan: SearchPlan): Promise<boolean> {
  const { site, draft, read, isComplete, route } = survey
  if (!isComplete && !route.questions?.some(({ field }) => field === '_paging')) return false
  const known = collectRows(read)
  for (const search of plan.searches.slice(-MAX_COMPARED_SEARCHES)) {
    const page = await submit(site, plan, search)
    if (page && (await readPage(site, draft, page)).rows.some((row) => !known.has(row))) return true
  }
  return false
}

/** Whether narrower searches give the same rows, each once, and so add a value that the rows do not show. */
function tellsMore(narrow: Survey, broad: Survey): boolean {
  const rows = narrow.read.flatMap((each) => each.rows)
  const showsSearch = ({ page, rows: own }: ReadPage): boolean =>
    Object.values(page.params ?? {}).every((value) =>
      own.every((row) => row.toLowerCase().includes(String(value).toLowerCase())),
    )
  return (
    narrow.isComplete &&
    rows.length === broad.read.flatMap((each) => each.rows).length &&
    xor(rows, [...collectRows(broad.read)]).length === 0 &&
    !narrow.read.every(showsSearch)
  )
}

/** A page of results may not be there tomorrow, so the form is taken from a page that leads to it, if one has it too. */
async function findFormPage(site: TrialSite, form: SearchForm): Promise<SearchForm> {
  for (const url of uniq(
    [new URL(form.action).pathname, '.', '/'].map((path) => new URL(path, form.url).href),
  )) {
    const outcome = await site.get({ url })
    const other = 'page' in outcome ? (await site.run('inspect', outcome.page)).form : undefined
    const hasControls = form.controls.every(({ name }) =>
      other?.controls.some((control) => control.name === name),
    )
    if (other && hasControls && new URL(other.action).pathname === new URL(form.action).pathname)
      return { ...form, url: other.url, selector: other.selector }
  }
  return form
}

/** The first plan that gives rows, or a later one that gives or tells more. `known` is a list that needs no search. */
async function tryPlans(
  plans: SearchPlan[],
  tryPlan: (plan: SearchPlan, draft?: Template) => Promise<Survey | undefined>,
  known?: Survey,
): Promise<Survey | undefined> {
  let best = known
  for (const plan of plans) {
    const isNeeded = !best || (await findsMore(best, plan))
    if (!isNeeded && (best === known || !best?.isComplete || !plan.isWhole)) break
    const survey = await tryPlan(plan, best?.draft)
    if (survey && (isNeeded || tellsMore(survey, best as Survey)))
      best = { sources: best?.sources, ...survey }
    if (best && !plan.isBroad) break
  }
  return best
}

/** For a page that shows one search of its form. */
export async function surveyShownSearch(
  site: TrialSite,
  form: SearchForm,
  draft: Template,
): Promise<Survey | undefined> {
  return tryPlans(listSearchPlans(await findFormPage(site, form)), (plan) => surveyPlan(site, plan, draft))
}

/** For a page that has a form and no results. In a browser, this throws `crawl_refused` if there is none. */
export function surveyForm(
  plain: TrialSite,
  form: SearchForm,
  page: Page,
  drafter: Drafter,
  inBrowser = false,
): Promise<Survey | undefined> {
  const plans = listSearchPlans(form)
  return tryPlans(inBrowser ? plans.map(typeInBrowser) : plans, async (plan, draft) => {
    const { fetch, discover } = plan.route
    const site = fetch ? plain.with(fetch, { discover }) : plain
    const drafted = draft ? { draft } : await draftFromResults(site, plan, page, drafter)
    const survey = drafted && (await surveyPlan(site, plan, drafted.draft))
    return survey && { ...survey, ...drafted }
  })
}

/** For a list with a form above it, which may only narrow it, or may lead to other lists like it. */
export async function widenList(list: Survey, form: SearchForm): Promise<Survey> {
  const { site, draft } = list
  const plans = listSearchPlans(form).filter(({ searches }) => searches.length > 1)
  const mustChoose = form.controls.some((control) =>
    control.kind === 'choice' ? control.any === undefined : control.kind === 'date' && control.value,
  )
  const known = mustChoose && !list.isComplete ? undefined : list
  return (await tryPlans(plans, (plan) => surveyPlan(site, plan, draft), known)) ?? list
}
