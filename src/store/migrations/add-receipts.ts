import type { Migration } from './schema.ts'

/** A page has no receipt until a crawl has compared its records with the store once more. */
export const addReceipts: Migration = async (db) => {
  await db.schema.alterTable('pages').addColumn('receipt', 'text').execute()
}
