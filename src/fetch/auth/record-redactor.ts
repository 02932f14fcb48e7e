import { uniq } from 'es-toolkit'
import { findInLinks, findSharedTokens, type LinkNotes } from '../../credentials/in-links.ts'
import { addRoute, findPageParameters, splitRoute } from '../../credentials/page-parameters.ts'
import { CREDENTIAL_NAME, type Credential, isCredential } from '../../credentials/recognize.ts'
import { REDACTED, Redactor } from '../../credentials/redactor.ts'
import type { Extraction, Values } from '../../extract/types.ts'
import { listRules } from '../../template/fields.ts'
import type { Template } from '../../template/format/template.ts'
import { listGroups } from '../../template/groups.ts'
import { findSecretNames } from './secrets.ts'
import { compileTrustedOrigins } from './trusted-origins.ts'

/** The parts of a page's result that API clients can see. Its links keep their credentials, as the crawl needs them. */
export interface Redactable
  extends Pick<Extraction, 'records' | 'problems' | 'links' | 'next' | 'deadPager' | 'landmarks'> {
  url: string
  detail?: Values
  /** The parameters by which the link to it named it. */
  pageParameters?: string[]
  linkNotes?: LinkNotes
}

type TemplateInfo = Partial<Template> & Pick<Template, 'extract'>

// Two such links may be the session's own and a stale one that somebody has pasted.
const MIN_DISTINCT_LINKS = 3

function listRecordTexts({ records }: Redactable): string[] {
  return records
    .flatMap(({ values, detailUrl }) => [detailUrl, ...Object.values(values).flat()])
    .filter((value) => typeof value === 'string')
}

/** The parameters such as `sid` by which this page tells its records or its links apart. */
export function findParametersOfPage(page: Redactable): string[] {
  const { url, links, pageParameters = [] } = page
  return [
    ...findPageParameters(listRecordTexts(page)),
    ...findPageParameters(links, MIN_DISTINCT_LINKS),
    ...[splitRoute(url).name ?? []].flat(),
    ...pageParameters,
  ]
}

/** Takes a crawl's credentials out of one template's records. */
export class RecordRedactor extends Redactor {
  /** Fields that copy a parameter such as `api_key`, whose value may be too short to be told by itself. */
  readonly #copiedFields: Set<string>
  readonly #template: TemplateInfo
  readonly #credentials: Credential[]
  /** Set if the template enters its sites with a key, and not by a login. */
  readonly #isKeyedOrigin: ((origin: string) => boolean) | undefined

  constructor(template: TemplateInfo, credentials: Credential[], pageParameters: string[] = []) {
    const isTrustedOrigin = template.fetch?.login && compileTrustedOrigins(template)
    const names = [...pageParameters, ...Object.keys(template.discover?.params ?? {})]
    super({
      credentials,
      isLoggedIn: isTrustedOrigin && ((origin) => origin === undefined || isTrustedOrigin(origin)),
      pageParameters: names.filter((name) => !isCredential(name, '')),
    })
    this.#template = template
    this.#credentials = credentials
    const { login, before, headers = {} } = template.fetch ?? {}
    const hasKey = before || Object.keys(headers).some((name) => CREDENTIAL_NAME.test(name.toLowerCase()))
    this.#isKeyedOrigin = hasKey && !login ? compileTrustedOrigins(template) : undefined
    const copies = listGroups(template)
      .flatMap(({ fields, detail }) => Object.entries({ ...fields, ...detail?.fields }))
      .filter(([, field]) =>
        listRules(field).some(({ param }) => param !== undefined && isCredential(param, '')),
      )
    this.#copiedFields = new Set(copies.map(([name]) => name))
  }

  override mayChange(text: string): boolean {
    return this.#copiedFields.size > 0 || super.mayChange(text)
  }

  redactValues(values: Values): Values {
    const redacted = this.redactAll(values)
    for (const name of this.#copiedFields) {
      const value = redacted[name]
      if (value == null || findSecretNames(String(value)).length > 0) continue
      redacted[name] = typeof value === 'string' ? REDACTED : null
    }
    return redacted
  }

  /** Spares the parameters by which this page tells its records or its links apart, and knows the tokens that they share. */
  forPage(
    page: Redactable,
    names = findParametersOfPage(page),
    tokens = this.#findTokens(page),
  ): RecordRedactor {
    return names.length + tokens.length > 0
      ? new RecordRedactor(this.#template, [...this.#credentials, ...tokens], names)
      : this
  }

  /** A site that is entered with a key may hand out a token of its own. Behind a login, any such parameter is taken for one. */
  #findTokens(page: Redactable): Credential[] {
    const isTrustedOrigin = this.#isKeyedOrigin
    if (!isTrustedOrigin) return []
    const isOwn = (url: string): boolean =>
      url.includes('=') && isTrustedOrigin(URL.parse(url, page.url)?.origin ?? '')
    return findSharedTokens([...listRecordTexts(page), ...page.links].filter(isOwn))
  }

  #noteLinks(
    { links, next, records }: Redactable,
    names: string[],
    tokens: Credential[],
  ): LinkNotes | undefined {
    const urls = [...links, ...records.flatMap(({ detailUrl }) => detailUrl ?? []), ...(next ? [next] : [])]
    const credentials = [...findInLinks(urls, this.#credentials), ...tokens]
    return credentials.length + names.length > 0 ? { credentials, pageParameters: uniq(names) } : undefined
  }

  /** Also marks links whose `sid` identifies a page, so that they are not deduplicated as one URL. */
  redactPage<Page extends Redactable>(page: Page): Page {
    const [names, tokens] = [findParametersOfPage(page), this.#findTokens(page)]
    const redactor = this.forPage(page, names, tokens)
    return {
      ...page,
      url: redactor.redact(splitRoute(page.url).url),
      records: page.records.map((record) => ({
        ...record,
        values: redactor.redactValues(record.values),
        detailUrl: record.detailUrl && addRoute(record.detailUrl, names),
      })),
      links: names.length > 0 ? page.links.map((link) => addRoute(link, names)) : page.links,
      linkNotes: page.linkNotes ?? this.#noteLinks(page, names, tokens),
      problems: redactor.redactAll(page.problems),
      deadPager: redactor.redactAll(page.deadPager),
      landmarks: redactor.redactAll(page.landmarks),
      detail: page.detail && redactor.redactValues(page.detail),
    }
  }
}

/** Pages that arrive together mostly share one array of credentials. */
export function cacheRedactors(
  template: Template,
): (credentials: Credential[] | undefined) => RecordRedactor {
  let last = {
    credentials: undefined as Credential[] | undefined,
    redactor: new RecordRedactor(template, []),
  }
  return (credentials) => {
    if (credentials !== last.credentials)
      last = { credentials, redactor: new RecordRedactor(template, credentials ?? []) }
    return last.redactor
  }
}
