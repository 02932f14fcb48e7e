import { maxBy, uniq } from 'es-toolkit'
import { LRUCache } from 'lru-cache'
import { anyEscapingPattern } from './escapings.ts'
import { looksRandom } from './recognize.ts'

// Anything shorter would also be found in base64 by chance.
const MIN_BASE64_LENGTH = 11

/** Finds one value in a text, however it is escaped. */
export interface ValueFinder {
  /** Each occurrence holds one of these, which is far cheaper to look for. */
  anchors: string[]
  replace(text: string, replacement: string): string
}

const finders = new LRUCache<string, ValueFinder>({ max: 2000, memoMethod: compileFinder })

export function getValueFinder(value: string): ValueFinder {
  return finders.memo(value)
}

/** No encoder escapes letters and digits, so this part of a value is the same in every escaping. */
export function longestPlainRun(value: string): string {
  return maxBy(value.split(/[^a-z\d]+/i), (run) => run.length) as string
}

/** The part of a base64 text that the value alone decides, for each of the three offsets that it can have. */
function base64Forms(value: string): string[] {
  const bytes = Buffer.from(value)
  const forms = [0, 1, 2].flatMap((offset) =>
    (['base64', 'base64url'] as const).map((alphabet) =>
      Buffer.concat([Buffer.alloc(offset), bytes])
        .toString(alphabet)
        .slice(Math.ceil((offset * 4) / 3), Math.floor(((offset + bytes.length) * 4) / 3)),
    ),
  )
  return uniq(forms).filter((form) => form.length >= MIN_BASE64_LENGTH)
}

function compileFinder(value: string): ValueFinder {
  // Hosts are written in lower case, and hex digits in either. A word in another case may be the page's own.
  const plain = looksRandom(value) ? uniq([value, value.toLowerCase(), value.toUpperCase()]) : [value]
  const hex = Buffer.from(value).toString('hex')
  const encoded = uniq([...base64Forms(value), hex, hex.toUpperCase()])
  let pattern: RegExp | undefined
  return {
    anchors: [...plain, ...encoded].map(longestPlainRun),
    replace(text, replacement) {
      // The last character of base64 holds the value's last bits.
      const inBase64 = encoded.map(
        (form) => `${anyEscapingPattern(form, 'text')}(?:[\\w+/-]?(?:=|%3D){1,2})?`,
      )
      pattern ??= new RegExp(
        [...plain.map((form) => anyEscapingPattern(form, 'text')), ...inBase64].join('|'),
        'g',
      )
      return text.replace(pattern, replacement)
    },
  }
}
