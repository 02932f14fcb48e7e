// Serves hotel pages after a delay, in a process of its own. Arguments: the delay in milliseconds.
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { hotelPage } from '../crawl/hotel-pages.ts'

const DISTINCT = 200
const delayMs = Number(process.argv[2])
const pages = Array.from({ length: DISTINCT }, (_, index) => Buffer.from(hotelPage(index + 1, DISTINCT)))
const server = createServer((request, response) => {
  const id = /^\/hotel\/(\d+)\.html$/.exec(request.url ?? '')?.[1]
  if (!id) return response.writeHead(404).end()
  setTimeout(
    () =>
      response
        .writeHead(200, { 'content-type': 'text/html; charset=utf-8' })
        .end(pages[Number(id) % DISTINCT]),
    delayMs,
  )
}).listen(0, '127.0.0.1', () => process.send?.(`http://127.0.0.1:${(server.address() as AddressInfo).port}`))
process.on('disconnect', () => process.exit())
