import { execFile } from 'node:child_process'
import { mkdir, mkdtemp, rename, rm } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { promisify } from 'node:util'
import { errorMessage } from '../../errors.ts'
import { cachedEnvironment, findMeili, findProgram, HOW_TO_INSTALL } from './binary.ts'

/** Other versions rank, split words and limit searches in their own ways. */
export const TESTED_VERSION = '1.5.1'
const CONDA_CLIENTS = ['micromamba', 'mamba', 'conda']
const TIMEOUT_MS = 15 * 60_000

/** Built aside and then moved, so that an install that is cut short leaves nothing that would be found. */
async function createEnvironment(conda: string): Promise<void> {
  const target = cachedEnvironment()
  await mkdir(dirname(target), { recursive: true })
  const aside = await mkdtemp(`${target}-`)
  try {
    const prefix = join(aside, 'environment')
    const from = ['--override-channels', '--channel', 'conda-forge']
    await promisify(execFile)(
      conda,
      ['create', '--yes', '--quiet', '--prefix', prefix, ...from, `meilisearch==${TESTED_VERSION}`],
      {
        timeout: TIMEOUT_MS,
      },
    )
    // Another process may have been quicker.
    if (findMeili()) return
    await rm(target, { recursive: true, force: true })
    await rename(prefix, target)
  } finally {
    await rm(aside, { recursive: true, force: true })
  }
}

/** Gives the path of Meilisearch, first installing it if need be. Where that cannot be done, it says why. */
export async function installMeili(say: (line: string) => void): Promise<string | undefined> {
  const present = findMeili()
  if (present) return present
  const conda = CONDA_CLIENTS.map((name) => findProgram(name)).find(Boolean)
  if (!conda) {
    say(HOW_TO_INSTALL)
    return undefined
  }
  say(`Installing Meilisearch ${TESTED_VERSION} from conda-forge into ${cachedEnvironment()}`)
  try {
    await createEnvironment(conda)
  } catch (error) {
    const cause = errorMessage(error).trim().split('\n').at(-1)
    say(`Meilisearch could not be installed (${cause}), so the store answers searches.`)
  }
  return findMeili()
}
