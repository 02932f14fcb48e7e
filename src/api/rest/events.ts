import { PassThrough } from 'node:stream'
import { pipeline } from 'node:stream/promises'
import type { FastifyInstance, FastifyReply } from 'fastify'

// Proxies drop a connection that is silent for a minute.
const HEARTBEAT_MS = 15_000

type SendEvents = (
  reply: FastifyReply,
  watch: (signal: AbortSignal) => AsyncIterable<unknown>,
) => FastifyReply

/** Sends values as server-sent events, until they end, the caller leaves or the server closes. */
export function createEventSender(app: FastifyInstance): SendEvents {
  const enders = new Set<() => void>()
  app.addHook('preClose', async () => {
    for (const end of enders) end()
  })

  return (reply, watch) => {
    const stream = new PassThrough()
    const stop = new AbortController()
    const heartbeat = setInterval(() => stream.write(':\n\n'), HEARTBEAT_MS)
    const end = (): void => {
      enders.delete(end)
      clearInterval(heartbeat)
      stop.abort()
      stream.end()
    }
    enders.add(end)
    stream.once('close', end)

    async function* frames(): AsyncIterable<string> {
      for await (const value of watch(stop.signal)) yield `data: ${JSON.stringify(value)}\n\n`
    }
    pipeline(frames, stream, { signal: stop.signal, end: false })
      .catch((error: unknown) => {
        if (!stop.signal.aborted) reply.log.error({ err: error }, 'event stream failed')
      })
      .finally(end)

    return reply
      .type('text/event-stream')
      .headers({ 'cache-control': 'no-store', 'x-accel-buffering': 'no', connection: 'close' })
      .send(stream)
  }
}
