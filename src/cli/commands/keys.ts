import { validate } from '../../api/validation.ts'
import { createKeyService } from '../../service/access/scoped-keys.ts'
import { KeyRequest } from '../../service/access/shapes.ts'
import type { KeyService } from '../../service/services.ts'
import { readSettings } from '../../settings.ts'
import { openCatalog } from '../../store/catalog.ts'
import { withStore } from '../store.ts'

function withKeys(work: (keys: KeyService) => Promise<void>): Promise<void> {
  return withStore(readSettings(), async (store) => {
    const catalog = await openCatalog(store)
    await catalog.close()
    await work(createKeyService(store, catalog))
  })
}

export function create(name: string, options: Omit<KeyRequest, 'name'>): Promise<void> {
  const request = validate(KeyRequest, { name, ...options })
  return withKeys(async (keys) => console.log(JSON.stringify(await keys.create(request))))
}

export function list(): Promise<void> {
  return withKeys(async (keys) => {
    for (const key of await keys.list()) console.log(JSON.stringify(key))
  })
}

export function revoke(id: string): Promise<void> {
  return withKeys((keys) => keys.revoke(id))
}
