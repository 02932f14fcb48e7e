import type { FastifyInstance } from 'fastify'
import { RECORDS_PER_TURN, waitForTurn } from '../threads/event-loop-turns.ts'

function isLong(value: unknown): value is unknown[] {
  return Array.isArray(value) && value.length > RECORDS_PER_TURN
}

/** The same bytes as `JSON.stringify` gives, with other requests let in between the parts of each long list. */
export async function stringifyInTurns(payload: object): Promise<Buffer> {
  const parts: Buffer[] = []
  const write = (text: string): number => parts.push(Buffer.from(text))
  for (const [name, value] of Object.entries(payload)) {
    if (value === undefined) continue
    write(`${parts.length === 0 ? '{' : ','}${JSON.stringify(name)}:`)
    if (!isLong(value)) {
      write(JSON.stringify(value))
      continue
    }
    for (let start = 0; start < value.length; start += RECORDS_PER_TURN) {
      await waitForTurn()
      const items = JSON.stringify(value.slice(start, start + RECORDS_PER_TURN)).slice(1, -1)
      write((start === 0 ? '[' : ',') + items)
    }
    write(']')
  }
  write('}')
  return Buffer.concat(parts)
}

export function serializeLargeResponsesInTurns(app: FastifyInstance): void {
  app.addHook('preSerialization', (_request, reply, payload: object | null, done) => {
    if (!payload || Array.isArray(payload) || !Object.values(payload).some(isLong)) return done(null, payload)
    stringifyInTurns(payload).then((json) => {
      reply.serializer(() => json as unknown as string)
      done(null, payload)
    }, done)
  })
}
