import { ParseFailure } from './failure.ts'

const TRUE_WORDS =
  'true yes y 1 on ✓ ✔ ☑ ✅ √ ja oui sí si sì sim tak ano evet igen да так có 是 有 はい あり 예 네 نعم'
const FALSE_WORDS =
  'false no n 0 off ✗ ✘ ✕ × ☐ ❌ nein non não nee nej nei nie ne hayır nem нет ні không 否 无 無 いいえ なし 아니요 لا'

const BOOLEAN_WORDS = new Map([
  ...TRUE_WORDS.split(' ').map((word) => [word, true] as const),
  ...FALSE_WORDS.split(' ').map((word) => [word, false] as const),
])

export function parseBoolean(text: string): boolean | ParseFailure {
  const word = text.toLowerCase().replace(/^https?:\/\/schema\.org\/|(?:[.!]|\ufe0f)$/g, '')
  return BOOLEAN_WORDS.get(word) ?? new ParseFailure('is neither yes nor no; translate it with `map`')
}
