import { once } from 'node:events'
import t from 'tap'
import { QueryScheduler } from '../../src/store/scheduler.ts'
import { Job } from '../../src/threads/job.ts'
import { eventually } from '../support/client.ts'

const reader = (id = 'reader') => new Job({ id, isAdmin: false })
const slow = (job) => Object.assign(job, { spentMs: 1e6 })

/** Statements that end when they are told to, or are stopped. */
function statementsOn(scheduler: QueryScheduler) {
  const begun: string[] = []
  const running = new Map<string, () => void>()
  const start = (name: string, job: Job) =>
    scheduler.run(job, async (signal, started) => {
      started()
      begun.push(name)
      await Promise.race([once(signal, 'abort'), new Promise<void>((end) => running.set(name, end))])
      running.delete(name)
      signal.throwIfAborted()
      return name
    })
  const finish = async (name: string) => (await eventually(() => running.get(name), `${name} to run`))()
  return { begun, running, start, finish }
}

t.test('a light query is answered while the same caller has many endless ones', async (t) => {
  const scheduler = new QueryScheduler()
  const { start, running } = statementsOn(scheduler)
  const jobs = Array.from({ length: 8 }, () => reader())
  const heavy = jobs.flatMap((job, n) => [0, 1, 2].map((part) => start(`${n}.${part}`, job)))
  t.equal(await scheduler.run(reader(), async () => 'light'), 'light')
  for (const job of jobs) job.stop()
  t.ok((await Promise.allSettled(heavy)).every(({ status }) => status === 'rejected'))
  await eventually(() => running.size === 0, 'all statements to be stopped')
})

t.test('a statement that had to give way is run again', async (t) => {
  const { start, finish, begun, running } = statementsOn(new QueryScheduler())
  const first = start('first', slow(reader()))
  const second = start('second', Object.assign(reader(), { spentMs: 990 }))
  await eventually(() => begun.includes('second') && !running.has('second'), 'the second to give way')
  await finish('first')
  await finish('second')
  t.same([await first, await second, begun], ['first', 'second', ['first', 'second', 'second']])
})

t.test('callers take turns, and the admin waits for none of them', async (t) => {
  const { start, finish, begun } = statementsOn(new QueryScheduler())
  const all = ['a1', 'a2', 'a3', 'b1', 'b2', 'c1'].map((name) => start(name, slow(reader(name[0]))))
  all.push(start('admin', slow(new Job())))
  await eventually(() => begun.length === 3, 'three statements to run')
  t.same(begun, ['a1', 'b1', 'admin'])
  for (const name of ['a1', 'c1', 'b1', 'a2', 'b2', 'a3', 'admin']) await finish(name)
  await Promise.all(all)
  t.equal(begun[3], 'c1', 'the caller that came last goes before the second turn of the first')
})

t.test('a statement that waits is dropped when its job stops', async (t) => {
  const { start, finish, begun } = statementsOn(new QueryScheduler())
  const leaver = slow(reader())
  const [first, dropped] = [start('first', slow(reader())), start('dropped', leaver)]
  leaver.stop(new Error('left'))
  await t.rejects(dropped, /left/)
  await finish('first')
  await first
  t.same(begun, ['first'])
})

t.test('upkeep is done in a gap between slow statements, and holds up no light one', async (t) => {
  let isDue = false
  const runningMeanwhile = []
  const scheduler = new QueryScheduler({
    isDue: () => isDue,
    async run() {
      isDue = false
      runningMeanwhile.push([...running.keys()])
    },
  })
  const { start, finish, running } = statementsOn(scheduler)
  const first = start('first', slow(reader('a')))
  await eventually(() => running.has('first'), 'the first to run')
  isDue = true
  const second = start('second', slow(reader('b')))
  t.equal(await scheduler.run(reader(), async () => 'light'), 'light')
  await finish('first')
  await finish('second')
  await Promise.all([first, second])
  t.same(runningMeanwhile, [[]])
})
