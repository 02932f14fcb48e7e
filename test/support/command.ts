import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { join } from 'node:path'
import { clientOf, eventually, keys } from './client.ts'

const root = join(import.meta.dirname, '../..')
/** The built command, which `npm test` keeps fresh. GLEANERY_TEST_SOURCE runs the sources instead. */
export const commandLine = process.env.GLEANERY_TEST_SOURCE
  ? ['--import', join(root, 'scripts/typescript.js'), join(root, 'src/cli/main.ts')]
  : [join(root, 'dist/server/main.js')]

export function environmentWith(settings: Record<string, string | undefined>) {
  const inherited = Object.entries(process.env).filter(([name]) => !name.startsWith('GLEANERY_'))
  const all = {
    PORT: '0',
    ADMIN_KEY: keys.admin,
    READ_KEY: keys.read,
    ALLOW_HOSTS: '127.0.0.1',
    MEILI_URL: 'off',
    ...settings,
  }
  return Object.fromEntries([
    ...inherited,
    ...Object.entries(all).map(([name, value]) => [`GLEANERY_${name}`, value]),
  ])
}

/** Starts `gleanery`. Settings are named without their GLEANERY_ prefix. */
export function spawnCommand(args: string[], settings = {}, options = {}) {
  // tap puts its loader into the NODE_OPTIONS of every child, which would slow each thread's start.
  const child = spawn('env', ['-u', 'NODE_OPTIONS', process.execPath, ...commandLine, ...args], {
    env: environmentWith(settings),
    ...options,
  })
  const output = { stdout: '', stderr: '' }
  for (const name of ['stdout', 'stderr']) {
    child[name].setEncoding('utf8').on('data', (text) => {
      output[name] += text
    })
  }
  const exited = once(child, 'close').then(([code]) => ({ code, ...output }))
  return {
    child,
    output,
    exited,
    stop(signal: NodeJS.Signals = 'SIGTERM') {
      child.kill(signal)
      return exited
    },
    printed: (pattern: RegExp) =>
      eventually(() => {
        if (child.exitCode !== null) throw new Error(`gleanery ${args.join(' ')} ended: ${output.stderr}`)
        return pattern.exec(output.stdout)
      }, `gleanery to print ${pattern}`),
  }
}

export function runCommand(args: string[], settings = {}, options = {}) {
  return spawnCommand(args, settings, options).exited
}

/** A server in a process of its own, with a client for it. */
export async function spawnServer(t, settings, args = ['serve']) {
  const command = spawnCommand(args, settings)
  t.teardown(() => command.stop('SIGKILL'))
  const [, origin] = await command.printed(/listening on (http:\S+)/)
  return { ...command, ...clientOf(origin) }
}
