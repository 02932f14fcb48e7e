import { readFileSync } from 'node:fs'

// The same file from src/service and from dist/server.
export const manifest: Record<'name' | 'version' | 'description', string> = JSON.parse(
  readFileSync(new URL('../../package.json', import.meta.url), 'utf8'),
)
