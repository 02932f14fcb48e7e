// Searches the scripts and attributes of a page for a JSONPath, the cheapest places first.
import type { Element, ParentNode } from 'domhandler'
import type { JSONValue } from 'json-p3'
import { pageError } from '../../document/limits.ts'
import { compileSelector, type Selector } from '../../document/select.ts'
import { rawText } from '../../document/text.ts'
import type { Problem } from '../types.ts'
import { type EmbeddedJson, findEmbeddedJson, readJsonLd } from './embedded.ts'
import { findJavaScriptData } from './javascript.ts'
import { isFlightScript, readFlightData } from './next-flight.ts'
import { decodeNuxtPayload, isNuxtPayload } from './nuxt.ts'
import type { JsonMatch, JsonPath } from './path.ts'
import { UnknownValue } from './references.ts'

export const DATA_SCRIPTS = compileSelector('script[type*=json]')
const CODE_SCRIPTS = compileSelector('script:not([type*=json])')

const NOTHING: EmbeddedJson = { values: [] }
const JSON_IN_STRING = /JSON\.parse\(\s*(?:["'`]|decodeURIComponent|(atob))/
const NUXT_FUNCTION = /__NUXT__\s*=[\s(]*function/
const ANY_DATA = /[{[]|JSON/

export function isJsonLd({ name, attribs }: Element): boolean {
  return name === 'script' && /ld\+json/i.test(attribs.type ?? '')
}

type Syntax = 'json-ld' | 'nuxt' | 'flight' | 'script'

function detectSyntax(element: Element, text: string): Syntax {
  if (isJsonLd(element)) return 'json-ld'
  return isNuxtPayload(element) ? 'nuxt' : isFlightScript(text) ? 'flight' : 'script'
}

function readJson(text: string, syntax: Syntax): EmbeddedJson {
  // A flight script is only a piece of the page's stream.
  if (syntax === 'flight') return NOTHING
  const found = syntax === 'json-ld' ? readJsonLd(text) : findEmbeddedJson(text)
  return syntax === 'nuxt' ? { ...found, values: found.values.map(decodeNuxtPayload) } : found
}

/** A script, an attribute or a response. It is read only when a path needs it, and in each way at most once. */
class JsonHolder {
  readonly syntax: Syntax
  readonly element: Element | undefined
  readonly #text: string
  readonly #hasJsonInString: boolean
  /** Its keys may be in base64, or be assigned one by one. */
  readonly #hidesKeys: boolean
  #json: EmbeddedJson | undefined
  #javaScript: EmbeddedJson | undefined

  constructor(text: string, syntax: Syntax, element?: Element) {
    this.#text = text
    this.syntax = syntax
    this.element = element
    const inString = syntax === 'script' ? JSON_IN_STRING.exec(text) : null
    this.#hasJsonInString = inString !== null
    this.#hidesKeys = inString?.[1] !== undefined || (syntax === 'script' && NUXT_FUNCTION.test(text))
  }

  get json(): EmbeddedJson {
    this.#json ??= readJson(this.#text, this.syntax)
    return this.#json
  }

  /** Its JSON literals may be only parts of its data, so its JavaScript is searched first. */
  get hasScraps(): boolean {
    return this.#hasJsonInString || this.#hidesKeys || this.json.hasScraps === true
  }

  /** Whether it is in a format of its own, or has every key of the path. */
  mayMatch({ keyPatterns }: JsonPath): boolean {
    return this.syntax !== 'script' || this.#hidesKeys || keyPatterns.every((key) => key.test(this.#text))
  }

  get isJson(): boolean {
    return /^\s*[{[]/.test(this.#text) || this.element?.attribs.type?.includes('json') === true
  }

  /** Parsing is costly, and can find something new only if a key of the path stands outside the JSON literals. */
  readJavaScript({ keyPatterns }: JsonPath): EmbeddedJson {
    if (this.syntax !== 'script') return NOTHING
    const code = this.#hasJsonInString ? this.#text : (this.json.rest ?? '')
    const signs = keyPatterns.length > 0 ? keyPatterns : [ANY_DATA]
    if (!this.#hidesKeys && !signs.some((sign) => sign.test(code))) return NOTHING
    this.#javaScript ??= findJavaScriptData(this.#text)
    return this.#javaScript
  }
}

function holdsUnknown(value: JSONValue): boolean {
  return value instanceof UnknownValue || (Array.isArray(value) && value.some(holdsUnknown))
}

/** A literal in which the path finds only code, as in `{ price: item.price }`, is no data. */
function findInValues(path: JsonPath, { values }: EmbeddedJson): JsonMatch[] {
  return values.flatMap((value) => {
    const matches = path.find({ value })
    return matches.every((match) => match.value instanceof UnknownValue) ? [] : matches
  })
}

export class PageJson {
  readonly #problems: Problem[]
  readonly #getDocument: () => ParentNode
  /** By attribute name, or '' for the content. */
  readonly #holders = new Map<string, Map<Element, JsonHolder>>()
  readonly #reported = new Set<EmbeddedJson>()
  #response: JsonHolder | undefined
  #flight: EmbeddedJson | undefined

  constructor(problems: Problem[], getDocument: () => ParentNode) {
    this.#problems = problems
    this.#getDocument = getDocument
  }

  /** The JSON values in an element or one of its attributes. Broken JSON is a problem. */
  getValues(element: Element, attribute?: string): JSONValue[] {
    const { json } = this.#getHolder(element, attribute)
    this.#report(json, element)
    return json.values
  }

  findInElements(path: JsonPath, elements: Element[], attribute?: string): JsonMatch[] {
    const holders = elements.map((element) => this.#getHolder(element, attribute))
    // JSON that the template points at is read even if it cannot match, so that its faults are reported.
    return this.#find(
      path,
      holders.filter((holder) => holder.isJson || holder.mayMatch(path)),
    )
  }

  /** Matches in the scripts below a node: those marked as JSON, or else the others. */
  findInScripts(path: JsonPath, node: ParentNode): JsonMatch[] {
    const search = (scripts: Selector): JsonMatch[] =>
      this.#find(
        path,
        scripts
          .all(node)
          .map((script) => this.#getHolder(script))
          .filter((holder) => holder.mayMatch(path)),
      )
    const inData = search(DATA_SCRIPTS)
    return inData.length > 0 ? inData : search(CODE_SCRIPTS)
  }

  /** Matches in a response that is text or a script. Throws `page_failed` if it is cut short. */
  findInResponse(path: JsonPath, text: string): JsonMatch[] {
    this.#response ??= new JsonHolder(text, 'script')
    const matches = this.#find(
      path,
      this.#response.isJson || this.#response.mayMatch(path) ? [this.#response] : [],
    )
    const isCut =
      this.#response.json.isCut || (matches.length === 0 && this.#response.readJavaScript(path).isCut)
    if (isCut) throw pageError('The response ends in the middle of its JSON')
    return matches
  }

  /** Turns each value that the page does not state into null and a problem, also among the items of an array. */
  dropUnknown(matches: JsonMatch[]): JsonMatch[] {
    if (!matches.some(({ value }) => holdsUnknown(value))) return matches
    const drop = (value: JSONValue, key: JsonMatch['key']): JSONValue => {
      if (Array.isArray(value)) return value.map((item) => drop(item, key))
      if (!(value instanceof UnknownValue)) return value
      this.#problems.push({ message: `"${key}" has no value in the page's data, but ${value.describe()}` })
      return null
    }
    return matches.map((match) => ({ ...match, value: drop(match.value, match.key) }))
  }

  /** JSON literals come first. Only where the path matches none of them is JavaScript searched. */
  #find(path: JsonPath, holders: JsonHolder[]): JsonMatch[] {
    const inJson = holders.flatMap((holder) => {
      const inCode = holder.hasScraps ? findInValues(path, holder.readJavaScript(path)) : []
      if (inCode.length > 0) return inCode
      this.#report(holder.json, holder.element)
      return findInValues(path, holder.json)
    })
    if (inJson.length > 0) return this.dropUnknown(inJson)
    const inFlight = holders.some(({ syntax }) => syntax === 'flight')
      ? findInValues(path, this.#readFlight())
      : []
    if (inFlight.length > 0) return this.dropUnknown(inFlight)
    return this.dropUnknown(holders.flatMap((holder) => findInValues(path, holder.readJavaScript(path))))
  }

  #readFlight(): EmbeddedJson {
    this.#flight ??= readFlightData(CODE_SCRIPTS.all(this.#getDocument()).map(rawText).filter(isFlightScript))
    this.#report(this.#flight)
    return this.#flight
  }

  #getHolder(element: Element, attribute = ''): JsonHolder {
    const holders = this.#holders.get(attribute) ?? new Map<Element, JsonHolder>()
    let holder = holders.get(element)
    if (holder) return holder
    const text = attribute ? (element.attribs[attribute] ?? '') : rawText(element)
    holder = new JsonHolder(text, attribute ? 'script' : detectSyntax(element, text), element)
    this.#holders.set(attribute, holders.set(element, holder))
    return holder
  }

  #report(found: EmbeddedJson, element?: Element): void {
    if (!found.fault || this.#reported.has(found)) return
    this.#reported.add(found)
    this.#problems.push({ message: element ? `In <${element.name}>: ${found.fault}` : found.fault })
  }
}
