import pg from 'pg'

const RECONNECT_MS = 500

/** Keeps one connection open, through restarts of the server, and runs `use` on each new one. */
export function keepConnected(
  url: string,
  use: (client: pg.Client) => Promise<void>,
  lost: () => void = () => {},
): () => Promise<void> {
  let client: pg.Client
  let retry: NodeJS.Timeout | undefined
  let closed = false

  function connect(): void {
    const current = new pg.Client({ connectionString: url, keepAlive: true })
    client = current
    let dropped = false
    const drop = (): void => {
      if (dropped) return
      dropped = true
      lost()
      current.end().catch(() => {})
      if (!closed) retry = setTimeout(connect, RECONNECT_MS)
    }
    current.on('error', drop).on('end', drop)
    current
      .connect()
      .then(() => use(current))
      .catch(drop)
  }

  connect()
  return async () => {
    closed = true
    clearTimeout(retry)
    await client.end().catch(() => {})
  }
}
