import { createQueries } from '../../src/service/queries/queries.ts'
import { openCatalog } from '../../src/store/catalog.ts'
import { removeRecords, touchRecords, writeRecords } from '../../src/store/records.ts'
import { upsertClause } from '../../src/store/store.ts'
import type { RecordRow } from '../../src/store/tables.ts'
import type { FieldType } from '../../src/types/index.ts'
import { emptyStore } from './store.ts'

/** Fields are `{name: type}`; `string[]` is a list, and a trailing `!` is not tracked. */
export function collectionOf(name, types, parent?) {
  const fields = Object.entries<string>(types).map(([name, type]) => ({
    name,
    type: /\w+/.exec(type)[0] as FieldType,
    list: type.includes('[]'),
    facet: name === 'city',
    track: !type.endsWith('!'),
  }))
  return { name, fields, parent, templates: ['site'] }
}

/** Writes collections, crawls and records straight into a store, with no templates and no pages. */
export function stocker(store) {
  const rowsOf = (db, ids) => db.selectFrom('records').selectAll().where(store.isIn('id', ids)).execute()
  const catalogWrite = (work) =>
    store.write(async (writer) => {
      await work(writer)
      await writer.reserve('catalog')
      writer.signal('catalog')
    })

  return {
    define: (...collections) =>
      catalogWrite((writer) => {
        const rows = collections.map((collection) => [collection.name, JSON.stringify(collection)])
        return writer.insertRows(
          'collections',
          ['name', 'definition'],
          rows,
          upsertClause('name', ['definition']),
        )
      }),
    drop: (name) => catalogWrite(({ db }) => db.deleteFrom('collections').where('name', '=', name).execute()),
    crawl: (id, status, at = Date.now(), template = 'site') =>
      store.write((writer) =>
        writer.insertRows(
          'crawls',
          ['id', 'template', 'version', 'status', 'progress', 'created_at', 'started_at'],
          [[id, template, 1, status, '{}', at, at]],
          upsertClause('id', ['status']),
        ),
      ),
    /** Adds records, or changes those whose `_id` is known. */
    put: (collection, records, { crawl = 0, at = Date.now() } = {}) =>
      store.write(async (writer) => {
        const known = new Map<string, RecordRow>(
          (
            await rowsOf(
              writer.db,
              records.map(({ _id }) => _id),
            )
          ).map((row) => [row.id, row]),
        )
        const after = (await writer.reserve('seq', 0)) - 1
        const writes = records.map(
          ({ _id, _parent = null, _meta = {} as Record<string, string>, ...values }) => {
            const old = known.get(_id)
            const row = {
              id: _id,
              parent_id: _parent,
              fields: JSON.stringify(values),
              crawl,
              last_seen: at,
              removed_at: null,
            }
            if (old) {
              const kind = old.removed_at ? 'added' : 'changed'
              return { ...old, ...row, seq: undefined, change: { kind, previous: JSON.parse(old.fields) } }
            }
            const { template = 'site', url = `https://site.example/${_id}` } = _meta
            return { ...row, collection, template, url, page_key: _id, first_seen: at }
          },
        )
        await writeRecords(writer, writes, crawl)
        await writer.db.updateTable('changes').set({ at }).where('seq', '>', after).execute()
      }),
    remove: (ids, { crawl = 0, at = Date.now() } = {}) =>
      store.write(async (writer) => {
        const after = (await writer.reserve('seq', 0)) - 1
        await removeRecords(
          writer,
          (await rowsOf(writer.db, ids)).map(({ num }) => num),
          crawl,
        )
        await writer.db.updateTable('changes').set({ at }).where('seq', '>', after).execute()
      }),
    touch: (ids, { crawl = 0, at = Date.now() } = {}) =>
      store.write(async (writer) =>
        touchRecords(
          writer,
          (await rowsOf(writer.db, ids)).map(({ num }) => num),
          crawl,
          at,
        ),
      ),
  }
}

export async function queriesOn(t, store, meili?) {
  const catalog = await openCatalog(store)
  t.teardown(() => catalog.close())
  return createQueries({ store, catalog, meili })
}

/** A new store with these collections, and queries that the store answers. */
export async function stockedStore(t, engine, ...collections) {
  const store = await emptyStore(t, engine)
  const stock = stocker(store)
  await stock.define(...collections)
  return { store, ...stock, queries: await queriesOn(t, store) }
}

export const idsOf = ({ records }) => records.map(({ _id }) => _id)
