import { openHtml } from '../html.ts'
import { convertXhtml } from '../xhtml.ts'
import type { PageContent, PageFormat, TextProbe } from './format.ts'

const XHTML_NAMESPACE = 'http://www.w3.org/1999/xhtml'

export function isXhtml({ mediaType, declared, root, start }: TextProbe): boolean {
  return (
    mediaType === 'application/xhtml+xml' ||
    (declared === 'xml' && root === 'html' && start.includes(XHTML_NAMESPACE))
  )
}

export function toUtf8(page: PageContent): Uint8Array {
  return page.utf8 ?? Buffer.from(page.text)
}

export const html: PageFormat = {
  mediaTypes: /^(?:text\/html|application\/xhtml\+xml)$/,
  matches: (probe) =>
    probe.declared ? probe.declared === 'html' || isXhtml(probe) : probe.start.startsWith('<'),
  normalize: (probe) => (isXhtml(probe) ? convertXhtml(probe.readText()) : undefined),
  parse: (page) => openHtml(toUtf8(page)),
}
