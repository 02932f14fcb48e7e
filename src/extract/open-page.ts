import { render } from 'dom-serializer'
import type { Document, Element, ParentNode } from 'domhandler'
import type { JSONValue } from 'json-p3'
import { stripByteOrderMark } from '../document/document.ts'
import { toUtf8 } from '../document/formats/html.ts'
import { skimHtml } from '../document/html.ts'
import { isJsonResponse, parseJsonResponse } from '../document/json/response.ts'
import { pageError } from '../document/limits.ts'
import { parsePage } from '../document/open.ts'
import { compileSelector } from '../document/select.ts'
import { isConvertedFile } from '../document/sheet/to-html.ts'
import { rawText } from '../document/text.ts'
import { type EmbeddedJson, findEmbeddedJson, readJsonLd } from './json/embedded.ts'
import type { JsonMatch, JsonPath } from './json/path.ts'
import { compileResolver, type ResolveUrl } from './links/resolve.ts'
import { isWrapper } from './records/runs.ts'
import type { Page, Problem } from './types.ts'

const BASE = compileSelector('base[href]')
const DATA_SCRIPTS = compileSelector('script[type*=json]')
const CODE_SCRIPTS = compileSelector('script:not([type*=json])')

const QUOTED_NUMERALS = /(?<="-?)\d+\.\d+(?=")/g

const isJsonLd = ({ name, attribs }: Element): boolean =>
  name === 'script' && /ld\+json/i.test(attribs.type ?? '')

/** A page while it is read. Each view of it is made once, and only if a rule asks for it. */
export class OpenPage {
  readonly page: Page
  readonly problems: Problem[] = []
  #document: Document | (() => Document)
  #isFile: boolean | undefined
  #cache: Map<unknown, unknown> | undefined

  /** `document` is the page's tree or the way to it, where the caller has one. */
  constructor(page: Page, document?: Document | (() => Document)) {
    this.page = page
    this.#document = document ?? ((): Document => parsePage(page))
  }

  /** For work that is done with a page when it returns, and that may be run twice. */
  static read<Result>(page: Page, work: (open: OpenPage) => Result): Result {
    if (page.kind !== 'html') return work(new OpenPage(page))
    return skimHtml(
      () => toUtf8(page),
      (document) => work(new OpenPage(page, document)),
    )
  }

  /** Makes a thing once for this page. */
  memo<Value>(key: unknown, make: () => Value): Value {
    this.#cache ??= new Map()
    if (!this.#cache.has(key)) this.#cache.set(key, make())
    return this.#cache.get(key) as Value
  }

  get isMarkup(): boolean {
    return this.page.kind === 'html' || this.page.kind === 'xml'
  }

  /** Whether the page is the HTML that was made of a CSV file, a workbook, a PDF or a ZIP. */
  get isFile(): boolean {
    this.#isFile ??= this.page.kind === 'html' && isConvertedFile(this.page)
    return this.#isFile
  }

  get document(): Document {
    if (typeof this.#document === 'function') this.#document = this.#document()
    return this.#document
  }

  /** The URL against which links resolve. */
  get baseUrl(): string {
    return this.memo('base', () => {
      const { kind, url } = this.page
      const href = kind === 'html' ? BASE.first(this.document)?.attribs.href : undefined
      return href !== undefined && URL.canParse(href, url) && !/^\s*(?:data|javascript):/i.test(href)
        ? new URL(href, url).href
        : url
    })
  }

  get resolveUrl(): ResolveUrl {
    return this.memo('resolve', () => compileResolver(this.baseUrl, this.page.encoding))
  }

  /** What a regex runs on: the page's source, or an element's markup. Lines end in LF. */
  getSource(node: ParentNode | undefined): string {
    if (!node) return this.memo('source', () => (this.page.source ?? this.page.text).replace(/\r\n?/g, '\n'))
    const nodes = isWrapper(node) ? node.children : node
    return this.memo(node, () => render(nodes, { xmlMode: this.page.kind === 'xml', encodeEntities: 'utf8' }))
  }

  /** The JSON values in some text of the page. Broken JSON is a problem. */
  getEmbeddedJson(owner: Element | undefined, attribute?: string): JSONValue[] {
    const byAttribute = this.memo(
      attribute ? `json ${attribute}` : 'json',
      () => new Map<unknown, JSONValue[]>(),
    )
    let values = byAttribute.get(owner)
    if (!values) {
      const found = this.#readJson(owner, attribute)
      if (found.fault)
        this.problems.push({ message: owner ? `In <${owner.name}>: ${found.fault}` : found.fault })
      values = found.values
      byAttribute.set(owner, values)
    }
    return values
  }

  #readJson(owner: Element | undefined, attribute?: string): EmbeddedJson {
    if (owner && attribute) return findEmbeddedJson(owner.attribs[attribute] ?? '')
    if (owner) return (isJsonLd(owner) ? readJsonLd : findEmbeddedJson)(rawText(owner))
    const text = stripByteOrderMark(this.page.text)
    if (isJsonResponse(text)) return { values: [this.json] }
    const found = findEmbeddedJson(text)
    if (found.isCut) throw pageError('The response ends in the middle of its JSON')
    return found
  }

  /** The value of a response that is JSON as a whole. Throws `page_failed` if it is not valid. */
  get json(): JSONValue {
    return this.memo('response', () => parseJsonResponse(stripByteOrderMark(this.page.text)))
  }

  /** Whether a numeral is a whole string in the page's JSON-LD. */
  isInJsonLd(numeral: string): boolean {
    const numerals = this.memo(QUOTED_NUMERALS, () => {
      const { kind, text } = this.page
      const scripts = kind === 'html' ? DATA_SCRIPTS.all(this.document).filter(isJsonLd).map(rawText) : []
      const sources = kind === 'json' && text.includes('"@context"') ? [text] : scripts
      return new Set(sources.flatMap((source) => source.match(QUOTED_NUMERALS) ?? []))
    })
    return numerals.has(numeral)
  }

  findInElements(path: JsonPath, elements: Element[], attribute?: string): JsonMatch[] {
    return elements.flatMap((element) =>
      this.getEmbeddedJson(element, attribute).flatMap((value) => path.find({ value })),
    )
  }

  /** Matches in a JSON reply, or in the scripts below a node: those marked as JSON, or else the others. */
  findJson(path: JsonPath, node: ParentNode | undefined): JsonMatch[] {
    const { kind, text } = this.page
    if (kind === 'json') return path.find({ value: this.json })
    if (kind === 'text' || (/^\s*[[{]/.test(text) && /[\]}]$/.test(text.trimEnd())))
      return this.getEmbeddedJson(undefined).flatMap((value) => path.find({ value }))
    const inData = this.findInElements(path, DATA_SCRIPTS.all(node ?? this.document))
    return inData.length > 0 ? inData : this.findInElements(path, CODE_SCRIPTS.all(node ?? this.document))
  }
}
