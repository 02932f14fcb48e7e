import { sql } from 'kysely'
import type { Credential } from '../../credentials/recognize.ts'
import { redactCrawl } from '../../fetch/auth/crawl-redactor.ts'
import { findParametersOfPage, RecordRedactor, type Redactable } from '../../fetch/auth/record-redactor.ts'
import { findInParams, findInTemplate } from '../../fetch/auth/template-credentials.ts'
import { TokenInference } from '../../fetch/auth/token-inference.ts'
import { compileTrustedOrigins } from '../../fetch/auth/trusted-origins.ts'
import type { Template } from '../../template/format/template.ts'
import type { Db } from '../tables.ts'
import { IdMoves } from './alias-redacted-ids.ts'
import type { Migration } from './schema.ts'

const BATCH_ROWS = 200

type Row = Record<string, string | number | null>
/** Gives the columns of a row as they are to be. */
type Rewrite = (row: Row) => Row

/** A table, in the order of its key. `select` may add columns of other tables, but no rows. */
interface Source {
  table: string
  key: string[]
  select: string
}

const RECORDS: Source = {
  table: 'records',
  key: ['num'],
  select: 'template, url, fields, id, parent_id, collection, page_key',
}
const CHANGES: Source = {
  table: 'changes',
  key: ['seq'],
  select: 'fields, previous, (select template from records where num = changes.record) as template',
}
const PAGES: Source = { table: 'pages', key: ['template', 'key'], select: 'reading, request' }
const STAGED: Source = {
  table: 'staged',
  key: ['crawl', 'id'],
  select: 'sighting, (select template from crawls where crawls.id = staged.crawl) as template',
}
const DELIVERIES: Source = { table: 'deliveries', key: ['id'], select: 'body' }

/**
 * Takes credentials out of all that readers and webhooks are served, and out of the cached results and staged
 * records from which that is written. Ids stay, by an alias where they were computed with a credential, and the
 * change feed gains nothing.
 */
export const redactCredentials: Migration = async (db) => {
  const { redactors, moves } = await loadRedactors(db)
  const redactorFor = (template: unknown): RecordRedactor =>
    redactors.get(template as string) ?? unknownTemplate

  function inJson(row: Row, column: string, change: (data: never, redactor: RecordRedactor) => unknown): Row {
    const redactor = redactorFor(row.template)
    const json = row[column] as string | null
    return json !== null && redactor.mayChange(json)
      ? rewriteJson(row, column, (data) => change(data, redactor))
      : {}
  }
  const inValues = (row: Row, column: string): Row =>
    inJson(row, column, (values, redactor) => redactor.redactValues(values))

  await rewrite(db, PAGES, (row) =>
    inJson(row, 'reading', (reading: Redactable, redactor) => {
      const own = moves.get(row.template as string)
      const records = own?.notePage(reading.records, row.key as string, row.request as string)
      return redactor.redactPage({ ...reading, records: records ?? reading.records })
    }),
  )
  const changed = await rewrite(db, RECORDS, (row) => {
    const redacted = inValues(row, 'fields')
    const own = moves.get(row.template as string)
    const [id, parentId] = [row.id as string, row.parent_id as string | null]
    if (own && !own.has(id) && (redacted.fields || own.has(parentId))) {
      const record = { id, parentId: parentId ?? undefined, values: JSON.parse(row.fields as string) }
      own.noteRecord(row.collection as string, record, row.page_key as string)
    }
    return { url: redactorFor(row.template).redact(row.url as string), ...redacted }
  })
  for (const own of moves.values()) await own.saveAliases(db)
  await rewrite(db, CHANGES, (row) => ({ ...inValues(row, 'fields'), ...inValues(row, 'previous') }))
  await rewrite(db, STAGED, (row) =>
    inJson(row, 'sighting', (sighting: object, redactor) =>
      redactParts(sighting, ['values', 'replaces'], redactor),
    ),
  )
  await rewrite(db, DELIVERIES, (row) =>
    rewriteJson(
      row,
      'body',
      (message: { data: { changes?: { template: string }[]; crawl?: { params: null } } }) => {
        const { changes, crawl } = message.data
        const data = {
          ...message.data,
          changes: changes?.map((change) =>
            redactParts(change, ['fields', 'previous'], redactorFor(change.template)),
          ),
          crawl: crawl && redactCrawl(crawl),
        }
        return { ...message, data }
      },
    ),
  )
  if (changed) await outdateSearchIndexes(db)
}

const unknownTemplate = new RecordRedactor({ extract: [] }, [])

function rewriteJson(row: Row, column: string, change: (data: never) => unknown): Row {
  const data = JSON.parse(row[column] as string)
  const json = JSON.stringify(change(data as never))
  return json === JSON.stringify(data) ? {} : { [column]: json }
}

