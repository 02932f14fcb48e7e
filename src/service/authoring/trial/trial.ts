// `suggest` and `learn`, with their templates tested on more pages of the site.
import { differenceBy, isEqual, partition, pick, uniq } from 'es-toolkit'
import { isConvertedFile } from '../../../document/sheet/to-html.ts'
import { errorFromIssues, GleaneryError } from '../../../errors.ts'
import type { Page } from '../../../extract/types.ts'
import { sampleEvenly } from '../../../induce/arrays.ts'
import type { Evidence } from '../../../induce/discovery/types.ts'
import type { LearnAnswer } from '../../../induce/examples/shapes.ts'
import type { LearnInput } from '../../../induce/examples/types.ts'
import { isArticle, readsList } from '../../../induce/schema/template.ts'
import type { Candidate, Suggestions } from '../../../induce/suggest/shapes.ts'
import { listCorrections } from '../../../induce/trial/corrections.ts'
import type { Trial } from '../../../induce/trial/shapes.ts'
import type { Group } from '../../../template/format/group.ts'
import type { Template } from '../../../template/format/template.ts'
import type { PageInput } from '../../shapes.ts'
import { addDetail, addLearnedDetail } from './detail.ts'
import { ignoreRefusal, type TrialSite } from './site.ts'
import { surveySite } from './survey.ts'
import type { Drafter, Survey } from './types.ts'

const MAX_INDUCED_PAGES = 6
const LAYOUT = ['each', 'table', 'json', 'within', 'regex', 'auto'] as (keyof Group)[]

/** A page that was given with its content is not fetched, so its site is left alone unless a trial is asked for. */
export function wantsTrial(asked: boolean | undefined, inputs: PageInput[], pages: Page[]): boolean {
  const [{ html, text, base64 }] = inputs as [PageInput]
  if (asked && inputs.some(({ url }) => url === undefined))
    throw errorFromIssues('bad_request', [{ path: 'trial', message: 'needs the `url` of each page' }])
  const isFile = (page: Page): boolean => page.kind === 'text' || isConvertedFile(page)
  return (
    (asked ?? (inputs.every(({ url }) => url) && (html ?? text ?? base64) === undefined)) &&
    !pages.some(isFile)
  )
}

function toEvidence({ route, read, blankPages, isComplete }: Survey): Evidence {
  return { route, pages: read.map(({ page }) => page), blankPages, isComplete }
}

/** The pages from which the template is written again: those that it came from, those that it misreads, and some others. */
function choosePages({ read, sources }: Survey, given: Page[]): Page[] {
  const own = (sources ?? given).map(
    (page) => read.find((each) => each.page.text === page.text)?.page ?? page,
  )
  const misread = read.filter(({ problems }) => problems > 0).slice(0, MAX_INDUCED_PAGES / 2)
  const others = [...misread, ...sampleEvenly(read, MAX_INDUCED_PAGES - misread.length)].map(
    ({ page }) => page,
  )
  const more = differenceBy(uniq(others), own, ({ text }) => text)
  return [...own, ...more.slice(0, Math.max(0, MAX_INDUCED_PAGES - own.length))]
}

function report<Tried extends { template: Template; trial?: Trial }>(
  tried: Tried,
  before: Template | undefined,
  { site, unread }: Survey,
): Tried {
  if (!tried.trial) return tried
  const { requests, stoppedBecause = unread && `A page could not be read: ${unread}` } = site.budget
  const corrections = listCorrections(before, tried.template)
  return {
    ...tried,
    trial: { ...tried.trial, requests, corrections, ...(stoppedBecause && { stoppedBecause }) },
  }
}

