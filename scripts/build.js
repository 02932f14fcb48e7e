import { execSync } from 'node:child_process'
import { chmodSync, rmSync } from 'node:fs'

for (const folder of ['build', 'dist']) rmSync(folder, { recursive: true, force: true })
// The types, and the modules one by one for the tests.
execSync('tsc', { stdio: 'inherit' })
for (const part of ['server', 'console'])
  execSync(`vite build --config vite.${part}.ts --logLevel warn`, { stdio: ['ignore', 2, 2] })
chmodSync('dist/server/main.js', 0o755)
