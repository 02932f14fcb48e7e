import type { OpenPage } from '../open-page.ts'

/** The bytes 0x80 to 0xBF, which continue a UTF-8 character, as windows-1252 shows them. */
const CONTINUATION = '[\\x80-\\xbf€‚ƒ„…†‡ˆ‰Š‹ŒŽ‘’“”•–—˜™š›œžŸ]'
const SEQUENCE = `[Â-ß]${CONTINUATION}|[à-ï]${CONTINUATION}{2}|[ð-ô]${CONTINUATION}{3}`
const SEQUENCES = new RegExp(SEQUENCE, 'g')
// In a value, a no-break space has become a plain one.
const MISREAD = new RegExp(`${SEQUENCE}|[ÂÃ](?: |$)`)

function isMisreadUtf8({ page }: OpenPage): boolean {
  const rest = page.text.replace(SEQUENCES, '')
  return rest.length < page.text.length && !/[^\0-\x7f]/.test(rest)
}

/** Whether a text shows that its page was decoded wrongly: U+FFFD, or UTF-8 taken for windows-1252 (`CafÃ©`). */
export function isMojibake(text: string, open: OpenPage): boolean {
  if (text.includes('\ufffd')) return true
  return (
    open.page.encoding === 'windows-1252' &&
    MISREAD.test(text) &&
    open.memo(MISREAD, () => isMisreadUtf8(open))
  )
}