/** Redacts an object's `url`, and the named properties that hold a record's values. */
function redactParts(whole: object, names: string[], redactor: RecordRedactor): object {
  return Object.fromEntries(
    Object.entries(whole).map(([name, part]) => {
      if (name === 'url') return [name, redactor.redact(part)]
      return [name, part && names.includes(name) ? redactor.redactValues(part) : part]
    }),
  )
}

/** Every version counts, as history holds what earlier ones read. */
async function loadRedactors(
  db: Db,
): Promise<{ redactors: Map<string, RecordRedactor>; moves: Map<string, IdMoves> }> {
  const versions = await db
    .selectFrom('template_versions')
    .select(['name', 'body'])
    .orderBy('version')
    .execute()
  const templates = new Map<string, Template>()
  const credentials = new Map<string, Map<string, Credential>>()
  function note(template: string, found: Credential[]): void {
    const known = credentials.get(template) ?? new Map()
    for (const credential of found) known.set(JSON.stringify(credential), credential)
    credentials.set(template, known)
  }

  for (const { name, body } of versions) {
    templates.set(name, JSON.parse(body))
    note(name, findInTemplate(JSON.parse(body)))
  }
  const narrowed = await db
    .selectFrom('crawls')
    .select(['template', 'params'])
    .where('params', 'is not', null)
    .distinct()
    .execute()
  for (const { template, params } of narrowed) note(template, findInParams(JSON.parse(params as string)))
  const parametersByTemplate = await collectUrlParameters(db, templates)
  const redactors = new Map(
    [...templates].map(([name, template]) => {
      const { inference, pageParameters } = parametersByTemplate.get(name) as UrlParameters
      note(
        name,
        inference.credentials.filter((credential) => !pageParameters.has(credential.name)),
      )
      return [
        name,
        new RecordRedactor(template, [...(credentials.get(name)?.values() ?? [])], [...pageParameters]),
      ]
    }),
  )
  const moves = new Map(
    [...templates].map(([name, template]) => [
      name,
      new IdMoves(template, redactors.get(name) as RecordRedactor),
    ]),
  )
  return { redactors, moves }
}

/** What a template's cached results tell about the parameters in its URLs. */
interface UrlParameters {
  inference: TokenInference
  pageParameters: Set<string>
  isLoggedIn?: (origin: string) => boolean
}

async function collectUrlParameters(
  db: Db,
  templates: Map<string, Template>,
): Promise<Map<string, UrlParameters>> {
  const parametersByTemplate = new Map<string, UrlParameters>()
  for (const [name, template] of templates) {
    const isLoggedIn = template.fetch?.login && compileTrustedOrigins(template)
    parametersByTemplate.set(name, { inference: new TokenInference(), pageParameters: new Set(), isLoggedIn })
  }
  for await (const rows of readRows(db, PAGES)) {
    for (const row of rows) {
      const parameters = parametersByTemplate.get(row.template as string)
      const reading = row.reading as string
      if (!parameters || !reading.includes('=')) continue
      for (const name of findParametersOfPage(JSON.parse(reading))) parameters.pageParameters.add(name)
      for (const [url] of parameters.isLoggedIn ? reading.matchAll(/https?:\/\/[^"\s\\]+/g) : []) {
        if (parameters.isLoggedIn?.(URL.parse(url)?.origin ?? '')) parameters.inference.add(url)
      }
    }
  }
  return parametersByTemplate
}

async function* readRows(db: Db, { table, key, select }: Source): AsyncIterable<Row[]> {
  const columns = sql.raw(key.join(', '))
  for (let last: Row | undefined; ; ) {
    const after = last ? sql`where (${columns}) > (${sql.join(key.map((name) => last?.[name]))})` : sql``
    const { rows } = await sql<Row>`select ${columns}, ${sql.raw(select)} from ${sql.table(table)} ${after}
      order by ${columns} limit ${BATCH_ROWS}`.execute(db)
    last = rows.at(-1)
    if (!last) return
    yield rows
  }
}

/** Whether any row has changed. */
async function rewrite(db: Db, source: Source, change: Rewrite): Promise<boolean> {
  const assign = ([name, value]: [string, unknown]) => sql`${sql.ref(name)} = ${value}`
  let hasChanged = false
  for await (const rows of readRows(db, source)) {
    for (const row of rows) {
      const changes = Object.entries(change(row)).filter(([name, value]) => value !== row[name])
      if (changes.length === 0) continue
      hasChanged = true
      const isThisRow = sql.join(
        source.key.map((name) => assign([name, row[name]])),
        sql` and `,
      )
      await sql`update ${sql.table(source.table)} set ${sql.join(changes.map(assign))} where ${isThisRow}`.execute(
        db,
      )
    }
  }
  return hasChanged
}

/** Indexes of another format answer no search, and are built anew. */
async function outdateSearchIndexes(db: Db): Promise<void> {
  const note = await db.selectFrom('notes').select('value').where('key', '=', 'search').executeTakeFirst()
  if (!note) return
  const value = JSON.stringify({ ...JSON.parse(note.value), format: 0 })
  await db.updateTable('notes').set({ value }).where('key', '=', 'search').execute()
}
