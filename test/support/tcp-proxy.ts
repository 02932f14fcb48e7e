import { once } from 'node:events'
import { type AddressInfo, connect, createServer, type Socket } from 'node:net'

/** Stands between a client and the loopback server that a URL names, and plays the network's faults. */
export async function startProxy(t, target: string) {
  const sockets = new Set<Socket>()
  const silent = new Set<Socket>()
  /** What silent connections have yet to pass on, their ends included. */
  const delayed: (() => void)[] = []
  let isSilent = false

  function forward(from: Socket, to: Socket) {
    const pass = (step: () => void) => (silent.has(from) ? delayed.push(step) : step())
    sockets.add(from)
    if (isSilent) silent.add(from)
    from.on('data', (data) => pass(() => to.write(data)))
    from.on('end', () => pass(() => to.end()))
    from.on('error', () => pass(() => to.destroy()))
    from.on('close', () => sockets.delete(from))
  }
  const options = { allowHalfOpen: true, noDelay: true }
  const server = createServer(options, (client) => {
    const upstream = connect({ ...options, host: '127.0.0.1', port: Number(new URL(target).port) })
    forward(client, upstream)
    forward(upstream, client)
  }).listen(0, '127.0.0.1')
  await once(server, 'listening')
  const { port } = server.address() as AddressInfo

  function refuse() {
    server.close()
    for (const socket of sockets) socket.destroy()
  }
  t.teardown(refuse)
  return {
    url: Object.assign(new URL(target), { port }).href,
    /** Breaks the open connections and refuses new ones. */
    refuse,
    /** Nothing passes any more, and nothing is closed. With `later: false`, new connections work. */
    silence({ later = true } = {}) {
      isSilent = later
      for (const socket of sockets) silent.add(socket)
    },
    /** Ends either fault. What was held back arrives late. */
    async mend() {
      isSilent = false
      silent.clear()
      for (const step of delayed.splice(0)) step()
      if (!server.listening) await once(server.listen(port, '127.0.0.1'), 'listening')
    },
  }
}
