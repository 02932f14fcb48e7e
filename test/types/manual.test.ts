import { readFileSync } from 'node:fs'
import t from 'tap'
import { compileValueParser, ParseFailure } from '../../src/types/index.ts'

const manual = readFileSync(new URL('../../docs/values.md', import.meta.url), 'utf8')

function shown(value) {
  if (value instanceof ParseFailure) return 'problem'
  return typeof value === 'object' ? `${value.lat}, ${value.lng}` : String(value)
}

t.test('the examples of the manual hold', async (t) => {
  let count = 0
  for (const section of manual.split('\n## ').filter((text) => /\| Text +\| Locale /.test(text))) {
    const type = /\w+/.exec(section)[0]
    for (const [, text, named, expected] of section.matchAll(
      /^\| `(.+)` +\| `?([\w-]+)`? +\| (.+?) +\|$/gm,
    )) {
      const locales = named === 'any' ? ['en-US', 'de', 'zh', 'vi'] : [named]
      const values = locales.map((locale) => shown(compileValueParser({ type, locale })(text, '')))
      t.same([...new Set(values)], [expected], text)
      count++
    }
  }
  t.ok(count > 40)
})
