import { runEngine } from '../../crawl/engine.ts'
import { GleaneryError } from '../../errors.ts'
import { createLog } from '../../log.ts'
import { readSettings } from '../../settings.ts'
import { stopRequested } from '../shutdown.ts'

export async function run(): Promise<void> {
  const settings = readSettings()
  if (!settings.databaseUrl) {
    throw new GleaneryError(
      'setting_invalid',
      'A worker needs GLEANERY_DATABASE_URL. On one machine, `gleanery serve` crawls by itself.',
    )
  }
  const { meiliUrl: url, meiliKey: key } = settings
  const stop = new AbortController()
  void stopRequested().then(() => stop.abort())
  const options = { settings, meili: url && url !== 'off' ? { url, key } : undefined, works: true }
  await runEngine(options, createLog(settings.logLevel), stop.signal, () =>
    console.log('The Gleanery worker is ready'),
  )
}
