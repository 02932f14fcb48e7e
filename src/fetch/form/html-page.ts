import type { Document, Element } from 'domhandler'
import { decodePage } from '../../document/decode.ts'
import { parseDocument } from '../../document/document.ts'
import { compileSelector } from '../../document/select.ts'
import { describeFailure, PermanentError } from '../errors.ts'
import type { FetchResult } from '../types.ts'

/** A page that is read for its form controls. */
export interface HtmlPage {
  url: string
  encoding: string
  document: Document
  all(selector: string): Element[]
}

export function parseHtmlPage(url: string, result: FetchResult, charset: string | undefined): HtmlPage {
  if (result.outcome !== 'page')
    throw new PermanentError(`${url} could not be read: ${describeFailure(result)}`)
  const { text, encoding } = decodePage(result.body, result.contentType, charset)
  const document = parseDocument(text)
  return {
    url: result.url,
    encoding: result.siteEncoding ?? encoding,
    document,
    all: (selector) => compileSelector(selector).all(document),
  }
}
