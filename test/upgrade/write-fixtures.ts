// Has a built checkout of commit 9c55a99 write the stores in released/, and notes what it answered about them:
//   node --import ./scripts/typescript.js test/upgrade/write-fixtures.ts <checkout>
// It needs sqlite3 and pg_dump on the PATH. The queue's schema, which the queue library owns, is not dumped.
import { execFileSync, spawn } from 'node:child_process'
import { once } from 'node:events'
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { eventually, keys } from '../support/client.ts'
import { environmentWith } from '../support/command.ts'
import { emptyLocation } from '../support/store.ts'
import { LOCAL_ORIGIN, SITE_HOST, serveTown, townTemplates } from './site.ts'

const checkout = process.argv[2] as string

async function startRelease({ dataFolder, databaseUrl }) {
  const env = environmentWith({
    DATA: dataFolder,
    DATABASE_URL: databaseUrl,
    ALLOW_HOSTS: `127.0.0.1,${SITE_HOST}`,
  })
  const child = spawn(process.execPath, [join(checkout, 'dist/server/main.js'), 'serve'], { env })
  process.once('exit', () => child.kill('SIGKILL'))
  let printed = ''
  child.stdout.on('data', (text) => {
    printed += text
  })
  const [, origin] = await eventually(() => /listening on (http:\S+)/.exec(printed))
  async function call(path: string, method = 'GET', body?: object) {
    const response = await fetch(origin + path, {
      method,
      body: JSON.stringify(body),
      headers: { authorization: `Bearer ${keys.admin}`, 'content-type': 'application/json' },
    })
    if (!response.ok) throw new Error(`${method} ${path}: ${await response.text()}`)
    return response.json()
  }
  return { child, call }
}

/** Leaves a held crawl, a running one and a message that was refused. Gives the secret and an early cursor. */
async function fillStore(call, site) {
  const start = async (template: string) => (await call('/v1/crawls', 'POST', { template })).id
  async function crawl(template: string, status = 'done') {
    const id = await start(template)
    await eventually(
      async () => (await call(`/v1/crawls/${id}`)).status === status,
      `${template} to be ${status}`,
    )
  }
  const templates = townTemplates(site.origin)
  for (const template of templates) {
    await call('/v1/templates', 'POST', template)
    await crawl(template.name)
  }
  const { next: cursor } = await call('/v1/changes?cursor=now')
  const webhook = await call('/v1/webhooks', 'POST', {
    url: `${site.origin}/hook`,
    events: ['records.changed'],
    collection: 'rooms',
    where: { price: { gt: 90 } },
  })

  Object.assign(site.state, { edition: 2, stalled: true })
  await call('/v1/templates/inns', 'PUT', { ...templates[0], label: 'Inns of the town' })
  await crawl('inns')
  await crawl('notices')
  await crawl('fares', 'held')
  const running = await start('dishes')
  await eventually(async () => {
    const { pages } = await call(`/v1/crawls/${running}`)
    return pages.fetched + pages.unchanged === 5
  })
  await eventually(async () => (await call(`/v1/webhooks/${webhook.id}`)).deliveries.lastError)
  return { secret: webhook.secret, cursor }
}

/** What the release answers to each request for what it has stored. */
async function collectAnswers(call, cursor: string) {
  const answers: [string, unknown][] = []
  async function note(path: string) {
    const answer = await call(path)
    answers.push([path, answer])
    return answer
  }
  for (const { name } of (await note('/v1/templates')).templates) await note(`/v1/templates/${name}/versions`)
  for (const { name } of (await note('/v1/collections')).collections)
    await note(`/v1/collections/${name}/records`)
  const { changes } = await note('/v1/changes?limit=1000')
  await note(`/v1/changes?limit=1000&cursor=${cursor}`)
  const histories = changes.map(
    ({ collection, _id }) => `/v1/collections/${collection}/records/${_id}/history`,
  )
  for (const path of new Set<string>(histories)) await note(path)
  const changed = changes.find(({ kind }) => kind === 'changed')
  for (const path of [
    '/v1/changes?limit=7',
    '/v1/crawls?limit=3',
    '/v1/collections/rooms/records?limit=2',
    '/v1/collections/rooms/records?limit=2&sort=-price',
    '/v1/collections/reviews/records?limit=4&sort=text',
    `/v1/collections/${changed.collection}/records/${changed._id}/history?limit=1`,
  ]) {
    await note(`${path}&cursor=${(await note(path)).next}`)
  }
  await note('/v1/crawls')
  await note('/v1/webhooks')
  return answers
}

function dump({ dataFolder, databaseUrl }): string {
  if (!databaseUrl) return execFileSync('sqlite3', [join(dataFolder, 'gleanery.sqlite'), '.dump']).toString()
  const options = ['--table=public.*', '--inserts', '--no-owner', '--no-privileges', databaseUrl]
  // Comments and psql's own commands go, so that any client can run it.
  return execFileSync('pg_dump', options)
    .toString()
    .replace(/^(--.*|\\.*|SET .*)?\n/gm, '')
}

for (const engine of ['sqlite', 'postgres']) {
  const site = await serveTown({ teardown: () => {} }, 1)
  const location = await emptyLocation(engine)
  const { child, call } = await startRelease(location)
  const { secret, cursor } = await fillStore(call, site)
  const answers = await collectAnswers(call, cursor)
  child.kill('SIGKILL')
  await once(child, 'exit')
  const write = (name: string, text: string) =>
    writeFileSync(join(import.meta.dirname, 'released', name), text.replaceAll(site.origin, LOCAL_ORIGIN))
  write(`${engine}.sql`, dump(location))
  write(
    `${engine}.jsonl`,
    [['secret', secret], ...answers].map((line) => `${JSON.stringify(line)}\n`).join(''),
  )
}
process.exit()
