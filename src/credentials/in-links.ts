// A link may be followed by another process or a later crawl, which never had the session that the link repeats. So
// what is known of its credentials is noted where it is found, and goes with its request.
import { unescape as decodeLeniently } from 'node:querystring'
import { groupBy, uniq, uniqBy } from 'es-toolkit'
import { getValueFinder } from './known-values.ts'
import { mayHoldCredential } from './prefilter.ts'
import { type Credential, isCredential, isDistinctive, isLikelyToken } from './recognize.ts'

const PAIR = /[?&;]([\w.%[\]-]+)=([^&#;?]+)/g
/** Another parameter, or a path with a number or several segments. */
const NAMES_PAGE = /=|\/\/[^/]+\/.*(?:\d|\/.)/
const PLACEHOLDER = /^\$?\{\w+\}$/

/** Two may be the tabs of one ticket. */
const MIN_SHARING_LINKS = 3

export interface LinkCredential extends Credential {
  /** It is surely the session's, and so has no part in telling which page the link leads to. */
  isSession?: true
}

/** What the page that had a link knew of it. */
export interface LinkNotes {
  credentials?: LinkCredential[]
  /** Parameters such as `ticket` that name pages here. */
  pageParameters?: string[]
}

interface Pair {
  name: string
  value: string
  /** Its URL without it. */
  rest: string
}

function listPairs(url: string): Pair[] {
  return [...url.matchAll(PAIR)].map(([pair, name = '', value = '']) => ({
    name,
    value: decodeLeniently(value),
    rest: url.replace(pair, ''),
  }))
}

/** The wanted parameters of these links, in a list for each name. */
function groupPairs(links: string[], isWanted: (pair: Pair) => boolean): Pair[][] {
  const pairs = links.filter(mayHoldCredential).flatMap(listPairs).filter(isWanted)
  return Object.values(groupBy(pairs, ({ name }) => name))
}

function isIn(url: string, { value }: Credential): boolean {
  const finder = getValueFinder(value)
  return finder.anchors.some((anchor) => url.includes(anchor)) && finder.replace(url, '') !== url
}

/**
 * Parameters such as `access_token` that have one value in all these links. Where such a parameter is all that a single
 * link says, it may be what names the page.
 */
function findNamed(links: string[]): LinkCredential[] {
  return groupPairs(links, ({ name }) => isCredential(name, '')).flatMap((all) => {
    const [{ name, value, rest }] = all as [Pair]
    const isSession = all.length > 1 ? all.every((other) => other.value === value) : NAMES_PAGE.test(rest)
    return isSession ? { name, value, isGuess: true, isSession } : []
  })
}

/** Parameters such as `token` that have one random value in links to several pages. */
export function findSharedTokens(links: string[]): Credential[] {
  return groupPairs(uniq(links), ({ name, value }) => isLikelyToken(name, value)).flatMap((all) => {
    const [{ name, value }] = all as [Pair]
    const isShared = all.length >= MIN_SHARING_LINKS && all.every((other) => other.value === value)
    return isShared ? { name, value, isGuess: true } : []
  })
}

/** The credentials that these links repeat. A guess is taken for the session's if several links share it. */
export function findInLinks(links: string[], known: Credential[]): LinkCredential[] {
  const distinct = uniq(links)
  const repeated = known.flatMap((credential): LinkCredential[] => {
    const first = isDistinctive(credential.value) ? distinct.findIndex((url) => isIn(url, credential)) : -1
    if (first < 0) return []
    const isSession = !credential.isGuess || distinct.some((url, at) => at > first && isIn(url, credential))
    return [isSession ? { ...credential, isSession } : credential]
  })
  const named = findNamed(distinct).filter(({ value }) => isDistinctive(value) && !PLACEHOLDER.test(value))
  return uniqBy([...repeated, ...named], ({ value }) => value)
}

/** Adds to a request those of its page's notes that concern its URL. */
export function addLinkNotes<Request extends { url: string }>(
  request: Request,
  notes: LinkNotes | undefined,
): Request & LinkNotes {
  if (!notes) return request
  const credentials = notes.credentials?.filter((credential) => isIn(request.url, credential)) ?? []
  const pageParameters = notes.pageParameters?.filter((name) => request.url.includes(`${name}=`)) ?? []
  return {
    ...request,
    ...(credentials.length > 0 && { credentials }),
    ...(pageParameters.length > 0 && { pageParameters }),
  }
}
