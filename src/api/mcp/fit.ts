// An answer goes into a model's context, so it must be small, and must say so wherever it is not whole.
import { mapValues } from 'es-toolkit'
import { GleaneryError } from '../../errors.ts'
import { isObject } from '../../template/path.ts'
import { limits } from '../limits.ts'

const { answerBytes, defaultPageSize, maxPageSize } = limits.mcp

/** The longest text and list that are kept, from the mildest cut to the hardest. */
const CUTS = [
  { text: 20_000, list: 300 },
  { text: 4000, list: 100 },
  { text: 1000, list: 30 },
  { text: 300, list: 10 },
  { text: 100, list: 3 },
]

/** A part of one of these would be of no use, or would do harm when it was sent back. */
const KEPT_WHOLE = ['next', 'template']

function shorten(value: unknown, cut: (typeof CUTS)[number]): unknown {
  if (typeof value === 'string' && value.length > cut.text)
    return `${value.slice(0, cut.text).toWellFormed()}… (${value.length - cut.text} more characters)`
  if (Array.isArray(value)) {
    const kept = value.slice(0, cut.list).map((item) => shorten(item, cut))
    return kept.length < value.length ? [...kept, `… (${value.length - kept.length} more items)`] : kept
  }
  if (!isObject(value)) return value
  return mapValues(value, (item, name) => {
    // A record's field may have such a name too.
    const isKeptWhole =
      KEPT_WHOLE.includes(name) && Buffer.byteLength(JSON.stringify(item ?? null)) < answerBytes / 2
    return isKeptWhole ? item : shorten(item, cut)
  })
}

/** The answer as JSON, with its long texts and lists cut short if it is too large. */
export function fitAnswer(answer: object): string {
  const whole = JSON.stringify(answer)
  if (Buffer.byteLength(whole) <= answerBytes) return whole
  const _truncated =
    'Texts and lists that end in "… (n more)" were cut short. Ask for less, or use the REST API'
  for (const cut of CUTS) {
    const text = JSON.stringify({ ...(shorten(answer, cut) as object), _truncated })
    if (Buffer.byteLength(text) <= answerBytes) return text
  }
  throw new GleaneryError('too_large', `The answer cannot be cut down to ${answerBytes} bytes. Ask for less`)
}

/** A page that is too large is read again with a lower limit, so that its cursor skips nothing. */
export async function fitPage(
  asked: number = defaultPageSize,
  read: (limit: number) => Promise<object>,
): Promise<string> {
  let limit = Math.min(asked, maxPageSize)
  for (;;) {
    const page = await read(limit)
    const answer =
      limit < asked
        ? { ...page, _truncated: `The limit was lowered to ${limit}, to keep the answer small` }
        : page
    const text = JSON.stringify(answer)
    const bytes = Buffer.byteLength(text)
    if (bytes <= answerBytes) return text
    if (limit <= 1) return fitAnswer(answer)
    limit = Math.max(1, Math.floor(0.8 * limit * (answerBytes / bytes)))
  }
}
