// The registry. To add a format, write its file beside this one and list it here.
import { csv } from './csv.ts'
import type { FileFormat, PageFormat, PageKind } from './format.ts'
import { gzip } from './gzip.ts'
import { html } from './html.ts'
import { json } from './json.ts'
import { pdf } from './pdf.ts'
import { text } from './text.ts'
import { xlsx } from './xlsx.ts'
import { xml } from './xml.ts'
import { zip } from './zip.ts'

/** The first that matches a response reads it. */
export const PAGE_FORMATS: Record<PageKind, PageFormat> = { json, xml, html, text }

/** The same, and these are asked first. */
export const FILE_FORMATS: FileFormat[] = [pdf, xlsx, zip, gzip, csv]

export const PAGE_KINDS = Object.keys(PAGE_FORMATS) as PageKind[]
