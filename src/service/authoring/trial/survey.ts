// Decides what kind of site a page belongs to, and has that kind explored.
import { GleaneryError } from '../../../errors.ts'
import type { Page } from '../../../extract/types.ts'
import { MIN_PLAIN_LIST_SCORE, MIN_SURE_SCORE } from '../../../induce/discovery/scores.ts'
import { readsList } from '../../../induce/schema/template.ts'
import type { Template } from '../../../template/format/template.ts'
import { surveyList } from './list.ts'
import { surveyScripts } from './scripts.ts'
import { surveyForm, surveyShownSearch, widenList } from './search.ts'
import { surveySeries } from './series.ts'
import type { TrialSite } from './site.ts'
import type { Drafter, Survey } from './types.ts'

export interface Lead {
  /** The best template for the given pages, if they have data. */
  draft: Template | undefined
  /** How likely the draft is what the user wants, from 0 to 1. Below 1, other data may be looked for behind the page. */
  score: number
  drafter: Drafter
}

/** A list that has shown a second page, by any means. */
const isPaged = ({ read, route, site }: Survey, given: Page[]): boolean =>
  read.length > given.length || route.discover.next !== undefined || route.fetch !== site.fetch

/** `notes` gathers what a user should know of the guesses that could not be tried. */
export async function surveySite(
  site: TrialSite,
  given: Page[],
  { draft, score, drafter }: Lead,
  notes: string[],
): Promise<Survey | undefined> {
  const [page] = given as [Page]
  const isSure = score >= MIN_SURE_SCORE
  const { form, mayBeDrawn } = await site.run('inspect', page)
  const shown = form?.shown && draft && (await surveyShownSearch(site, form, draft))
  if (shown) return shown

  const list = draft && readsList(draft) ? await surveyList(site, draft, given) : undefined
  const hasPages = list !== undefined && isPaged(list, given)
  const usable = form && !form.shown && (form.isMain || !draft) ? form : undefined
  const wider = list && usable && (await widenList(list, usable))
  if (wider && wider !== list) return wider
  if (hasPages) return list

  // A list of popular searches may look as sure as any other, but a form with choices says what the page is for.
  const hasChoices = usable?.controls.some(({ kind }) => kind !== 'text')
  const searched =
    usable &&
    (!isSure || (list && hasChoices && score < 1)) &&
    (await surveyForm(site, usable, page, drafter))
  if (searched) return searched
  try {
    const mayDraw = mayBeDrawn && !isSure
    const drawn =
      mayDraw &&
      ((usable && hasChoices && (await surveyForm(site, usable, page, drafter, true))) ||
        (await surveyScripts(site, given, drafter)))
    if (drawn) return drawn
  } catch (error) {
    if (!(error instanceof GleaneryError)) throw error
    notes.push(`The page may be drawn by scripts, which could not be run: ${error.message}.`)
  }
  if (usable && !isSure) notes.push('No search that was tried with its form gave results.')
  return (
    (draft && (await surveySeries(site, draft, given, score < MIN_PLAIN_LIST_SCORE ? drafter : undefined))) ??
    list
  )
}
