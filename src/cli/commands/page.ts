import { createKeptPageService } from '../../service/kept-pages.ts'
import type { KeptPageQuery } from '../../service/shapes.ts'
import { readSettings } from '../../settings.ts'
import { withStore } from '../store.ts'

export async function run(query: KeptPageQuery): Promise<void> {
  const { text } = await withStore(readSettings(), (store) => createKeptPageService(store).get(query))
  process.stdout.write(text)
}
