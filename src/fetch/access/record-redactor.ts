import { type Credential, isCredential } from '../../credentials/recognize.ts'
import { REDACTED, Redactor } from '../../credentials/redactor.ts'
import type { Extraction, Values } from '../../extract/types.ts'
import { rulesOf } from '../../template/fields.ts'
import type { Template } from '../../template/format/template.ts'
import { homeOf } from './home.ts'
import { secretNamesIn } from './secrets.ts'

/** The parts of what a page gave that reach readers. Its links keep their credentials, as the crawl needs them. */
export interface Redactable extends Pick<Extraction, 'records' | 'problems'> {
  url: string
  detail?: Values
}

/** Takes a crawl's credentials out of one template's records. */
export class RecordRedactor extends Redactor {
  /** Fields that copy a parameter such as `api_key`, whose value may be too short to be told by itself. */
  readonly #copiedFields: Set<string>

  constructor(template: Partial<Template> & Pick<Template, 'extract'>, credentials: Credential[]) {
    const isHome = template.fetch?.login && homeOf(template)
    super({ credentials, isLoggedIn: isHome && ((origin) => origin === undefined || isHome(origin)) })
    const copies = template.extract
      .flatMap(({ fields, detail }) => Object.entries({ ...fields, ...detail?.fields }))
      .filter(([, field]) =>
        rulesOf(field).some(({ param }) => param !== undefined && isCredential(param, '')),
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
      if (value == null || secretNamesIn(String(value)).length > 0) continue
      redacted[name] = typeof value === 'string' ? REDACTED : null
    }
    return redacted
  }

  redactPage<Page extends Redactable>(page: Page): Page {
    return {
      ...page,
      url: this.redact(page.url),
      records: page.records.map((record) => ({ ...record, values: this.redactValues(record.values) })),
      problems: this.redactAll(page.problems),
      detail: page.detail && this.redactValues(page.detail),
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
