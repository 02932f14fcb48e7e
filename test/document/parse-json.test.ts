import t from 'tap'
import { parseJson } from '../../src/document/json/parse.ts'
import { range } from '../support/mutable-site.ts'
import { seeded } from '../support/random.ts'

const KEYS = ['10', '2', '007', 'a', '__proto__', '"3', ',"4":', '\u00005']
const LEAVES = [
  '1',
  '0.30000000000000004',
  '12345678901234567890',
  '"12345678901234567890"',
  '"{\\"1\\":2}"',
  'null',
]

t.test('keys keep their order and long integers their digits, as they do behind a comment', async (t) => {
  const { int, pick, shuffle } = seeded(1)
  function write(depth: number): string {
    const kind = depth > 3 ? 0 : int(0, 2)
    if (kind === 0) return pick(LEAVES)
    if (kind === 1) return `[${range(1, int(0, 3)).map(() => write(depth + 1))}]`
    const keys = shuffle(KEYS).slice(0, int(0, 3))
    return `{${keys.map((key) => `${pick(['', ' '])}${JSON.stringify(key)}${pick([':', ' : '])}${write(depth + 1)}`)}}`
  }
  // A comment sends a text to the exact parser.
  const differs = (text: string) =>
    JSON.stringify(parseJson(text)) !== JSON.stringify(parseJson(`/**/${text}`))
  t.same(
    range(1, 2000)
      .map(() => write(0))
      .filter(differs),
    [],
  )
  t.equal(JSON.stringify(parseJson('{"b":1,"10":{"2":0,"1":0}}')), '{"b":1,"10":{"2":0,"1":0}}')
})
