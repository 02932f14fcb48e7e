import { execFileSync } from 'node:child_process'
import { readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import t from 'tap'
import { findMeili } from '../../../src/search/meili/binary.ts'
import { installMeili } from '../../../src/search/meili/install.ts'
import { needsMeili } from '../../support/meili.ts'
import { scratchFolder } from '../../support/store.ts'

const tested = findMeili()
const withMeili = needsMeili()

/** A machine whose PATH holds only these shell scripts, and whose cache is empty. */
function machineWith(programs) {
  const [bin, cache] = [scratchFolder(), scratchFolder()]
  for (const [name, script] of Object.entries(programs))
    writeFileSync(join(bin, name), `#!/bin/sh\nPATH=/usr/bin:/bin\n${script}`, { mode: 0o755 })
  Object.assign(process.env, { PATH: bin, XDG_CACHE_HOME: cache })
  const lines = []
  return {
    bin,
    cache: join(cache, 'gleanery'),
    lines,
    install: () => installMeili((line) => lines.push(line)),
  }
}

t.test('one on the PATH is taken as it is', async (t) => {
  const { bin, lines, install } = machineWith({ meilisearch: '', conda: 'exit 1' })
  t.same([await install(), lines], [join(bin, 'meilisearch'), []])
})

t.test('a conda client installs it into the cache, once', async (t) => {
  const { cache, lines, install } = machineWith({
    mamba: 'mkdir -p "$5/bin" && cp "$0" "$5/bin/meilisearch"',
  })
  const binary = join(cache, 'meilisearch', 'bin', 'meilisearch')
  t.same([await install(), await install(), lines.length], [binary, binary, 1])
})

t.test('the version that is installed is the one that these tests run against', withMeili, async (t) => {
  const { install } = machineWith({
    mamba: 'mkdir -p "$5/bin" && echo "$9" > "$5/bin/meilisearch" && chmod +x "$5/bin/meilisearch"',
  })
  const version = execFileSync(tested, ['--version']).toString().trim().split(' ')[1]
  t.equal(readFileSync(await install(), 'utf8').trim(), `meilisearch==${version}`)
})

t.test('an install that fails says why, and leaves nothing', async (t) => {
  const { cache, lines, install } = machineWith({ conda: 'mkdir -p "$5/bin"; echo no network >&2; exit 1' })
  t.equal(await install(), undefined)
  t.match(lines[1], 'no network')
  t.same(readdirSync(cache), [])
})

t.test('with no conda client, one line says how to get it', async (t) => {
  const { lines, install } = machineWith({})
  t.equal(await install(), undefined)
  t.match(lines.join('\n'), /^.*gleanery setup.*$/)
})
