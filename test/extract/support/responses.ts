import { decodePage } from '../../../src/document/decode.ts'
import { extract } from './read.ts'

/** The records of a response, decoded as a crawl decodes it. */
export function readResponse(group, body: string, contentType?: string) {
  const { text, ...page } = decodePage(Buffer.from(body), contentType)
  return extract(group, text, page).records.map(({ values }) => values)
}
