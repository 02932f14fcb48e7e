import { accessSync, constants, statSync } from 'node:fs'
import { homedir } from 'node:os'
import { delimiter, join, resolve } from 'node:path'

export const INSTALL_HINT =
  'Meilisearch is not installed, so the store answers searches, without typo tolerance. Put `meilisearch` on the PATH, or install micromamba and run `gleanery setup`.'

/** A conda environment that holds Meilisearch alone. */
export function cachedEnvironment(): string {
  const { XDG_CACHE_HOME, LOCALAPPDATA } = process.env
  return join(XDG_CACHE_HOME || LOCALAPPDATA || join(homedir(), '.cache'), 'gleanery', 'meilisearch')
}

function isExecutable(file: string): boolean {
  try {
    accessSync(file, constants.X_OK)
    return statSync(file).isFile()
  } catch {
    return false
  }
}

export function findExecutable(name: string, moreFolders: string[] = []): string | undefined {
  return [...(process.env.PATH ?? '').split(delimiter).filter(Boolean), ...moreFolders]
    .map((folder) => resolve(folder, process.platform === 'win32' ? `${name}.exe` : name))
    .find(isExecutable)
}

export function findMeili(): string | undefined {
  const environment = cachedEnvironment()
  return findExecutable('meilisearch', [join(environment, 'bin'), join(environment, 'Library', 'bin')])
}
