import { join, resolve } from 'node:path'
import { buildServer, type Server } from '../../app.ts'
import { startSampleSites } from '../../demo/sites/server.ts'
import { sampleTemplates } from '../../demo/templates.ts'
import { installMeili } from '../../search/meili/install.ts'
import { keyFilePath } from '../../service/keys.ts'
import { readSettings, type Settings } from '../../settings.ts'
import { followCrawl } from '../progress.ts'
import { stopRequested } from '../shutdown.ts'

const SEARCH =
  '/v1/collections/hotels/search?where[city]=Paris&where[rooms][some][type]=Double&where[rooms][some][price][lt]=150' +
  '&currency=EUR&sort=rooms.price&distinct=_entity&include=rooms&limit=2'

/** The samples never go into a real store or index. */
function demoSettings(): Settings {
  const settings = readSettings()
  return {
    ...settings,
    dataFolder: process.env.GLEANERY_DATA ? join(settings.dataFolder, 'demo') : resolve('demo-data'),
    databaseUrl: undefined,
    meiliUrl: settings.meiliUrl === 'off' ? 'off' : undefined,
    publicRead: true,
    allowHosts: [...settings.allowHosts, '127.0.0.1'],
    logLevel: process.env.GLEANERY_LOG_LEVEL ? settings.logLevel : 'error',
  }
}

async function crawlSamples({ services }: Server, origin: string): Promise<void> {
  const names: string[] = []
  for (const value of await sampleTemplates(origin))
    names.push((await services.templates.put({ value })).template.name)
  await services.collections.update('hotels', { match: { fields: ['name', 'address', 'city', 'location'] } })
  await services.collections.update('rates', {
    exchangeRates: { base: 'code', quote: 'VND', rate: 'transfer', date: 'day' },
  })
  for (const template of names) await followCrawl(services.crawls, await services.crawls.start({ template }))
}

export async function run(): Promise<void> {
  const settings = demoSettings()
  if (settings.meiliUrl !== 'off') await installMeili(console.error)
  const stopped = stopRequested()
  // The same port is used each time if it is free, so that the stored URLs keep working.
  const sites = await startSampleSites({ port: settings.port && settings.port + 1 }).catch(
    (error: NodeJS.ErrnoException) => {
      if (!['EADDRINUSE', 'EACCES', 'ERR_SOCKET_BAD_PORT'].includes(error.code ?? '')) throw error
      return startSampleSites({})
    },
  )
  let server: Server | undefined
  try {
    server = await buildServer(settings)
    const origin = await server.listen()
    await crawlSamples(server, sites.origin)
    const response = await server.api.inject(SEARCH)
    console.log(`\n$ curl -g '${origin}${SEARCH}'\n${JSON.stringify(response.json(), null, 2)}\n`)
    console.log(`Gleanery is listening on ${origin} (console), with /docs and /graphql`)
    console.log(`The sample sites are on ${sites.origin}`)
    if (!settings.adminKey) console.log(`The admin key is in ${keyFilePath(settings.dataFolder, 'admin')}`)
    await stopped
  } finally {
    await server?.close()
    await sites.close()
  }
}
