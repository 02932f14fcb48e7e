import { visibleText } from '../../document/text.ts'
import type { OpenPage } from '../../extract/open-page.ts'
import { NOTHING_THERE } from '../../extract/phrases.ts'

const MAX_ERROR_BYTES = 20_000
const MAX_NOTICE_LENGTH = 500
const END_OF_LIST =
  /\bno (?:more|further)\b|\bno \w+ (?:found|available)|end of (?:the )?(?:list|results)|out of range/i
const FAILED_STATUS =
  /"(?:status|state|result|(?:status|error|err)?_?code)"\s*:\s*"?(?:err|fail|fault|ko\b|[45]\d\d\b)|"(?:ok|success)"\s*:\s*false/i
const MESSAGE =
  /"(?:\w*(?:message|msg|error|exception)\w*|detail|reason|fault\w*|status)"\s*:\s*"(?!(?:ok|success\w*|done|complete\w*|empty|zero_results|200)?")/i
const FAULT_ELEMENT = /<(?:\w+:)?(?:fault|error|exception)\w*(?:\s[^>]*)?(?<!\/)>\s*(?!<\/|0<|false<)\S/i
const FAULT_WORD = /error|fail|unavailable|timed? ?out|expired|invalid|denied|too many|busy|gateway/i

/**
 * Whether a response with no records may be an error that came with status 200. In a list that ends with an empty
 * page, such a response would otherwise pass for the end.
 */
export function mayBeErrorBody(open: OpenPage, bytes: number): boolean {
  if (bytes > MAX_ERROR_BYTES) return false
  const { kind, text } = open.page
  const shown = open.isMarkup ? visibleText(open.document) : text
  if (NOTHING_THERE.test(shown) || END_OF_LIST.test(shown)) return false
  if (kind === 'json') return FAILED_STATUS.test(text) || (MESSAGE.test(text) && !/\[\s*\]/.test(text))
  if (kind === 'xml') return FAULT_ELEMENT.test(text)
  return shown.length < MAX_NOTICE_LENGTH && FAULT_WORD.test(shown)
}
