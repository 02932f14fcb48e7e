import { Unreadable } from './unreadable.ts'

const yes =
  'true yes y 1 on ✓ ✔ ☑ ✅ √ ja oui sí si sì sim tak ano evet igen да так có 是 有 はい あり 예 네 نعم'
const no =
  'false no n 0 off ✗ ✘ ✕ × ☐ ❌ nein non não nee nej nei nie ne hayır nem нет ні không 否 无 無 いいえ なし 아니요 لا'

const meanings = new Map([
  ...yes.split(' ').map((word) => [word, true] as const),
  ...no.split(' ').map((word) => [word, false] as const),
])

export function readBoolean(text: string): boolean | Unreadable {
  const word = text.toLowerCase().replace(/^https?:\/\/schema\.org\/|(?:[.!]|\ufe0f)$/g, '')
  return meanings.get(word) ?? new Unreadable('is neither yes nor no; translate it with `map`')
}
