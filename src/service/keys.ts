import { randomBytes } from 'node:crypto'
import { existsSync, readFileSync, renameSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { GleaneryError } from '../errors.ts'
import type { Settings } from '../settings.ts'

export function keyFilePath(dataFolder: string, role: 'admin' | 'read'): string {
  return join(dataFolder, `${role}.key`)
}

function readOrCreateKey(file: string): string {
  if (!existsSync(file)) {
    // A crash must not leave half a key behind.
    writeFileSync(`${file}.new`, `${randomBytes(24).toString('base64url')}\n`, { mode: 0o600, flush: true })
    renameSync(`${file}.new`, file)
  }
  const key = readFileSync(file, 'utf8').trim()
  if (!key) throw new GleaneryError('setting_invalid', `${file} is empty. Delete it to have a new key made.`)
  return key
}

/** The keys of the settings, or else those kept in the data folder, which are made at the first start. */
export function loadKeys({ dataFolder, adminKey, readKey }: Settings): { admin: string; read: string } {
  const keys = {
    admin: adminKey ?? readOrCreateKey(keyFilePath(dataFolder, 'admin')),
    read: readKey ?? readOrCreateKey(keyFilePath(dataFolder, 'read')),
  }
  if (keys.admin === keys.read)
    throw new GleaneryError('setting_invalid', 'The admin key and the read key must differ')
  return keys
}
