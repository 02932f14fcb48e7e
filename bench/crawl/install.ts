import { execFileSync, spawnSync } from 'node:child_process'
import { existsSync, mkdirSync } from 'node:fs'
import { homedir } from 'node:os'
import { join } from 'node:path'

/** The peers are no dependencies of the package, so they live in the user's cache. */
const cache = join(process.env.XDG_CACHE_HOME ?? join(homedir(), '.cache'), 'gleanery', 'bench')
const isOnPath = (program: string) => !spawnSync(program, ['--help']).error

function condaPackage(name: string, specification = name) {
  const prefix = join(cache, name)
  if (!existsSync(join(prefix, 'bin', name))) {
    const client = ['micromamba', 'mamba', 'conda'].find(isOnPath)
    if (!client) throw new Error(`Installing ${name} needs micromamba, mamba or conda`)
    execFileSync(
      client,
      ['create', '-y', '-q', '-p', prefix, '--override-channels', '-c', 'conda-forge', specification],
      { stdio: ['ignore', 2, 2] },
    )
  }
  return join(prefix, 'bin')
}

export function condaProgram(name: string) {
  return isOnPath(name) ? name : join(condaPackage(name), name)
}

export function scrapyPython() {
  return join(condaPackage('scrapy', 'scrapy=2.14'), 'python')
}

export function scikitPython() {
  return join(condaPackage('python', 'scikit-learn'), 'python')
}

export function crawleeFolder() {
  const folder = join(cache, 'crawlee')
  if (!existsSync(join(folder, 'node_modules/@crawlee/cheerio'))) {
    mkdirSync(folder, { recursive: true })
    execFileSync('npm', ['install', '--prefix', folder, '--loglevel=error', '@crawlee/cheerio@3'], {
      stdio: ['ignore', 2, 2],
    })
  }
  return folder
}
