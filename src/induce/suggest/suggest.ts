import { compileSelector } from '../../document/select.ts'
import { GleaneryError } from '../../errors.ts'
import type { OpenPage } from '../../extract/open-page.ts'
import type { Page } from '../../extract/types.ts'
import { MIN_SURE_SCORE } from '../discovery/scores.ts'
import { findSearchForm } from '../discovery/search-form.ts'
import type { Evidence } from '../discovery/types.ts'
import { createCollectionNamer } from '../schema/collection.ts'
import { detectLocale, pageText } from '../schema/locale.ts'
import { openPage } from '../schema/template.ts'
import { addAutoCandidate } from './auto.ts'
import { buildCandidate, type SuggestContext } from './candidate.ts'
import { completeCandidate } from './complete.ts'
import type { Finding } from './finding.ts'
import { findInMarkup } from './markup.ts'
import type { Candidate, Suggestions } from './shapes.ts'
import { findInJson, findInXml, findStructured } from './structured/structured-data.ts'

const MAX_CANDIDATES = 40
const SCRIPTS = compileSelector('script')
const MIN_TEXT_LENGTH = 200
const GARBLED =
  'Some characters could not be decoded, and values that hold them are null: set `fetch.charset`.'

const SEARCH_PAGE =
  'The page is a search form, whose template needs results: from a trial of its URL, or from a page of them.'

function isSearchPage(open: OpenPage, [best]: Candidate[]): boolean {
  const form = (best?.score ?? 0) < MIN_SURE_SCORE ? findSearchForm(open) : undefined
  return form?.isMain === true && !form.shown && !best?.trial
}

function findAll(pages: OpenPage[], { page }: OpenPage): Finding[] {
  if (page.kind === 'json') return findInJson(pages)
  if (page.kind === 'xml') return findInXml(pages)
  if (page.kind === 'text') return []
  return [...findInMarkup(pages), ...findStructured(pages)]
}

function explainNothingFound({ page, document }: OpenPage, text: string): string {
  if (page.kind === 'text')
    return 'Nothing was found: the page is plain text. Give examples of its values to learn from.'
  const isShell = text.length < MIN_TEXT_LENGTH && SCRIPTS.first(document) !== undefined
  return isShell
    ? 'Nothing was found: the page has scripts but almost no text. Try it rendered, or give the JSON that it loads.'
    : 'Nothing was found: the page has no table, repeated records, labelled values, main text or structured data.'
}

/** Finds the data on pages of one site, and gives a template for each find, best first. `evidence` comes from a trial. */
export function suggest(given: Page[], evidence?: Evidence): Suggestions {
  // A page given twice would make all of its data look like the site's template.
  const isUsable = ({ kind, text }: Page, at: number): boolean =>
    kind === given[0]?.kind && given.findIndex((other) => other.text === text) === at
  const pages = given.filter(isUsable).map(openPage)
  const [first] = pages
  if (!first) throw new GleaneryError('bad_request', 'Give at least one page')

  const text = pageText(first)
  const context: SuggestContext = {
    pages,
    locale: detectLocale(first),
    collectionFor: createCollectionNamer(first),
  }
  const found = findAll(pages, first)
    .sort((a, b) => b.score - a.score)
    .slice(0, MAX_CANDIDATES)
    .flatMap((finding) => buildCandidate(finding, context) ?? [])
  const candidates = addAutoCandidate(found, context).map((draft) =>
    completeCandidate(draft, pages, evidence),
  )
  const notes = [
    ...(isSearchPage(first, candidates)
      ? [SEARCH_PAGE]
      : candidates.length === 0
        ? [explainNothingFound(first, text)]
        : []),
    ...(text.includes('\ufffd') ? [GARBLED] : []),
    ...given
      .filter(({ kind }) => kind !== first.page.kind)
      .map(({ url, kind }) => `${url} was left out: it is ${kind}, unlike the first page.`),
    ...new Set(
      pages.flatMap(({ page, problems }) => problems.map(({ message }) => `${page.url}: ${message}.`)),
    ),
  ]
  return { candidates, ...(notes.length > 0 && { message: notes.slice(0, 5).join(' ') }) }
}
