import { resolve } from 'node:path'
import { readSettings } from '../../settings.ts'
import { backUpStore } from '../../store/backup.ts'
import { withStore } from '../store.ts'

export async function run(folder: string): Promise<void> {
  const settings = readSettings()
  await withStore(settings, (store) => backUpStore(store, settings.dataFolder, resolve(folder)))
  console.log(
    `Backed up to ${resolve(folder)}. To restore, start Gleanery with GLEANERY_DATA set to a copy of it.`,
  )
}
