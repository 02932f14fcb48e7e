import { buildServer } from '../../app.ts'
import { keyFilePath } from '../../service/keys.ts'
import { readSettings } from '../../settings.ts'
import { stopRequested } from '../shutdown.ts'

export async function run({ worker }: { worker: boolean }): Promise<void> {
  const stopped = stopRequested()
  const settings = readSettings()
  const server = await buildServer(settings, { works: worker })
  try {
    console.log(`Gleanery is listening on ${await server.listen()}`)
    if (!settings.adminKey) console.log(`The admin key is in ${keyFilePath(settings.dataFolder, 'admin')}`)
    await stopped
  } finally {
    await server.close()
  }
}
