import { existsSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import type { Logger } from 'pino'
import type { Browser } from 'playwright-core'
import { GleaneryError } from '../../errors.ts'

const EXECUTABLE_NAMES = [
  'chromium',
  'chromium-browser',
  'google-chrome',
  'google-chrome-stable',
  'chrome',
  'chrome.exe',
]

// The browser gets no network access: its requests are intercepted and sent through the address guard.
// Traffic that cannot be intercepted (WebSockets, WebRTC, preconnects) goes to a proxy that does not exist.
const OFFLINE_FLAGS = [
  '--proxy-server=http://offline.invalid',
  '--proxy-bypass-list=<-loopback>',
  '--host-resolver-rules=MAP * ~NOTFOUND',
  '--webrtc-ip-handling-policy=disable_non_proxied_udp',
  '--force-webrtc-ip-handling-policy=disable_non_proxied_udp',
]

export function findChromium(): string | undefined {
  const folders = (process.env.PATH ?? '').split(delimiter).filter(Boolean)
  return EXECUTABLE_NAMES.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync)
}

/** One browser for all rendering sessions, which runs only while one of them is open. */
export class Chromium {
  readonly #log: Logger
  #browser: Promise<Browser> | undefined
  #executable = ''
  #users = 0

  constructor(log: Logger) {
    this.#log = log
  }

  acquire(): void {
    const executable = findChromium()
    if (!executable) {
      const advice = `install Chromium, so that one of these is on PATH: ${EXECUTABLE_NAMES.join(', ')}`
      throw new GleaneryError('crawl_refused', `fetch.render needs a browser: ${advice}`)
    }
    this.#executable = executable
    this.#users++
  }

  /** Starts the browser if need be, also after a crash. */
  browser(): Promise<Browser> {
    if (this.#browser) return this.#browser
    const starting = launch(this.#executable, this.#log)
    const forget = (): void => {
      if (this.#browser === starting) this.#browser = undefined
    }
    // The caller gets the error of a failed start.
    starting.then((browser) => browser.on('disconnected', forget), forget)
    this.#browser = starting
    return starting
  }

  async release(): Promise<void> {
    if (--this.#users > 0) return
    const running = this.#browser
    this.#browser = undefined
    await running
      ?.then((browser) => browser.close())
      .catch((error) => this.#log.warn({ err: error }, 'the browser did not start or close'))
  }
}

/** Chromium exits when its control pipe closes, so even a killed server leaves no browser behind. */
async function launch(executablePath: string, log: Logger): Promise<Browser> {
  const { chromium } = await import('playwright-core')
  const options = {
    executablePath,
    args: OFFLINE_FLAGS,
    env: Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith('GLEANERY_'))),
    handleSIGINT: false,
    handleSIGTERM: false,
    handleSIGHUP: false,
  }
  // The sandbox is unavailable as root and in most containers.
  return chromium.launch({ ...options, chromiumSandbox: true }).catch((error) => {
    log.warn({ err: error }, 'the browser cannot start in its sandbox, and is started without')
    return chromium.launch(options)
  })
}
