import type { getDocumentProxy, getResolvedPDFJS } from 'unpdf'
import { pageError } from '../limits.ts'
import { buildLines, dropRunningLines, type Line, type TextItem } from '../pdf/lines.ts'
import { findSheets } from '../pdf/regions.ts'
import type { Sheet } from '../sheet/sheet.ts'
import { renderSheets } from '../sheet/to-html.ts'
import type { FileFormat } from './format.ts'

type Library = Awaited<ReturnType<typeof getResolvedPDFJS>>
type PdfDocument = Awaited<ReturnType<typeof getDocumentProxy>>
type PdfPage = Awaited<ReturnType<PdfDocument['getPage']>>

type Matrix = [number, number, number, number, number, number]

interface PdfText {
  str: string
  width: number
  transform: Matrix
}

const MAX_PAGES = 1000
/** A scan may carry a stamp or a page number as text. */
const MAX_STAMP_LINES = 3
/** The share of a page that an image must cover to be taken for a scan. */
const MIN_SCAN_AREA = 0.25
const RIGHT_ANGLE = Math.PI / 2
const NO_TEXT_LAYER = 'has no text layer, as it is scanned. Run it through text recognition (OCR) first'

async function loadLibrary(): Promise<Library> {
  // PDF.js calls this method, which Node has only from version 21, to shorten a buffer.
  const prototype: ArrayBuffer & { transferToFixedLength?: unknown } = ArrayBuffer.prototype
  prototype.transferToFixedLength ??= function (this: ArrayBuffer, length: number): ArrayBuffer {
    return this.slice(0, length)
  }
  return (await import('unpdf')).getResolvedPDFJS()
}

/** The text in the page's main direction, turned upright. Watermarks and other slanted text are left out. */
async function readItems(page: PdfPage, { Util }: Library): Promise<TextItem[]> {
  const { items }: { items: PdfText[] } = await page.getTextContent()
  const texts = items.filter(({ str }) => str.trim())
  const getTurns = ({ transform: [a, b] }: PdfText): number => (Math.atan2(b, a) / RIGHT_ANGLE + 4) % 4
  const weights = [0, 1, 2, 3].map(
    (turns) => texts.filter((item) => Math.round(getTurns(item)) % 4 === turns).length,
  )
  const turns = weights.indexOf(Math.max(...weights))
  const view = page.getViewport({ scale: 1, rotation: turns * 90 }).transform
  return texts.flatMap((item) => {
    const [a, b, , d, left, baseline]: Matrix = Util.transform(view, item.transform)
    if (a <= 0 || Math.abs(b) > a * 0.1) return []
    return { text: item.str.trim(), left, right: left + item.width, baseline, fontSize: Math.abs(d) }
  })
}

async function isScan(page: PdfPage, { OPS }: Library): Promise<boolean> {
  const { fnArray, argsArray } = await page.getOperatorList()
  const paintsImage = [OPS.paintImageXObject, OPS.paintInlineImageXObject, OPS.paintImageMaskXObject]
  const saved: number[] = []
  let [scale, covered] = [1, 0]
  for (const [index, operator] of fnArray.entries()) {
    if (operator === OPS.save) saved.push(scale)
    else if (operator === OPS.restore) scale = saved.pop() ?? 1
    else if (paintsImage.includes(operator)) covered += scale
    else if (operator === OPS.transform) {
      const [a, b, c, d] = argsArray[index]
      scale *= Math.abs(a * d - b * c)
    }
  }
  const { width, height } = page.getViewport({ scale: 1 })
  return covered > width * height * MIN_SCAN_AREA
}

async function readDocument(document: PdfDocument, library: Library): Promise<Sheet[]> {
  if (document.numPages > MAX_PAGES) throw pageError(`The PDF has more than ${MAX_PAGES} pages`)
  const all: Line[][] = []
  for (let number = 1; number <= document.numPages; number++)
    all.push(buildLines(await readItems(await document.getPage(number), library), number))
  const pages: Line[][] = []
  const scans: Sheet[] = []
  // Looking for images is slow, and of no use where there is no text at all.
  for (const [index, lines] of all.some(({ length }) => length > 0) ? all.entries() : []) {
    if (lines.length <= MAX_STAMP_LINES && (await isScan(await document.getPage(index + 1), library)))
      scans.push({ rows: [], error: `page ${index + 1} of the PDF ${NO_TEXT_LAYER}` })
    else if (lines.length > 0) pages.push(lines)
  }
  if (pages.length === 0) throw pageError(`The PDF ${NO_TEXT_LAYER}`)
  return [...findSheets(dropRunningLines(pages)), ...scans]
}

export const pdf: FileFormat = {
  name: 'PDF',
  mediaTypes: /[/-]pdf$/,
  signature: /^(?:\xef\xbb\xbf)?\s*%PDF-/,
  async convert(body) {
    const library = await loadLibrary()
    let missingCharacterMap: string | undefined
    // Without its map the library would leave out all text in the font, and say nothing.
    class CMapReaderFactory {
      fetch({ name }: { name: string }): Promise<never> {
        missingCharacterMap = name
        return Promise.reject(new Error('No character maps are installed'))
      }
    }
    const task = library.getDocument({
      // The library takes over the bytes that it is given.
      data: new Uint8Array(body),
      isEvalSupported: false,
      stopAtErrors: true,
      useSystemFonts: true,
      verbosity: library.VerbosityLevel.ERRORS,
      CMapReaderFactory,
    })
    try {
      const sheets = await readDocument(await task.promise, library)
      if (!missingCharacterMap) return renderSheets(sheets)
    } catch (error) {
      if ((error as Error).name === 'PasswordException')
        throw pageError('The PDF is locked with a password. Save a copy without one')
      if (!missingCharacterMap) throw error
    } finally {
      await task.destroy()
    }
    throw pageError(
      `The PDF has a font that needs the character map ${missingCharacterMap}. Print it to a new PDF, which embeds its fonts`,
    )
  },
}
