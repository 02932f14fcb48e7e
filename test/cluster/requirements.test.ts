import { execFileSync } from 'node:child_process'
import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { sql } from 'kysely'
import t from 'tap'
import { openStore } from '../../src/store/store.ts'
import { startApp } from '../support/app.ts'
import { runCommand } from '../support/command.ts'
import { recordingLog } from '../support/meili.ts'
import { innPages, innTemplate, mutableSite } from '../support/mutable-site.ts'
import { needsPgBouncer, startPgBouncer } from '../support/pgbouncer.ts'
import { freePort, needsPostgres, runSql, startPostgres, unprivileged } from '../support/postgres.ts'
import { scratchFolder } from '../support/store.ts'

const open = (databaseUrl: string) => openStore({ dataFolder: '', databaseUrl }, undefined, recordingLog())

async function assertCrawls(t, databaseUrl: string) {
  const [app, site] = [await startApp(t, { databaseUrl }), await mutableSite(t, innPages(40))]
  await app.register(innTemplate('inns', site.origin, 40))
  t.match(await app.crawl('inns'), { status: 'done', records: { added: 120 } })
  t.equal((await app.records('inns')).length, 40)
}

async function isEncrypted(url: string) {
  const store = await open(url)
  const query = sql<{ ssl: boolean }>`select ssl from pg_stat_ssl where pid = pg_backend_pid()`
  return (await query.execute(store.db).finally(store.close)).rows[0].ssl
}

