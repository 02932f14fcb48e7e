import { addAbortListener } from 'node:events'
import { pause } from '../../threads/pause.ts'
import { Client } from './client.ts'
import { postgresError } from './errors.ts'

const RECONNECT_MS = 500

/**
 * Runs `use` on a connection of its own, and again on a new one whenever it ends or fails, until stopped.
 * Its signal is aborted as soon as the connection is lost or `stop` is aborted.
 */
export async function keepSession(
  url: string,
  stop: AbortSignal,
  use: (client: Client, ended: AbortSignal) => Promise<void>,
  report: (error: unknown) => void,
): Promise<void> {
  while (!stop.aborted) {
    const client = new Client({ connectionString: url })
    const ended = new AbortController()
    let isInUse = false
    client.on('error', () => ended.abort())
    const stopping = addAbortListener(stop, () => {
      ended.abort()
      if (!isInUse) client.connection.stream.destroy()
    })
    try {
      await client.connect().catch((error) => Promise.reject(postgresError('unavailable', error)))
      await client.prepare()
      isInUse = true
      await use(client, ended.signal)
      if (client.lost) throw client.lost
    } catch (error) {
      if (!stop.aborted) report(error)
    }
    stopping[Symbol.dispose]()
    await client.end()
    await pause(RECONNECT_MS, stop)
  }
}
