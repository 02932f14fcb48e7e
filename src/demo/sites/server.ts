import { once } from 'node:events'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { bankSite } from './bank.ts'
import { createFareApi, FARE_API_PATH } from './fare-api.ts'
import { flightSite } from './flights.ts'
import { createResellerSites } from './hotel-resellers.ts'
import { hotelSite } from './hotels.ts'
import { layout, link, renderEach, type Site } from './layout.ts'
import { shopSite } from './shop.ts'

export interface SampleSites {
  origin: string
  close(): Promise<void>
}

function createDirectorySite(sites: Site[]): Site {
  const cards = renderEach(
    sites,
    ({ name, home, tagline }) => `<li><h3>${link(name, home)}</h3><p>${tagline}</p></li>`,
  )
  const page = { title: 'Welcome', content: `<h1>Sites to crawl</h1>\n<ul class="cards">${cards}</ul>` }
  return {
    name: 'Sample sites',
    home: '/',
    tagline: '',
    color: '#39424e',
    menu: [],
    render: ({ pathname }) => (pathname === '/' ? page : undefined),
  }
}

const notFound = {
  title: 'Not found',
  content: '<h1>Page not found</h1>\n<p>It may have been taken down.</p>',
}

/** Serves the sample sites on loopback; without a port, on a free one. */
export async function startSampleSites({ port = 0 }: { port?: number } = {}): Promise<SampleSites> {
  const sites = [hotelSite(), ...createResellerSites(), flightSite, bankSite, shopSite]
  const directory = createDirectorySite(sites)
  const fareApi = createFareApi()
  const server = createServer((request, response) => {
    const url = URL.parse(request.url ?? '', 'http://127.0.0.1')
    if (url?.pathname.startsWith(FARE_API_PATH)) {
      const [status, body] = fareApi(request, url)
      return void response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body))
    }
    const site = sites.find(({ home }) => url?.pathname.startsWith(home)) ?? directory
    const page = url && site.render(url)
    response.writeHead(page ? 200 : 404, { 'content-type': 'text/html; charset=utf-8' })
    response.end(layout(site, page ?? notFound))
  })
  await once(server.listen(port, '127.0.0.1'), 'listening')
  return {
    origin: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    async close() {
      server.close().closeAllConnections()
      await once(server, 'close')
    },
  }
}
