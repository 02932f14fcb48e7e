import t from 'tap'
import { stringifyInTurns } from '../../src/api/large-responses.ts'
import { mapInTurns, RECORDS_PER_TURN } from '../../src/threads/event-loop-turns.ts'

t.test('an answer made in turns equals one made at once, and lets other work pass', async (t) => {
  for (const length of [RECORDS_PER_TURN + 1, 2 * RECORDS_PER_TURN, 2 * RECORDS_PER_TURN + 7]) {
    const numbers = Array.from({ length }, (_, place) => place)
    const convert = (place: number) => ({ name: `Café "${place}"`, tags: [null] })
    const records = await mapInTurns(numbers, convert)
    t.same(records, numbers.map(convert))

    const answer = { absent: undefined, records, empty: [], next: null, total: length }
    let hasPassed = false
    setImmediate(() => {
      hasPassed = true
    })
    t.equal(String(await stringifyInTurns(answer)), JSON.stringify(answer))
    t.ok(hasPassed)
  }
})
