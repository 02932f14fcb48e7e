import type { Document } from 'domhandler'
import { errorMessage, GleaneryError } from '../errors.ts'
import { DecodedResponse } from './decode.ts'
import type { ConvertOptions, FileFormat, OpenOptions, PageContent, RawResponse } from './formats/format.ts'
import { FILE_FORMATS, PAGE_FORMATS, PAGE_KINDS } from './formats/index.ts'
import { MAX_UNPACKED_BYTES, pageError } from './limits.ts'
import { findTypeByExtension, isBinary, parseMediaType, readHead } from './media-type.ts'

const MAX_ARCHIVE_DEPTH = 3

function unknownFormat(what: string): GleaneryError {
  const known = [...PAGE_KINDS, ...FILE_FORMATS.map(({ name }) => name)].join(', ')
  return pageError(`The format of ${what} is not known. These can be read: ${known}`)
}

/** A page that is ready, or the formats that may have to convert it: none for binary data of no known format. */
function detect(
  { body, contentType, charset }: RawResponse,
  options: OpenOptions,
): PageContent | FileFormat[] {
  const head = readHead(body)
  const signed = FILE_FORMATS.filter(({ signature }) => signature?.test(head))
  if (signed.length > 0) return signed
  const { kind, essence } = parseMediaType(contentType)
  const page = new DecodedResponse(body, contentType, charset)
  if (!(kind in PAGE_FORMATS) && isBinary(head) && !page.encoding.startsWith('UTF-16')) return []
  const format = FILE_FORMATS.find(({ matchesText }) => matchesText?.(page, essence, options))
  return format ? [format] : page
}

async function open(
  response: RawResponse,
  { tables, csvRows, budget }: OpenOptions & Pick<ConvertOptions, 'budget'>,
  depth: number,
): Promise<PageContent | undefined> {
  if (depth > MAX_ARCHIVE_DEPTH) throw pageError(`Archives are nested more than ${MAX_ARCHIVE_DEPTH} deep`)
  const found = detect(response, { tables })
  if (!Array.isArray(found)) return found
  const { body, contentType, charset } = response
  const options: ConvertOptions = {
    tables,
    csvRows,
    budget,
    decode: () => new DecodedResponse(body, contentType, charset),
    open: (file, name) =>
      open(
        { body: file, contentType: name ? findTypeByExtension(name) : contentType, charset },
        options,
        depth + 1,
      ),
  }
  try {
    for (const format of found)
      if ((await format.confirm?.(body)) ?? true) return await format.convert(body, options)
    return undefined
  } catch (error) {
    if (error instanceof GleaneryError) throw error
    const names = found.map(({ name }) => name).join(' or ')
    throw pageError(`The ${names} file is damaged or cut short: ${errorMessage(error)}`)
  }
}

/** Whether `openResponse` has more to do than decoding, and so belongs in a thread that can be stopped. */
export function needsConversion(response: RawResponse, options: OpenOptions): boolean {
  return Array.isArray(detect(response, options))
}

/** Makes a page of a response in any format. Throws `page_failed` if the format is unknown or the file unreadable. */
export async function openResponse(response: RawResponse, options: OpenOptions): Promise<PageContent> {
  const page = await open(response, { ...options, budget: { bytes: MAX_UNPACKED_BYTES } }, 0)
  if (page) return page
  throw unknownFormat(
    `this binary file (${parseMediaType(response.contentType).essence || 'no content type'})`,
  )
}

/** The tree that selectors search. */
export function parsePage(page: PageContent): Document {
  if (!PAGE_KINDS.includes(page.kind)) throw unknownFormat(`a page of kind "${page.kind}"`)
  return PAGE_FORMATS[page.kind].parse(page)
}

/** The same as a thread's task, whose result must be plain data. */
export async function openTask({
  response,
  options,
}: {
  response: RawResponse
  options: OpenOptions
}): Promise<PageContent> {
  const { kind, text, encoding, source } = await openResponse(response, options)
  return { kind, text, encoding, source }
}