/** The candidate that has become of the draft, now that more pages are known. It may have found more rows, but not fewer. */
function findSuccessor(candidates: Candidate[], { draft, read }: Survey): Candidate | undefined {
  const getLayout = ({ extract }: Template): Partial<Group> => pick(extract[0] as Group, LAYOUT)
  const compareRows = ({ trial }: Candidate): number[] =>
    read.map(({ rows }, at) => (trial?.pages[at]?.rows ?? 0) - rows.length)
  const fitting = candidates.filter(
    (each) =>
      each.trial &&
      isArticle(each.template) === isArticle(draft) &&
      compareRows(each).every((more) => more >= 0),
  )
  return (
    fitting.find(
      (each) =>
        isEqual(getLayout(each.template), getLayout(draft)) ||
        compareRows(each).every((more) => more === 0) ||
        (each === candidates[0] && readsList(draft)),
    ) ?? candidates.find((each) => each.trial && isEqual(getLayout(each.template), getLayout(draft)))
  )
}

export async function suggestWithTrial(site: TrialSite, given: Page[]): Promise<Suggestions> {
  const first = await site.run('suggest', { pages: given })
  const [best] = first.candidates
  const drafter: Drafter = async (pages) =>
    (await site.run('suggest', { pages }).catch(ignoreRefusal))?.candidates.map(({ template }) => template) ??
    []
  const notes = first.message ? [first.message] : []
  const survey = await surveySite(
    site,
    given,
    { draft: best?.template, score: Math.min(best?.score ?? 0, 0.99), drafter },
    notes,
  )
  if (!survey?.read[0]) return { ...first, ...(notes.length > 0 && { message: notes.join(' ') }) }

  const evidence = toEvidence(survey)
  const own = survey.sources ?? given
  // Where more pages mislead the search for records, those that the draft came from are kept to.
  for (const pages of [choosePages(survey, given), own]) {
    const { candidates, message } = await site.run('suggest', { pages, evidence })
    const successor = findSuccessor(candidates, survey)
    if (!successor) continue
    const whole = await addDetail({ ...successor, score: (candidates[0] as Candidate).score }, survey)
    const others = candidates.filter((each) => each !== successor)
    const tried = [whole, ...others].map((each) =>
      report(each, each === whole && !survey.sources ? best?.template : undefined, survey),
    )
    return {
      candidates: [...tried, ...(survey.sources ? first.candidates : [])],
      ...(message && { message }),
    }
  }
  return first
}

export async function learnWithTrial(site: TrialSite, input: LearnInput): Promise<LearnAnswer> {
  const { examples, pages: unlabelled = [] } = input
  const origin = new URL(examples[0]?.page.url as string).origin
  // A page that was given without its URL is no place on the site.
  const [onSite, elsewhere] = partition(unlabelled, ({ url }) => new URL(url).origin === origin)
  const given = [...examples.map(({ page }) => page), ...onSite]
  const withPages = (pages: Page[]): LearnInput => ({
    ...input,
    examples: examples.map((example, at) => ({ ...example, page: pages[at] as Page })),
    pages: [...pages.slice(examples.length), ...elsewhere.filter(({ kind }) => kind === pages[0]?.kind)],
  })
  const first = await site.run('learn', input).catch((error: unknown) => {
    if (error instanceof GleaneryError && error.code === 'examples_invalid') return error
    throw error
  })
  const learned = first instanceof GleaneryError ? undefined : first
  const drafter: Drafter = async (pages) => {
    const answer =
      pages.length === given.length
        ? await site.run('learn', withPages(pages)).catch(ignoreRefusal)
        : undefined
    return answer && answer.report.notFound.length === 0 ? [answer.template] : []
  }
  const score = learned?.report.notFound.length === 0 ? 1 : 0
  const notes: string[] = []
  const survey = await surveySite(site, given, { draft: learned?.template, score, drafter }, notes)
  if (!survey?.read[0]) {
    if (!learned) throw first
    return { ...learned, report: { ...learned.report, warnings: [...learned.report.warnings, ...notes] } }
  }
  const answer = await site.run('learn', {
    ...withPages(choosePages(survey, given)),
    evidence: toEvidence(survey),
  })
  return report(
    await addLearnedDetail(answer, withPages(survey.sources ?? given), survey),
    survey.sources ? undefined : learned?.template,
    survey,
  )
}
