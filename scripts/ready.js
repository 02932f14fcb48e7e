// Makes a fresh or changed checkout runnable: installs the dependencies and builds, each only if it is stale.
import { execSync } from 'node:child_process'
import { readdirSync, statSync } from 'node:fs'
import { join } from 'node:path'

const changedAt = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0
const run = (command) => execSync(command, { stdio: ['ignore', 2, 2] })

if (changedAt('node_modules/.package-lock.json') < changedAt('package-lock.json') - 10_000) {
  run('npm ci --ignore-scripts --include=dev --loglevel=error')
}
const sources = readdirSync('src', { recursive: true }).map((file) => join('src', file))
if (
  ['package-lock.json', ...sources].some((file) => changedAt(file) > changedAt('dist/console/index.html'))
) {
  run('npm run --silent build')
}
