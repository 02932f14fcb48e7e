import anyAscii from 'any-ascii'
import { normalizeQuantities, SPELLINGS } from './variants.ts'

const NUMBER_WORDS = new Map(
  [
    'one two three four five six seven eight nine ten',
    'first second third fourth fifth sixth seventh eighth ninth tenth',
    '- ii iii iv - vi vii viii ix',
  ].flatMap((words) => words.split(' ').map((word, index) => [word, String(index + 1)] as const)),
)

const STANDARD_WORDS = new Map([...NUMBER_WORDS, ...SPELLINGS])

const MAX_TOKEN_LENGTH = 40
const MIN_CODE_LENGTH = 5
const SOUNDS: Record<string, string> = { x: 'ks', c: 'k', q: 'k', z: 's' }
for (const letter of 'aeiouyjhwv') SOUNDS[letter] = ''

/** Lower-case ASCII. Each Han character becomes a word, as sites join its syllables in different ways. */
function transliterate(text: string): string {
  const ascii = /[^ -~]/.test(text)
    ? anyAscii(
        text
          .replace(/[®™©]/g, ' ')
          .normalize('NFKC')
          .replace(/\p{Script=Han}/gu, ' $& '),
      )
    : text
  return ascii.toLowerCase().replace(/['`]/g, '')
}

function normalizeWord(word: string): string {
  return STANDARD_WORDS.get(word) ?? word.slice(0, MAX_TOKEN_LENGTH)
}

/** `KX-TG4321` is one code and `6.0` one number, but `4-channel` is two words. */
function splitChunk(chunk: string): string[] {
  if (/^\d{1,4}\.\d{1,2}$/.test(chunk)) return [chunk.replace(/\.0+$/, '')]
  const parts = chunk.split(/[-./]/)
  const joined = parts.join('')
  const isCode =
    joined.length >= MIN_CODE_LENGTH && /\d/.test(joined) && !parts.some((part) => /^[a-z]{5,}$/.test(part))
  return isCode ? [joined] : parts
}

/** The words, numbers and codes of a text, in order. */
export function tokenize(text: string): string[] {
  let plain = transliterate(text)
  if (plain.includes('+')) plain = plain.replace(/(?<=\w)\+(?!\S)/g, ' plus')
  if (/\d/.test(plain)) {
    // Ordinals, the v of a version, and a decimal comma.
    plain = normalizeQuantities(
      plain
        .replace(/(?<=\d)(?:st|nd|rd|th)\b|\bv(?=\d\b)/g, '')
        .replace(/(?<=\d),(?=\d\d? ?[a-z]{1,2}\b)/g, '.'),
    )
  }
  const chunks: string[] = plain.match(/[a-z\d]+(?:[-./][a-z\d]+)*/g) ?? []
  return (/\w[-./]\w/.test(plain) ? chunks.flatMap(splitChunk) : chunks).map(normalizeWord)
}

/** The digits of a phone number or bar code, without the zeros that may lead it. */
export function readDigits(text: string): string | undefined {
  if (!/^[\s\d()+./-]{7,30}$/.test(text)) return undefined
  const digits = text.replace('(0)', '').replace(/\D/g, '')
  return digits.length >= 7 ? digits.replace(/^0+(?=\d)/, '') : undefined
}

/** Russia and its neighbours write 8 before a national number, where most countries write 0. */
export function dropTrunkPrefix(phone: string): string {
  return phone.replace(/^\s*8(?=(\D*\d){10}\s*$)/, '')
}

/** A flight number or the like, without the space and the zeros that some sites write in it. */
export function readShortCode(text: string): string | undefined {
  return /^([a-z]{1,3}|[a-z]\d|\d[a-z])[ -]?0*(\d{1,5}[a-z]?)$/i.exec(text)?.slice(1).join('').toLowerCase()
}

/** A word's consonants, with those that romanisations confuse made one. */
export function toSkeleton(word: string): string {
  let skeleton = ''
  for (let at = 0; at < word.length; at++) {
    const sound = word.startsWith('ph', at) ? 'f' : (SOUNDS[word[at]!] ?? word[at]!)
    if (sound) skeleton += skeleton.endsWith(sound[0]!) ? sound.slice(1) : sound
  }
  return skeleton
}
