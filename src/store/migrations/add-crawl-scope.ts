import type { Migration } from './schema.ts'

export const addCrawlScope: Migration = async (db) => {
  await db.schema.alterTable('crawls').addColumn('scope', 'text').execute()
}
