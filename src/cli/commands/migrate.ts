import { GleaneryError } from '../../errors.ts'
import { readSettings } from '../../settings.ts'
import { copyStore } from '../../store/copy.ts'
import { lockDataFolder } from '../../store/folder-lock.ts'
import { withStore } from '../store.ts'

export async function run(): Promise<void> {
  const { dataFolder, databaseUrl } = readSettings()
  if (!databaseUrl)
    throw new GleaneryError('setting_invalid', 'Set GLEANERY_DATABASE_URL to the database to migrate into')
  await withStore({ dataFolder }, async (source) => {
    const unlocks = [lockDataFolder(dataFolder), lockDataFolder(dataFolder, 'migration')]
    const report = (table: string, rows: number): void => console.error(`${table}: ${rows} rows`)
    await withStore({ dataFolder, databaseUrl }, (target) => copyStore(source, target, report)).finally(
      () => {
        for (const unlock of unlocks) unlock()
      },
    )
  })
  console.log(`Copied ${dataFolder} into PostgreSQL. The folder is unchanged.`)
}
