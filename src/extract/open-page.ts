import { render } from 'dom-serializer'
import type { Document, ParentNode } from 'domhandler'
import type { JSONValue } from 'json-p3'
import { LESS_THAN, skipSpace } from '../document/bytes.ts'
import { stripByteOrderMark } from '../document/document.ts'
import { toUtf8 } from '../document/formats/html.ts'
import { skimHtml } from '../document/html.ts'
import { addObservations } from '../document/json/json-stat.ts'
import { isJsonResponse, parseJsonResponse } from '../document/json/response.ts'
import { parsePage } from '../document/open.ts'
import { compileSelector } from '../document/select.ts'
import { isConvertedFile } from '../document/sheet/to-html.ts'
import { rawText } from '../document/text.ts'
import { DATA_SCRIPTS, isJsonLd, PageJson } from './json/page-json.ts'
import type { JsonMatch, JsonPath } from './json/path.ts'
import { compileResolver, type ResolveUrl } from './links/resolve.ts'
import { isWrapper } from './records/runs.ts'
import type { Page, Problem } from './types.ts'

const BASE = compileSelector('base[href]')

const QUOTED_NUMERALS = /(?<="-?)\d+\.\d+(?=")/g

/** Whether a response is no markup, whatever its type says. A page that begins with a tag is not even decoded. */
function isText(page: Page): boolean {
  if (page.kind === 'text') return true
  if (page.utf8 && page.utf8[skipSpace(page.utf8, 0)] === LESS_THAN) return false
  return /^\s*[[{]/.test(page.text) && /[\]}]$/.test(page.text.trimEnd())
}

/** A page while it is read. Each view of it is made once, and only if a rule asks for it. */
export class OpenPage {
  readonly page: Page
  readonly problems: Problem[] = []
  #document: Document | (() => Document)
  #isFile: boolean | undefined
  #embedded: PageJson | undefined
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

  /** The data in the page's scripts and attributes. */
  get embedded(): PageJson {
    this.#embedded ??= new PageJson(this.problems, () => this.document)
    return this.#embedded
  }

  /** The value of a response that is JSON as a whole. Throws `page_failed` if it is not valid. */
  get json(): JSONValue {
    return this.memo('response', () => addObservations(parseJsonResponse(stripByteOrderMark(this.page.text))))
  }

  /** Whether a numeral is a whole string in the page's JSON-LD. */
  isInJsonLd(numeral: string): boolean {
    const numerals = this.memo(QUOTED_NUMERALS, () => {
      const { page } = this
      const { kind } = page
      const scripts = kind === 'html' ? DATA_SCRIPTS.all(this.document).filter(isJsonLd).map(rawText) : []
      const sources = kind === 'json' && page.text.includes('"@context"') ? [page.text] : scripts
      return new Set(sources.flatMap((source) => source.match(QUOTED_NUMERALS) ?? []))
    })
    return numerals.has(numeral)
  }

  /** Matches in a JSON response, or in the scripts below a node. */
  findJson(path: JsonPath, node: ParentNode | undefined): JsonMatch[] {
    if (this.page.kind === 'json') return path.find({ value: this.json })
    if (!this.memo(isText, () => isText(this.page)))
      return this.embedded.findInScripts(path, node ?? this.document)
    const source = stripByteOrderMark(this.page.text)
    return this.memo('is JSON', () => isJsonResponse(source))
      ? path.find({ value: this.json })
      : this.embedded.findInResponse(path, source)
  }
}
