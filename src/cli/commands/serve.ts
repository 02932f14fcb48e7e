import { buildServer } from '../../app.ts'
import { keyFileOf } from '../../service/keys.ts'
import { readSettings } from '../../settings.ts'
import { stopRequested } from '../lifetime.ts'

export async function run({ worker }: { worker: boolean }): Promise<void> {
  const stopped = stopRequested()
  const settings = readSettings()
  const server = await buildServer(settings, { works: worker })
  try {
    console.log(`Gleanery is listening on ${await server.listen()}`)
    if (!settings.adminKey) console.log(`The admin key is in ${keyFileOf(settings.dataFolder, 'admin')}`)
    await stopped
  } finally {
    await server.close()
  }
}
