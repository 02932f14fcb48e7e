import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { openStore } from '../../src/store/store.ts'
import { emptyDatabase, needsPostgres } from './postgres.ts'

let root: string | undefined

/** An empty folder that is removed when the test file ends. */
export function scratchFolder() {
  if (!root) {
    root = mkdtempSync(join(tmpdir(), 'gleanery-test-'))
    process.once('exit', () => rmSync(root as string, { recursive: true, force: true }))
  }
  return mkdtempSync(join(root, 'folder-'))
}

export async function emptyLocation(engine = 'sqlite') {
  return {
    dataFolder: scratchFolder(),
    databaseUrl: engine === 'postgres' ? await emptyDatabase() : undefined,
  }
}

export async function emptyStore(t, engine = 'sqlite') {
  const store = await openStore(await emptyLocation(engine))
  t.teardown(() => store.close())
  return store
}

/** Runs a suite on SQLite and, where it is installed, on PostgreSQL. */
export function onBothDatabases(t, suite) {
  t.test('on SQLite', (t) => suite(t, 'sqlite'))
  t.test('on PostgreSQL', needsPostgres(), (t) => suite(t, 'postgres'))
}
