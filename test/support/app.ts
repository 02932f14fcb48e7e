import { buildServer } from '../../src/app.ts'
import { readSettings } from '../../src/settings.ts'
import { clientOf, keys } from './client.ts'
import { emptyLocation } from './store.ts'

/**
 * The whole server in this process, on a free port and an empty store, with Meilisearch off unless `meili` is
 * set. Other options are settings. Starting one takes seconds, so tests share it and use their own templates.
 */
export async function startApp(
  t,
  { engine = 'sqlite', meili = false, ...overrides }: Record<string, unknown> = {},
) {
  const settings = {
    ...readSettings({}),
    ...(await emptyLocation(engine as string)),
    port: 0,
    adminKey: keys.admin,
    readKey: keys.read,
    allowHosts: ['127.0.0.1', 'localhost'],
    meiliUrl: meili ? undefined : 'off',
    logLevel: process.env.GLEANERY_LOG_LEVEL ?? 'error',
    ...overrides,
  }
  const server = await buildServer(settings)
  t.teardown(() => server.close())
  return { ...clientOf(await server.listen()), server, settings }
}