t.test('PostgreSQL', needsPostgres(), async (t) => {
  const postgres = await startPostgres()
  const refusal = (message: RegExp) => ({ code: 'setting_invalid', message })

  await t.test(
    'a database that the store cannot work on is refused at the start, with the remedy',
    async (t) => {
      for (const encoding of ['SQL_ASCII', 'LATIN1']) {
        const url = await postgres.createDatabase(`encoding '${encoding}' template template0`)
        await t.rejects(open(url), refusal(new RegExp(`encoding is ${encoding}.*UTF8`)))
      }
      const url = await postgres.createDatabase()
      await t.rejects(open(`${url}?options=-c default_transaction_read_only=on`), refusal(/read-only/))
      await t.rejects(open(`${url}?options=-c search_path=nowhere`), refusal(/search_path/))
      await t.rejects(open(`${url}?sslmode=requir`), refusal(/sslmode is "requir"/))
      await t.rejects(open(`${url}?sslrootcert=${scratchFolder()}/absent.crt`), refusal(/absent\.crt/))
      await t.rejects(open(`${url}_absent`), { message: /does not exist/ })
      await runSql(url, 'drop collation "und-x-icu"')
      await t.rejects(open(url), refusal(/ICU/))
      for (const command of ['serve', 'worker']) {
        const result = await runCommand([command], { DATABASE_URL: url, DATA: scratchFolder() })
        t.match(result, { code: 1, stderr: /ICU/ })
      }
      const nobody = `postgres://gleanery:hunter2@127.0.0.1:${await freePort()}/x`
      await t.rejects(open(nobody), {
        code: 'unavailable',
        message: /^PostgreSQL: connect ECONNREFUSED [\d.:]+$/,
      })
    },
  )

  await t.test('a role needs CREATE only on its schema, and only to install', async (t) => {
    const url = await postgres.createDatabase()
    const asTenant = url.replace('gleanery@', 'tenant@')
    await runSql(url, 'create role tenant login; revoke create on schema public from public')
    await t.rejects(open(asTenant), refusal(/GRANT CREATE ON SCHEMA public TO tenant/))
    await runSql(url, 'grant create on schema public to tenant')
    await (await open(asTenant)).close()
    await runSql(url, 'revoke create on schema public from tenant')
    await assertCrawls(t, asTenant)
  })

  await t.test('options in the URL apply, so that two stores can share a database', async (t) => {
    const url = await postgres.createDatabase()
    await runSql(url, 'create schema one; create schema two')
    await assertCrawls(t, `${url}?options=-c%20search_path%3Done`)
    await assertCrawls(t, `${url}?options=-c+search_path=two+-c+default_transaction_isolation=serializable`)
    t.same(await runSql(url, "select from pg_tables where schemaname = 'public'"), [])
  })

  await t.test('PgBouncer works in session mode', needsPgBouncer(), async (t) => {
    await assertCrawls(t, await startPgBouncer(t, await postgres.createDatabase(), { pool_mode: 'session' }))
  })

  await t.test(
    'a pooler that does not keep sessions, or options, is refused',
    needsPgBouncer(),
    async (t) => {
      const url = await postgres.createDatabase()
      for (const settings of [
        { pool_mode: 'transaction' },
        { pool_mode: 'transaction', server_round_robin: 1, min_pool_size: 5 },
        { pool_mode: 'statement' },
      ]) {
        const pooled = await startPgBouncer(t, url, settings)
        await Promise.all([1, 2, 3].map(() => runSql(pooled, 'select pg_sleep(0.1)')))
        await t.rejects(open(pooled), refusal(/pool_mode = session/))
      }
      await t.rejects(open(`${await startPgBouncer(t, url, {})}?options=-c work_mem=8MB`), {
        message: /unsupported startup parameter/,
      })
    },
  )

  await t.test('a pooler with too few sessions is named as the cause', needsPgBouncer(), async (t) => {
    const url = await startPgBouncer(t, await postgres.createDatabase(), { default_pool_size: 1 })
    await t.rejects(open(url), { code: 'unavailable', message: /raise its default_pool_size/ })
  })

  await t.test('a stopped server on a Unix socket is unavailable, until it is back', async (t) => {
    const { pathname } = new URL(await postgres.createDatabase())
    const store = await open(
      `postgres://gleanery@${pathname}?host=${postgres.folder}&port=${postgres.port}&sslmode=require`,
    )
    t.teardown(store.close)
    postgres.stop()
    for (let attempt = 0; attempt < 3; attempt++)
      await t.rejects(store.counter('seq'), { code: 'unavailable' })
    await t.rejects(store.counter('seq'), { message: /ENOENT/ })
    postgres.start()
    t.equal(await store.counter('seq'), 0)
  })

  await t.test('sslmode means what it does in libpq', async (t) => {
    const url = await postgres.createDatabase()
    t.equal(await isEncrypted(`${url}?sslmode=prefer`), false)
    await t.rejects(open(`${url}?sslmode=require`), { message: /does not support SSL/ })

    const data = join(postgres.folder, 'data')
    for (const name of ['server', 'other']) {
      const args = `req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -keyout ${name}.key -out ${name}.crt`
      execFileSync('openssl', args.split(' '), { ...unprivileged, cwd: data, stdio: 'ignore' })
    }
    await runSql(url, 'alter system set ssl = on')
    postgres.stop()
    postgres.start()
    const [trusted, other] = ['server', 'other'].map((name) => `sslrootcert=${data}/${name}.crt`)
    for (const query of ['', 'sslmode=prefer', 'sslmode=require', `sslmode=verify-ca&${trusted}`])
      t.equal(await isEncrypted(`${url}?${query}`), true, query)
    for (const mode of ['disable', 'allow']) t.equal(await isEncrypted(`${url}?sslmode=${mode}`), false, mode)
    t.equal(
      await isEncrypted(`${url.replace('127.0.0.1', 'localhost')}?sslmode=verify-full&${trusted}`),
      true,
    )
    await t.rejects(open(`${url}?sslmode=verify-full&${trusted}`), { message: /does not match/ })
    for (const query of [
      'sslmode=verify-full',
      'sslrootcert=system',
      `sslmode=require&${other}`,
      `sslmode=verify-ca&${other}`,
    ])
      await t.rejects(open(`${url}?${query}`), { message: /self.signed certificate/ }, query)

    const rules = join(data, 'pg_hba.conf')
    writeFileSync(rules, readFileSync(rules, 'utf8').replace(/^host /gm, 'hostssl '))
    postgres.stop()
    postgres.start()
    t.equal(await isEncrypted(`${url}?sslmode=allow`), true)
    await assertCrawls(t, `${url}?sslmode=require`)
  })
})
