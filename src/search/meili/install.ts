import { execFile } from 'node:child_process'
import { mkdir, mkdtemp, rename, rm } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { promisify } from 'node:util'
import { errorMessage } from '../../errors.ts'
import { cachedEnvironment, findExecutable, findMeili, INSTALL_HINT } from './binary.ts'

/** Other versions rank, split words and limit searches in their own ways. */
export const TESTED_VERSION = '1.5.1'
const CONDA_CLIENTS = ['micromamba', 'mamba', 'conda']
const TIMEOUT_MS = 15 * 60_000

/** Built aside and then moved, so that an install that is cut short leaves nothing that would be found. */
async function createEnvironment(conda: string): Promise<void> {
  const target = cachedEnvironment()
  await mkdir(dirname(target), { recursive: true })
  const temporary = await mkdtemp(`${target}-`)
  try {
    const prefix = join(temporary, 'environment')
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
    await rm(temporary, { recursive: true, force: true })
  }
}

/** Gives the path of Meilisearch, first installing it if need be. Where that cannot be done, it says why. */
export async function installMeili(report: (line: string) => void): Promise<string | undefined> {
  const present = findMeili()
  if (present) return present
  const conda = CONDA_CLIENTS.map((name) => findExecutable(name)).find(Boolean)
  if (!conda) {
    report(INSTALL_HINT)
    return undefined
  }
  report(`Installing Meilisearch ${TESTED_VERSION} from conda-forge into ${cachedEnvironment()}`)
  try {
    await createEnvironment(conda)
  } catch (error) {
    const cause = errorMessage(error).trim().split('\n').at(-1)
    report(`Meilisearch could not be installed (${cause}), so the store answers searches.`)
  }
  return findMeili()
}
