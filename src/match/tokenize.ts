import anyAscii from 'any-ascii'

const NUMBER_WORDS = new Map(
  [
    'one two three four five six seven eight nine ten',
    'first second third fourth fifth sixth seventh eighth ninth tenth',
    '- ii iii iv - vi vii viii ix',
  ].flatMap((words) => words.split(' ').map((word, index) => [word, String(index + 1)] as const)),
)

const MAX_TOKEN_LENGTH = 40
const MIN_CODE_LENGTH = 5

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
  return NUMBER_WORDS.get(word) ?? word.slice(0, MAX_TOKEN_LENGTH)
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
  const plain = transliterate(text).replace(/(?<=\d)(?:st|nd|rd|th)\b|\bv(?=\d\b)/g, '')
  const tokens: string[] = []
  for (const chunk of plain.match(/[a-z\d]+(?:[-./][a-z\d]+)*/g) ?? []) {
    if (/[-./]/.test(chunk)) tokens.push(...splitChunk(chunk).map(normalizeWord))
    else tokens.push(normalizeWord(chunk))
  }
  return tokens
}

/** The digits of a phone number or bar code, without the zeros that may lead it. */
export function readDigits(text: string): string | undefined {
  if (!/^[\s\d()+./-]{7,30}$/.test(text)) return undefined
  const digits = text.replace('(0)', '').replace(/\D/g, '')
  return digits.length >= 7 ? digits.replace(/^0+(?=\d)/, '') : undefined
}

/** A word's consonants, with those that romanisations confuse made one. */
export function toSkeleton(word: string): string {
  return word
    .replace(/ph/g, 'f')
    .replace(/x/g, 'ks')
    .replace(/[cq]/g, 'k')
    .replace(/z/g, 's')
    .replace(/[aeiouyjhwv]/g, '')
    .replace(/(.)\1+/g, '$1')
}
